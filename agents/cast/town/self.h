#pragma once

#include <set>
#include <utility>

#include "agents/cast/town/heart.h"
#include "agents/cast/town/reasons.h"

namespace hamlet::cast {

/// What the parts of one mind share: who it is, whom it knows, how it feels and the present turn.
class Self {
 public:
  Self(const Rules& world_rules, const Role& who, std::shared_ptr<affect::AffectModel> model)
      : rules(world_rules),
        character(who),
        manners(who.manners),
        people(world_rules),
        heart(world_rules, who, people, std::move(model)),
        known(who.knows.begin(), who.knows.end()) {}
  Self(const Self&) = delete;
  Self& operator=(const Self&) = delete;

  void begin(Turn& turn);
  /// Obeys this turn's cues, but for the appointments, which it returns. A cue that it cannot
  /// follow is reported as the note `cue_fault`.
  std::vector<Appointment> take_cues();

  Turn& turn() const { return *turn_; }
  Tick now() const { return turn_->tick(); }
  Vec3 location() const { return turn_->self().location; }
  Tick after(Span span) const { return now() + span.draw(turn_->random()); }
  bool chance(double probability) const { return turn_->random().chance(probability); }
  /// A good mood makes what is kind likelier and what is hostile less likely; a bad one, the
  /// reverse.
  bool inclined(double probability, Tone tone) const;
  void feel(const Occurrence& occurrence) { heart.feel(*turn_, occurrence); }
  /// How many commands we have given in this turn.
  std::size_t mark() const { return turn_->commands().size(); }
  /// Reports the reason for the commands since the mark, with the heart's grounds beside its own.
  void explain(std::size_t mark, Reason reason) const;
  /// What became of our proposal to them.
  void feel_answer(Acquaintance& other, Answer answer);

  bool in_earshot(const Acquaintance& other) const;
  bool in_reach(const Acquaintance& other) const;
  bool shuns(const Acquaintance& other) const { return now() < other.apart_until; }
  bool sulks_at(const Acquaintance& other) const { return now() < other.sulks_until; }

  /// The extra time that they get for anything that they must say.
  Tick time_to_type(const Acquaintance& other) const {
    return other.may_be_human() ? manners.typing.least : 0;
  }
  /// How weary we are of that from them: from 1 it annoys, and at 2 we have had enough.
  double weariness(const Acquaintance& other, const std::string& topic) const;
  /// Counts one more of it, and returns the weariness before.
  double grow_weary(Acquaintance& other, const std::string& topic) const;

  /// Feels it, if it is news. The teller is null if we have found it out.
  void learn(std::size_t fact, Acquaintance* teller);
  /// Null if we carry none of that kind.
  const Item* carried(std::string_view kind) const;
  /// Whether we have all that the terms need, towards them.
  bool meets(const Terms& terms, const Acquaintance& other) const;
  /// Says one of the terms' lines, if they have any.
  void announce(const Terms& terms, const Acquaintance& other) const;
  /// What comes of a deed. Only its `doer` hands anything over.
  void fulfil(const Terms& terms, Acquaintance& other, bool doer);

  /// Whether both stand in one of the places.
  bool together_at(const Places& places, const Acquaintance& other) const;
  /// The cast know where each other live. Null for anyone else.
  const Place* home_of(std::string_view name) const;
  /// False inside another's home, unless we are in it already.
  bool may_enter(Vec3 spot) const;
  /// Whether the spot is in a home that we may not enter, and one more cell would take us in.
  bool on_doorstep_of(Vec3 spot) const;

  /// Whether the action is fitting between us two, here and with our feeling for them.
  bool fits(const ActionRule& action, const Acquaintance& other) const;
  /// Whether we may do it to them now: it is ours to do, it fits, and they are close enough.
  bool can(const ActionRule& action, const Acquaintance& other) const;
  void perform(const ActionRule& action, Acquaintance& other);
  /// The same, with its rule as the reason. `occasion` leads that.
  void perform_by_rule(const ActionRule& action, Acquaintance& other,
                       std::string_view occasion = {});
  /// The part of perform() that says nothing.
  void note_performed(const ActionRule& action, Acquaintance& other);
  /// The actions that we can do to them, that are due, and that need no consent.
  std::vector<std::string> impulses(const Acquaintance& other, bool hostile_only) const;
  /// The first of those that wins its draw, or null.
  const ActionRule* draw_action(const std::vector<std::string>& names) const;

  const Rules& rules;
  const Role& character;
  const Manners& manners;
  Acquaintances people;
  Heart heart;
  std::set<ItemId> keepsakes;    ///< Gifts received, which are not given on.
  std::set<std::size_t> known;   ///< Indices of Rules::facts.
  std::set<const Terms*> spent;  ///< Of what happens once, and has.

 private:
  Turn* turn_ = nullptr;
};

}  // namespace hamlet::cast
