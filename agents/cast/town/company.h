#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/cast/town/self.h"

namespace hamlet::cast {

/// The pause before a reply in kind.
inline constexpr Tick kBeat = kTicksPerSecond;

/// A walk that two have agreed on.
struct Outing {
  const ProposalRule* proposal = nullptr;
  const Place* place = nullptr;
  bool leading = false;
  Attributes grounds;  ///< The line that settled it.
};

/// Whom a person is with: at most one companion (the paper's "agent with"), and interrupters.
class Company {
 public:
  static constexpr std::size_t kMostInterrupters = 6;

  explicit Company(Self& self) : self_(self) {}

  Acquaintance* companion() const { return companion_; }
  const std::vector<Acquaintance*>& interrupters() const { return interrupters_; }
  /// Whether they could be a companion.
  bool suits(const Acquaintance& other) const;
  /// Whether we would seek them out to have words. One keeps away from a former lover.
  bool is_foe(const Acquaintance& other) const;

  /// As the companion if they suit and there is none, or else as an interrupter. Does nothing if
  /// they are too far off, or if we have only just parted.
  void admit(Acquaintance& other, bool sought);
  /// They are left alone for a while afterwards.
  void drop(Acquaintance& other, std::string why);
  /// Has the goodbye said in `delay` ticks, unless one is due sooner.
  void plan_goodbye(Acquaintance& other, Tick delay, Goodbye goodbye);
  /// They have ended the meeting, which hurts if they stay with a rival.
  void left_by(Acquaintance& other, Tick delay, std::string why);
  void dismiss_all_but(const Acquaintance* kept, const std::string& cause);
  /// Drops those who are gone or silent, and changes the companion as feelings change.
  void review();

  void set_out(const ProposalRule& proposal, const Place& place, bool leading);
  void end_outing(std::string why);
  const std::optional<Outing>& outing() const { return outing_; }

  /// While two watch a film, they heed nobody.
  void keep_silent(Tick duration);
  bool silent() const { return self_.now() < silent_until_; }

  /// Why things last changed: the reason for the next transition.
  std::string reason;

 private:
  void check_on(Acquaintance& other);
  /// Ends all that was going on about the companion.
  void wind_up();

  Self& self_;
  Acquaintance* companion_ = nullptr;
  std::vector<Acquaintance*> interrupters_;
  std::optional<Outing> outing_;
  Tick silent_until_ = kLongAgo;
};

/// "the meeting place" or "Anne's home".
std::string describe(const Place& place, const Rules& rules);

}  // namespace hamlet::cast
