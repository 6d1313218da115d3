#pragma once

#include <vector>

#include "agents/cast/town/self.h"

namespace hamlet::cast {

/// A line of speech that a character has taken in and appraised.
struct Remark {
  const Heard* heard = nullptr;
  Acquaintance* from = nullptr;
  Acquaintance* to = nullptr;          ///< Null if it was for the character itself.
  const ActionRule* action = nullptr;  ///< Null unless it is one that the world knows.

  // If it was in the speaker's own words. With none of the next three, it was not understood.
  bool typed = false;
  const Meaning* meaning = nullptr;  ///< The first in the world's table of those that it holds.
  const ProposalRule* proposal = nullptr;
  const Meaning* answer = nullptr;
  Acquaintance* about = nullptr;  ///< If the meaning is about a third party.
  double weariness = 0;           ///< See Self::weariness().
};

/// Turns what a character sees and hears into emotion events (Bída, 2009, section 6.2.3).
class Perception {
 public:
  /// Of a flood of speech it takes in so much a tick, which keeps its reply within the limits.
  static constexpr std::size_t kMostRemarks = 12;
  static constexpr std::ptrdiff_t kMostRemarksEach = 4;

  explicit Perception(Self& self) : self_(self) {}

  /// Takes in the turn. The remarks last until the next one.
  const std::vector<Remark>& take_in(const Acquaintance* companion);

 private:
  void look();
  void size_up(Acquaintance& other, const Body& body) const;
  void notice(const Event& happening);
  void listen(const Heard& heard, const Acquaintance* companion);
  Acquaintance* addressee_of(const Chat& chat);
  void find_out();
  /// Learns the fact that the line tells, if it tells one.
  bool hear_fact(const Remark& remark);
  void hear_fact(std::size_t fact, const Remark& remark);
  bool is_typed(const Remark& remark) const;
  /// Fills in what the words mean, and whom they are for.
  void interpret(Remark& remark);
  bool is_own_name(std::string_view name) const;
  void tire_of(Remark& remark);
  void feel_addressed(const Remark& remark);
  void feel_talk(Acquaintance& from, Smilies smilies);
  void feel_overheard(const Remark& remark, const Acquaintance* companion);

  Self& self_;
  std::vector<Remark> remarks_;
};

}  // namespace hamlet::cast
