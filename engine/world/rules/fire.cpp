// A room on fire: flames, heat and smoke spread and kill, and exits save. See
// docs/studies/attention.md.

#include <algorithm>
#include <array>

#include "engine/world/rules/modules.h"
#include "engine/world/rules/shadows.h"

namespace hamlet {
namespace {

class Fire : public RuleModule {
 public:
  Fire(const Section& section, const WorldSpec& world)
      : exits_(read_places(section, "exits", world)),
        alarms_(read_places(section, "alarms", world)),
        seats_(read_places(section, "seats", world)),
        layout_(section.integer("layout", 0, 1'000'000'000, 0)),
        outbreaks_(section.integer("outbreaks", 0, 100, 3)),
        first_step_(section.integer("starts_at", 1, 100'000, 2)),
        alarm_delay_(section.integer("alarm_delay", 0, 100'000, 0)),
        flame_spread_(section.number("flame_spread", 0, 1, 0.2)),
        smoke_spread_(section.number("smoke_spread", 0, 1, 0.6)),
        endurance_(section.integer("endurance", 1, 1'000'000, 600)),
        shadows_(fits(*world.map) ? *world.map : Grid{}) {
    if (exits_.empty()) section.fault("exits", "name at least one place");
    if (!fits(*world.map)) {
      section.fault("", "a fire needs a map of one layer and at most 4096 cells");
    }
  }

  void start(Referee& referee) const override {
    for (const char* name : {"smoke", "heat", "fire"}) referee.field(name);
    for (const Place& exit : exits_)
      referee.mark({exit.name, "exit", centre_of(exit.spot), "EXIT"});
    count(referee);
  }

  void admit(Referee& referee, Actor& actor) const override {
    const std::vector<Cell> seats = open_cells(referee.map(), seats_, /*inside=*/true);
    if (seats.empty()) return;
    const std::uint64_t seed =
        layout_ == 0 ? referee.state().seed : static_cast<std::uint64_t>(layout_);
    actor.body.location = centre_of(Random(mix(seed, actor.body.name)).pick(seats));
  }

  void step(Referee& referee) const override {
    const bool burns = referee.tick() % kTicksPerStep == 0 && steps_at(referee.tick()) >= 0;
    if (burns) burn(referee);
    for (Actor* actor : referee.actors()) {
      if (actor->condition != Condition::kFree) continue;
      if (is_in(exits_, actor->body.location)) {
        referee.set_condition(*actor, Condition::kHeld);
        referee.happen("escaped", *actor);
      } else if (burns) {
        harm(referee, *actor);
      }
    }
    count(referee);
  }

  void perceive(const Referee& referee, const Actor& actor, Batch& batch) const override {
    if (actor.condition != Condition::kFree || steps_at(referee.tick()) < 0) return;
    const Grid& map = referee.map();
    const Field& smoke = referee.field("smoke");
    const Field& heat = referee.field("heat");
    const std::vector<std::uint8_t> hidden = unseen(referee, actor.body);
    Field seen_flames = pairs_of(referee.field("fire"), hidden);
    Field seen_smoke = pairs_of(smoke, hidden);
    const Cell here = cell_of(actor.body.location);
    Field felt;
    for_each_beside(map, here, [&](std::size_t i, bool) { add_pair(felt, i, heat[i]); });
    if (!seen_flames.empty()) batch.percepts.push_back({"flames", std::move(seen_flames)});
    if (!seen_smoke.empty()) batch.percepts.push_back({"smoke", std::move(seen_smoke)});
    if (!felt.empty()) batch.percepts.push_back({"heat", std::move(felt)});
    if (const std::int64_t smell = smoke[map.index_of(here)]; smell > 0) {
      batch.percepts.push_back({"smell", smell});
    }
    if (!alarms_.empty() && steps_at(referee.tick()) >= alarm_delay_) {
      batch.percepts.push_back({"alarm", true});
    }
  }

 private:
  static constexpr std::size_t kMostCells = 4096;
  /// The fire advances once for each cell that a running agent crosses.
  static constexpr Tick kTicksPerStep = 2;
  static constexpr std::int32_t kFull = 100;
  static constexpr std::int32_t kThickening = 5;
  static constexpr std::int32_t kCoolingPerCell = 35;

  static bool fits(const Grid& map) { return map.size.z == 1 && map.cells.size() <= kMostCells; }

  static std::vector<Place> read_places(const Section& section, std::string_view key,
                                        const WorldSpec& world) {
    std::vector<Place> places;
    for (const std::size_t index : section.choices(key, world.place_names())) {
      if (index < world.places.size()) places.push_back(world.places[index]);
    }
    return places;
  }

  static bool is_in(const std::vector<Place>& places, Vec3 location) {
    return std::ranges::any_of(places, [&](const Place& each) { return each.contains(location); });
  }

  static std::vector<Cell> open_cells(const Grid& map, const std::vector<Place>& places,
                                      bool inside) {
    std::vector<Cell> cells;
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
      const Cell cell = map.cell_at(i);
      if (map.is_open(cell) && is_in(places, centre_of(cell)) == inside) cells.push_back(cell);
    }
    return cells;
  }

  static void add_pair(Field& pairs, std::size_t cell, std::int32_t level) {
    if (level == 0) return;
    pairs.push_back(static_cast<std::int32_t>(cell));
    pairs.push_back(level);
  }

  static Field pairs_of(const Field& levels, const std::vector<std::uint8_t>& hidden) {
    Field pairs(2 * levels.size());
    std::size_t count = 0;
    // It writes each and counts only some, because a branch here is hard to predict.
    for (std::size_t i = 0; i < levels.size(); ++i) {
      pairs[count] = static_cast<std::int32_t>(i);
      pairs[count + 1] = levels[i];
      count += (levels[i] != 0 ? 2U : 0U) & (hidden[i] == 0 ? 2U : 0U);
    }
    pairs.resize(count);
    return pairs;
  }

  /// 1 for each cell whose centre the body does not see.
  std::vector<std::uint8_t> unseen(const Referee& referee, const Body& body) const {
    const Grid& map = referee.map();
    std::vector<std::uint8_t> hidden = referee.state().cells.empty()
                                           ? shadows_.cast(map, body.location)
                                           : Shadows(map).cast(map, body.location);
    const Senses& senses = referee.spec().senses;
    if (senses.field_of_view >= kFullTurn && within({}, centre_of(map.size), senses.sight)) {
      return hidden;
    }
    for (std::size_t i = 0; i < hidden.size(); ++i) {
      if (hidden[i] == 0 && !referee.sight().sees(body, centre_of(map.cell_at(i)))) hidden[i] = 1;
    }
    return hidden;
  }

  /// Calls visit(index, is_diagonal) for each open neighbour that no corner hides.
  template <class Visit>
  static void for_each_beside(const Grid& map, Cell cell, Visit visit) {
    for (std::int32_t y = cell.y - 1; y <= cell.y + 1; ++y) {
      for (std::int32_t x = cell.x - 1; x <= cell.x + 1; ++x) {
        if (Cell{x, y} == cell || !map.is_open({x, y})) continue;
        if (!map.is_open({x, cell.y}) || !map.is_open({cell.x, y})) continue;
        visit(map.index_of({x, y}), x != cell.x && y != cell.y);
      }
    }
  }

  /// Since the outbreak; negative before it.
  std::int64_t steps_at(Tick tick) const { return tick / kTicksPerStep - first_step_; }

  void burn(Referee& referee) const {
    const Grid& map = referee.map();
    // A study gives every layout the same seeds, and each should meet other fires.
    Random random(mix(referee.random("fire").next(), static_cast<std::uint64_t>(layout_)));
    Field& flames = referee.field("fire");
    Field& smoke = referee.field("smoke");
    Field& heat = referee.field("heat");
    const std::array<Field, 3> before{flames, smoke, heat};
    const auto& [old_flames, old_smoke, old_heat] = before;
    for (std::size_t from = 0; from < flames.size(); ++from) {
      if (old_smoke[from] == 0 && old_heat[from] == 0) continue;
      const bool burning = old_flames[from] > 0;
      const bool smoking = old_smoke[from] > 0;
      const std::int32_t warmth = old_heat[from] - kCoolingPerCell;
      if (smoking) smoke[from] = std::min(kFull, old_smoke[from] + kThickening);
      for_each_beside(map, map.cell_at(from), [&](std::size_t to, bool is_diagonal) {
        // Fewer chances across corners keep the front round.
        const double reach = is_diagonal ? 0.3 : 1;
        if (burning && flames[to] == 0 && random.chance(flame_spread_ * reach)) flames[to] = kFull;
        if (smoking && smoke[to] == 0 && random.chance(smoke_spread_ * reach)) {
          smoke[to] = kThickening;
        }
        heat[to] = std::max(heat[to], warmth);
      });
    }

    const std::int64_t steps = steps_at(referee.tick());
    if (steps == 0) {
      const std::vector<Cell> cells = open_cells(map, exits_, /*inside=*/false);
      for (std::int64_t i = 0; i < outbreaks_ && !cells.empty(); ++i) {
        flames[map.index_of(random.pick(cells))] = kFull;
      }
      referee.announce("fire");
    }
    for (std::size_t i = 0; i < flames.size(); ++i) {
      if (flames[i] > 0) heat[i] = smoke[i] = kFull;
    }
    if (steps != alarm_delay_ || alarms_.empty()) return;
    for (const Place& alarm : alarms_) referee.mark({alarm.name, "alarm", centre_of(alarm.spot)});
    referee.announce("alarm");
  }

  void harm(Referee& referee, Actor& actor) const {
    const std::size_t cell = referee.map().index_of(cell_of(actor.body.location));
    auto& dose = Referee::note<std::int64_t>(actor, "fire.dose");
    dose += referee.field("smoke")[cell] + referee.field("heat")[cell];
    const bool burns = referee.field("fire")[cell] > 0;
    if (!burns && dose < endurance_) return;
    referee.set_condition(actor, Condition::kDead);
    referee.happen("died", actor).detail = burns ? "in the flames" : "of smoke and heat";
  }

  void count(Referee& referee) const {
    const std::vector<Actor*> actors = referee.actors();
    const auto those = [&](Condition condition) -> std::int64_t {
      return std::ranges::count(actors, condition, &Actor::condition);
    };
    referee.figure("alive", those(Condition::kFree) + those(Condition::kHeld));
    referee.figure("escaped", those(Condition::kHeld));
    referee.figure("steps", std::max<std::int64_t>(0, steps_at(referee.tick())));
    if (!actors.empty() && those(Condition::kFree) == 0) referee.end("nobody is left in the room");
  }

  std::vector<Place> exits_;
  std::vector<Place> alarms_;
  std::vector<Place> seats_;
  std::int64_t layout_;
  std::int64_t outbreaks_;
  std::int64_t first_step_;
  std::int64_t alarm_delay_;
  double flame_spread_;
  double smoke_spread_;
  std::int64_t endurance_;
  Shadows shadows_;
};

}  // namespace

std::unique_ptr<RuleModule> read_fire(const Section& section, const WorldSpec& world) {
  return std::make_unique<Fire>(section, world);
}

}  // namespace hamlet
