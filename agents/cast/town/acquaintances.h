#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "agents/cast/town/rules.h"

namespace hamlet::cast {

// Far enough from the limits to add and subtract times safely.
inline constexpr Tick kLongAgo = -(Tick{1} << 40U);
inline constexpr Tick kNever = Tick{1} << 40U;

/// Why a meeting is to end.
struct Goodbye {
  std::string cause;
  bool is_routine = false;  ///< The change of state then says only that the two have parted.
  Attributes grounds;
};

/// All that a character knows of another.
struct Acquaintance {
  std::string name;
  std::uint64_t order = 0;  ///< Of meeting.
  bool of_the_cast = false;
  bool tied = false;  ///< The world has given us a feeling for them, so we seek them out.
  bool kin = false;
  bool types = false;                ///< They have used words of their own, or show it.
  std::optional<Tick> set_aside_at;  ///< If they are not in mind.

  // By their looks, when last seen.
  bool animal = false;
  bool attractive = false;
  bool rival = false;  ///< A person of one's own gender.
  bool in_sight = false;
  bool walking = false;
  bool receding = false;  ///< Walking away from us.
  bool missed = true;     ///< Their going has been felt, so their coming will be.
  Vec3 location;
  Tick seen_at = kLongAgo;

  double feeling = 0;
  double bond = 0;    ///< The lasting part of the feeling, before any grudge.
  double grudge = 0;  ///< The trace that hostile acts have left.
  double ceiling = std::numeric_limits<double>::infinity();  ///< How far a hurt has healed.
  std::optional<double> reported_feeling;
  Tick provoked_at = kLongAgo;

  bool in_company = false;
  bool greeted = false;
  bool has_spoken = false;         ///< To us, in this meeting.
  Tick unanswered_since = kNever;  ///< Since when they have had a claim on our attention.
  int unanswered_lines = 0;        ///< Ours, since they last spoke.
  Tick gives_up_at = kNever;       ///< Unless they speak before then.
  Tick sulks_until = kLongAgo;     ///< No kindness before then.
  Tick apart_until = kLongAgo;     ///< No dealings at all before then.
  Tick goodbye_at = kNever;
  Goodbye goodbye;
  int parting_shots = 0;

  std::vector<Tick> action_due;              ///< By ActionRule::index.
  std::map<std::size_t, Tick> proposal_due;  ///< By ProposalRule::index.
  const ProposalRule* asked = nullptr;       ///< Our proposal that they have yet to answer.
  int times_asked = 0;

  std::set<std::size_t> knows;  ///< The facts that we know them to know.
  /// For each thing that they have said or done lately, when it will be fresh again.
  std::map<std::string, Tick> fresh_at;
  std::wstring last_words;
  Tick replied_at = kLongAgo;

  /// Whether a human may be playing them, who needs time to type and may overdo things.
  bool may_be_human() const { return types || !of_the_cast; }

  /// Then they have done with us, though we may not have heard them say so.
  bool walks_off() const { return in_sight && receding && has_spoken; }
};

/// Everyone whom a character has come across. Those with whom nothing is going on are set aside,
/// and cost no time until they are looked up again.
class Acquaintances {
 public:
  /// Past this many, whoever was seen longest ago is forgotten; the cast go last.
  static constexpr std::size_t kCapacity = 256;

  explicit Acquaintances(const Rules& rules) : rules_(rules) {}

  /// In any letter case, or null. It brings them to mind.
  Acquaintance* find(std::string_view name);
  /// Finds or adds. Null if there is no room, because all the rest are in sight or in company.
  Acquaintance* meet(std::string_view name);
  /// The same for someone who is only spoken of, and for whom nobody is forgotten.
  Acquaintance* hear_of(std::string_view name) {
    return by_name_.size() < kCapacity ? meet(name) : find(name);
  }

  /// In the order met. A pointer holds for as long as that one is in sight or in company.
  const std::vector<Acquaintance*>& in_mind() const { return in_mind_; }
  /// Asks of each one in mind whether to set them aside.
  template <class Test>
  void set_aside_if(Tick now, Test test) {
    std::erase_if(in_mind_, [&](Acquaintance* other) {
      if (test(*other)) other->set_aside_at = now;
      return other->set_aside_at.has_value();
    });
  }

  /// Called for one who comes back to mind, with the tick at which they were set aside.
  std::function<void(Acquaintance&, Tick)> on_recall;

 private:
  struct AnyCase {
    using is_transparent = void;
    bool operator()(std::string_view a, std::string_view b) const;
  };

  bool forget_one();

  const Rules& rules_;
  std::map<std::string, Acquaintance, AnyCase> by_name_;
  std::vector<Acquaintance*> in_mind_;
  Acquaintance* last_met_ = nullptr;  ///< Never forgotten, so that an event may name two strangers.
  std::uint64_t meetings_ = 0;
};

}  // namespace hamlet::cast
