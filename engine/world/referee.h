#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/world/step_context.h"
#include "hamlet/proto/random.h"

namespace hamlet {

class Items;
class Movement;

/// What a rule module can know and do. A reference to an event lasts until the next event.
class Referee {
 public:
  Referee(StepContext& context, Movement& movement, Items& items)
      : context_(context), state_(context.state), movement_(movement), items_(items) {}

  const WorldSpec& spec() const { return context_.spec; }
  /// As it is now. The reference lasts until the next set_cell.
  const Grid& map() const { return context_.map(); }
  const Sight& sight() const { return context_.sight; }
  const WorldState& state() const { return state_; }
  Tick tick() const { return state_.tick; }
  /// This tick's events so far. Copy them before a loop that adds more.
  const std::vector<Event>& events() const { return context_.results.events; }
  const std::vector<Utterance>& speech() const { return context_.results.speech; }

  /// Those present, in the order of this tick's lots, so that seats decide no contest.
  std::vector<Actor*> actors();
  Actor& actor(AgentId agent) { return state_.actor(agent); }
  /// In any letter case. Null if nobody has that name.
  Actor* find(std::string_view name);
  /// The same numbers for the same seed, tick and purpose.
  Random random(std::string_view purpose) const;

  // Memory that nobody perceives, of the world or of one actor. `Type` is one of Value's, and a
  // new note is zero or empty. All modules share the names, so start them with the module's own.
  template <class Type>
  Type& note(const std::string& name) {
    return entry<Type>(state_.notes, name);
  }
  template <class Type>
  static Type& note(Actor& actor, const std::string& name) {
    return entry<Type>(actor.notes, name);
  }
  Notes& notes() { return state_.notes; }
  template <class Type>
  const Type& recall(const std::string& name) const {
    return entry_or_empty<Type>(state_.notes, name);
  }
  template <class Type>
  static const Type& recall(const Actor& actor, const std::string& name) {
    return entry_or_empty<Type>(actor.notes, name);
  }

  /// An event that the actor, its `target` and all who see the actor perceive.
  Event& happen(std::string_view kind, const Actor& actor) { return context_.happen(kind, actor); }
  /// An event that the actor alone perceives.
  Event& tell(std::string_view kind, const Actor& actor);
  /// An event of nobody's, for all who see that spot. Its attribute `at` holds x, y and z.
  Event& happen_at(std::string_view kind, Vec3 spot);
  /// An event of nobody's that everyone perceives.
  Event& announce(std::string_view kind);
  /// An event that only the story tells.
  Event& log(std::string_view kind);

  /// Held or dead, a body halts, and shows its `condition`. The dead drop what they carry.
  void set_condition(Actor& actor, Condition condition);
  /// Halts the actor, and puts it in an open cell.
  void teleport(Actor& actor, Vec3 location);
  /// Changes what others can tell by looking. Empty text removes a name.
  void show(Actor& actor, const Attributes& changes);
  /// Tells the actor, with the cause as the event's detail. Its team gains the points too.
  void add_score(Actor& actor, std::int64_t points, std::string_view cause);
  void add_team_score(const Team& team, std::int64_t points);
  std::int64_t team_score(const Team& team) const;

  /// Changes a cell of the map. Returns false, and changes nothing, if a wall would hold a body.
  /// Items stay, out of sight in a wall.
  bool set_cell(Cell cell, char kind);

  ItemId add_item(std::string kind, Vec3 location);
  /// Puts an item down in an open cell, wherever it was; one that was removed comes back.
  void place_item(ItemId item, Vec3 location);
  /// Puts an item in the actor's hands, wherever it was, as if it were picked up.
  void hand_item(ItemId item, Actor& actor);
  void remove_item(ItemId item);
  /// Within the world's reach, and behind no wall.
  bool in_reach(const Actor& actor, Vec3 location) const;

  /// A number for each cell, by Grid::index_of, that viewers can paint. It starts as zeros.
  Field& field(const std::string& name);
  /// Empty if no module has made that field.
  const Field& field(const std::string& name) const;
  /// Shows a mark to viewers, in place of any other of its name. An empty kind removes it.
  void mark(Mark mark);
  /// Sets one of the figures of the run's outcome.
  void figure(std::string_view name, const Value& value);
  /// Makes this tick the last. The first reason stands.
  void end(std::string_view reason);
  /// Ends the world as one that did not finish. Agents and the hash do not get the error.
  void fail(std::string error);

 private:
  template <class Type>
  static Type& entry(Notes& notes, const std::string& name) {
    return std::get<Type>(notes.try_emplace(name, Type{}).first->second);
  }
  template <class Type>
  static const Type& entry_or_empty(const Notes& notes, const std::string& name) {
    static const Type kEmpty{};
    const auto found = notes.find(name);
    return found == notes.end() ? kEmpty : std::get<Type>(found->second);
  }

  Event& add_event(std::string_view kind, EventReach reach);
  ItemState& take_item(ItemId item);

  StepContext& context_;
  WorldState& state_;
  Movement& movement_;
  Items& items_;
};

}  // namespace hamlet
