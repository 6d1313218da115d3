// Properties of sight, knowledge and routes while the map changes at random.

#include <functional>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/world/known_map.h"
#include "tests/world/playground.h"

namespace hamlet::testing {
namespace {

using ::testing::IsEmpty;

/// Changes the map as a function of the tick says.
class Changer : public RuleModule {
 public:
  using Plan = std::function<void(Referee&)>;

  explicit Changer(Plan plan) : plan_(std::move(plan)) {}
  void step(Referee& referee) const override { plan_(referee); }

 private:
  Plan plan_;
};

std::unique_ptr<World> changing(const WorldSpec& spec, WorldState state, Changer::Plan plan) {
  RuleModules modules = rule_modules_of(spec);
  modules.push_back(std::make_unique<Changer>(std::move(plan)));
  return std::make_unique<World>(spec, std::move(state), std::move(modules));
}

char random_kind(Random& random, const Grid& map) {
  return random.pick(std::string_view(map.size.z > 1 ? "......###~~~HH>v<^" : ".......###"));
}

/// Two changes a tick, until `last`.
Changer::Plan quake_until(Tick last) {
  return [last](Referee& referee) {
    Random random = referee.random("quake");
    for (int i = 0; i < 2 && referee.tick() <= last; ++i) {
      const Cell cell = random_cell(random, referee.map());
      referee.set_cell(cell, random_kind(random, referee.map()));
    }
  };
}

Grid known_map_of(const WorldSpec& spec, const Actor& actor) {
  Grid map = *spec.map;
  for (const auto& [index, kind] : actor.known_cells) map.cells[index] = kind;
  return map;
}

/// Through open faces, and no farther than `room` cells from the box of the two.
bool is_joined(const Grid& map, Cell from, Cell to, std::int32_t room) {
  const auto is_near = [&](Cell cell) {
    return std::ranges::all_of(std::array{&Cell::x, &Cell::y, &Cell::z}, [&](auto axis) {
      return cell.*axis >= std::min(from.*axis, to.*axis) - room &&
             cell.*axis <= std::max(from.*axis, to.*axis) + room;
    });
  };
  std::vector<Cell> reached{from};
  for (std::size_t i = 0; i < reached.size() && reached[i] != to; ++i) {
    for (const Cell step : {Cell{1}, {-1}, {0, 1}, {0, -1}, {0, 0, 1}, {0, 0, -1}}) {
      const Cell next = reached[i] + step;
      if (is_near(next) && can_fly_across(map, reached[i], next) &&
          std::ranges::count(reached, next) == 0) {
        reached.push_back(next);
      }
    }
  }
  return std::ranges::count(reached, to) != 0;
}

struct Ground {
  const char* name;
  Cell size;
  bool flies = false;
};

class ChangingMap : public ::testing::TestWithParam<Ground> {
 protected:
  static constexpr AgentId kAgents = 3;

  /// The seed picks the speed and the senses too.
  void begin(std::uint64_t seed, const std::string& settings, const Changer::Plan& plan) {
    random = Random(seed);
    const Grid map = random_map(random, GetParam().size, 0.2);
    play.emplace(spec_of(to_text_map(map),
                         fmt::format("speed = {}\nguests.flies = {}\nsenses.field_of_view = {}\n{}",
                                     seed % 3 == 0 ? 3000 : 440, GetParam().flies,
                                     seed % 2 == 0 ? 360 : 90, settings)));
    play->world = changing(play->spec, initial_state(play->spec, seed), plan);
    for (AgentId id = 1; id <= kAgents; ++id) play->inputs.arrivals.push_back({id, name_of(id)});
  }

  static std::string name_of(AgentId id) { return fmt::format("A{}", id); }
  Vec3 anywhere() { return centre_of(random_cell(random, *play->spec.map)) + Vec3{70, -90, 0}; }

  void order_at_random() {
    for (AgentId id = 1; id <= kAgents && play->world->state().tick > 0; ++id) {
      if (play->actor(id).motion.mode != Motion::Mode::kStill && !random.chance(0.05)) continue;
      const int choice = random.between(1, 8);
      if (choice == 1) play->order(id, Move{anywhere()});
      if (choice == 2) play->order(id, Follow{name_of(id % kAgents + 1)});
      if (choice > 2) play->order(id, GoTo{anywhere()});
    }
  }

  std::optional<Playground> play;
  Random random{0};
};

TEST_P(ChangingMap, NoBodyIsInAWallOrPassesThroughOne) {
  int moves = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    begin(seed, "senses.sight = 2", quake_until(300));
    play->step();
    for (int tick = 0; tick < 300; ++tick) {
      const Grid map = play->world->map();
      const std::vector<Actor> before = play->world->state().actors;
      order_at_random();
      play->step();
      for (const Actor& was : before) {
        const Cell from = cell_of(was.body.location);
        const Cell to = cell_of(play->at(was.body.id));
        ASSERT_TRUE(play->world->map().is_open(to)) << seed;
        ASSERT_TRUE(is_joined(map, from, to, was.speed / kTicksPerSecond / kCellSize))
            << seed << ": " << to_string(from) << " to " << to_string(to);
        moves += from != to;
      }
    }
  }
  EXPECT_GT(moves, 2000);
}

TEST_P(ChangingMap, AnAgentIsToldOfJustWhatItSeesOrTouches) {
  int news = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    begin(seed, "senses.sight = 5", quake_until(150));
    ChangedMap live(*play->spec.map);
    const Sight sight(play->spec.senses, live);
    std::vector<Grid> told(kAgents, *play->spec.map);
    for (int tick = 0; tick < 150; ++tick) {
      order_at_random();
      for (const auto& [index, kind] : play->step().cells) live.set(index, kind);
      ASSERT_EQ(live.grid(), play->world->map());
      for (const Actor& actor : play->world->state().actors) {
        Grid& map = told[static_cast<std::size_t>(actor.body.id - 1)];
        for (const Event& event : play->batch(actor.body.id).events) {
          const auto change = cell_news_in(event, map);
          if (!change) continue;
          ++news;
          ASSERT_NE(std::exchange(map.cells[map.index_of(change->cell)], change->kind),
                    change->kind);
          ASSERT_TRUE(sight.sees_cell(actor.body, change->cell) ||
                      within(centre_of(cell_of(actor.body.location)), centre_of(change->cell), 490))
              << seed << ": " << to_string(change->cell);
        }
        ASSERT_EQ(map, known_map_of(play->spec, actor));
        for (const auto& [index, kind] : play->world->state().cells) {
          ASSERT_TRUE(map.cells[index] == kind || !sight.sees_cell(actor.body, map.cell_at(index)));
        }
      }
    }
  }
  EXPECT_GT(news, 500);
}

TEST_P(ChangingMap, ARouteIsAlwaysAShortestOneOnTheMapAsItIsKnown) {
  int routes = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    begin(seed, "senses.sight = 8", quake_until(200));
    for (int tick = 0; tick < 200; ++tick) {
      order_at_random();
      play->step();
      for (const Actor& actor : play->world->state().actors) {
        if (actor.motion.route.size() < 2) continue;
        std::vector<Cell> route;
        for (const Vec3 waypoint : actor.motion.route) route.push_back(cell_of(waypoint));
        const Grid known = known_map_of(play->spec, actor);
        ASSERT_NEAR(
            length_of(route),
            length_of(PathSearch(known).find_backwards(route.back(), route[0], actor.travel)), 1e-9)
            << seed << " at tick " << tick;
        ++routes;
      }
    }
  }
  EXPECT_GT(routes, 1000);
}

TEST_P(ChangingMap, OnceItRestsEachGoToArrivesOrHasNoKnownPath) {
  int arrivals = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    begin(seed, fmt::format("senses.sight = {}\nsearch_budget = 200", seed % 5), quake_until(80));
    for (int tick = 0; tick < 90; ++tick) {
      order_at_random();
      play->step();
    }
    for (int trip = 0; trip < 5; ++trip) {
      const Cell goal = random_cell(random, *play->spec.map);
      if (kind_at(play->world->map(), goal) != kFloor || kind_at(*play->spec.map, goal) != kFloor ||
          play->actor(1).known_cells.contains(std::uint32_t(play->spec.map->index_of(goal)))) {
        continue;
      }
      play->obey(1, Stop{});
      ASSERT_FALSE(play->finish(1, GoTo{centre_of(goal)}).moving) << seed;
      const Grid known = known_map_of(play->spec, play->actor(1));
      const Cell here = cell_of(play->at(1));
      arrivals += here == goal;
      if (here == goal) continue;
      ASSERT_THAT(PathSearch(known).find_backwards(here, goal, play->actor(1).travel), IsEmpty())
          << seed;
    }
  }
  EXPECT_GT(arrivals, 5);
}

TEST_P(ChangingMap, ARestoredWorldGoesOnAlikeFromAnyTick) {
  int mid_search = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    begin(seed, "senses.sight = 6\nsearch_budget = 25", quake_until(200));
    for (int tick = 0; tick < 200; ++tick) {
      const auto twin = changing(play->spec, play->world->state(), quake_until(200));
      mid_search += twin->state().expansions_spent > 0 && !twin->state().searched_cells.empty();
      // A seat's next occupant knows nothing of what the last one saw.
      if (tick % 50 == 41) {
        play->inputs.arrivals.push_back({2, name_of(2)});
      } else {
        order_at_random();
      }
      if (tick % 50 == 40) play->inputs.departures.push_back(2);
      twin->step(play->inputs);
      play->step();
      ASSERT_TRUE(twin->state() == play->world->state()) << seed << " at tick " << tick;
    }
  }
  EXPECT_GT(mid_search, 10);
}

TEST_P(ChangingMap, ChangesThatAnAgentNeverLearnsOfAlterNoneOfItsBatches) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    std::vector<CellChange> changes;
    const auto walk = [&](const std::function<bool(std::uint32_t)>& is_made) {
      begin(seed, "senses.sight = 0", [&](Referee& referee) {
        for (const auto& [index, kind] : changes) {
          if (referee.tick() == 1 && is_made(index))
            referee.set_cell(referee.map().cell_at(index), kind);
        }
      });
      changes.clear();
      for (int i = 0; i < 40; ++i) {
        const Grid& map = *play->spec.map;
        changes.push_back(
            {std::uint32_t(random.below(map.cells.size())), random_kind(random, map)});
      }
      play->step();
      std::vector<Batch> batches;
      for (int tick = 0; tick < 60; ++tick) {
        if (tick % 6 == 0) play->order(1, GoTo{anywhere()});
        play->step();
        batches.push_back(play->batch(1));
        batches.back().agents.clear();
      }
      return batches;
    };
    const std::vector<Batch> with_all = walk([](std::uint32_t) { return true; });
    const ChangedCells known = play->actor(1).known_cells;
    ASSERT_LT(known.size(), play->world->state().cells.size());
    ASSERT_TRUE(with_all == walk([&](std::uint32_t index) { return known.contains(index); }))
        << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(On, ChangingMap,
                         ::testing::Values(Ground{"Flat", {20, 18, 1}},
                                           Ground{"Storeys", {9, 8, 3}},
                                           Ground{"StoreysInFlight", {9, 8, 3}, true}),
                         [](const auto& terrain) { return terrain.param.name; });

TEST(ChangedJumps, AreThoseOfAFreshTable) {
  Random random(1);
  const Grid start = random_map(random, {70, 9, 1}, 0.15);
  SearchMap changed(start);
  for (int round = 0; round < 60; ++round) {
    for (int i = 0; i < 10; ++i) {
      changed.set(std::uint32_t(random.below(start.cells.size())), random_kind(random, start));
    }
    const SearchMap fresh(changed.grid());
    const Cell goal = random_cell(random, start);
    for_each_in_box({}, {69, 8}, [&](Cell from) {
      for_each_in_box({-1, -1}, {1, 1}, [&](Cell way) {
        if (way == Cell{} || !fresh.grid().is_open(from)) return;
        std::int64_t work = 0;
        std::int64_t fresh_work = 0;
        ASSERT_EQ(changed.jumps()->jump(from, way, goal, work),
                  fresh.jumps()->jump(from, way, goal, fresh_work));
        ASSERT_EQ(work, fresh_work);
      });
    });
  }
}

TEST(PlanningMaps, GiveEachAgentItsOwnKnowledgeThoughTheyShareOne) {
  Random random(1);
  // So large that there is room for only one.
  const Grid start = uniform_grid(2048, 2048, 3, kFloor, "");
  PlanningMaps maps(start);
  std::array actors{Actor{.body = {.id = 1}}, Actor{.body = {.id = 2}}};
  const auto few = [&] { return static_cast<std::uint32_t>(random.below(20)); };
  for (int round = 0; round < 200; ++round) {
    Actor& learner = actors[random.below(2)];
    const std::uint32_t index = few();
    learner.known_cells[index] = random_kind(random, start);
    maps.note_change(learner.body.id, index);
    const Actor& actor = actors[random.below(2)];
    const ChangedCells exceptions{{few(), kWall}};
    std::string expected(20, kFloor);
    for (const ChangedCells& cells : {actor.known_cells, exceptions}) {
      for (const auto& [at, kind] : cells) expected[at] = kind;
    }
    ASSERT_EQ(maps.of(actor, exceptions).grid().cells.substr(0, 20), expected);
  }
}

TEST(ManyChanges, AreLearnedOverSeveralTicks) {
  Playground play(to_text_map(uniform_grid(40, 40, 1, kFloor, "")), "senses.sight = 60");
  play.world = changing(play.spec, initial_state(play.spec, 1), [](Referee& referee) {
    for_each_in_box({}, {39, 39}, [&](Cell cell) { referee.set_cell(cell, kAir); });
  });
  const AgentId ada = play.join("Ada");
  EXPECT_EQ(play.actor(ada).known_cells.size(), kMostCellsLearnedATick + 1);  // With its own cell.
  play.step();
  EXPECT_EQ(play.actor(ada).known_cells.size(), 1600U);
}

}  // namespace
}  // namespace hamlet::testing
