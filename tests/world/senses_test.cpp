// A seeded property of the senses: with all its indexes and shortcuts, the world tells each agent
// what asking about every pair would.

#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/world/playground.h"

namespace hamlet::testing {
namespace {

/// As docs/reference/worlds.md has it. Nothing if the spot is too near the cone's edge to tell.
std::optional<bool> should_see(const WorldSpec& spec, const Body& observer, Vec3 spot) {
  const Senses& senses = spec.senses;
  if (!within(observer.location, spot, senses.sight)) return false;
  if (!has_line_of_sight(*spec.map, observer.location, spot)) return false;
  if (senses.field_of_view == kFullTurn || within(observer.location, spot, senses.all_round)) {
    return true;
  }
  const Vec3 way = spot - observer.location;
  const double bearing = std::atan2(way.y, way.x) / (2 * std::numbers::pi) * kFullTurn;
  const double beyond_edge =
      std::abs(std::remainder(bearing - observer.yaw, kFullTurn)) - senses.field_of_view / 2.0;
  if (std::abs(beyond_edge) < 3 || (way.x == 0 && way.y == 0)) return std::nullopt;
  return beyond_edge < 0;
}

std::optional<bool> should_hear(const WorldSpec& spec, const Body& listener, Vec3 mouth) {
  if (spec.senses.hearing == Hearing::kGlobal) return true;
  if (spec.senses.hearing == Hearing::kSight) return should_see(spec, listener, mouth);
  const int layers = std::abs(cell_of(listener.location).z - cell_of(mouth).z);
  const int spare = spec.senses.hearing_range - layers * spec.senses.muffling -
                    distance(listener.location, mouth);
  return spare == 0 ? std::nullopt : std::optional(spare > 0);
}

class InARandomCrowd : public ::testing::Test {
 protected:
  static constexpr AgentId kCrowd = 12;

  WorldSpec any_world() {
    const Cell size = random_.pick(std::vector<Cell>{{25, 20, 1}, {4, 40, 1}, {9, 8, 3}});
    const Grid map = random_map(random_, size, random_.pick(std::vector{0.0, 0.05, 0.2}));
    const auto any_of = [&](const std::vector<const char*>& values) {
      return random_.pick(values);
    };
    return spec_of(
        to_text_map(map),
        fmt::format("senses = {{ sight = {}, field_of_view = {}, all_round = {}, hearing = '{}', "
                    "hearing_range = {}, muffling = {} }}",
                    any_of({"0", "2.5", "7", "100"}), any_of({"30", "180", "300", "360"}),
                    any_of({"0", "1.5"}), any_of({"sight", "range", "global"}),
                    any_of({"1", "6.3"}), any_of({"0", "2"})));
  }

  void tally(bool perceived, std::optional<bool> expected, const char* what) {
    EXPECT_EQ(perceived, expected.value_or(perceived)) << what;
    ++verdicts_[perceived ? 1 : 0];
  }

  void check_batch(const Playground& play, AgentId agent) {
    const Batch batch = play.batch(agent);
    EXPECT_TRUE(std::ranges::is_sorted(batch.agents, {}, &Body::id));
    for (AgentId id = 1; id <= kCrowd; ++id) {
      const Body& other = play.actor(id).body;
      tally(std::ranges::count(batch.agents, other) == 1,
            id == agent ? false : should_see(play.spec, batch.self, other.location), "a body");
      tally(std::ranges::count(batch.speech, other.name, &Speech::from) == 1,
            id == agent ? false : should_hear(play.spec, batch.self, other.location), "speech");
    }
    for (const ItemState& thing : play.world->state().items) {
      tally(std::ranges::count(batch.items, thing.item) == 1,
            should_see(play.spec, batch.self, thing.item.location), "an item");
    }
  }

  Random random_{11};
  std::array<int, 2> verdicts_{};
};

TEST_F(InARandomCrowd, EachSeesAndHearsExactlyWhatTheRulesSay) {
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    Playground play(any_world(), random_.next());
    for (AgentId agent = 1; agent <= kCrowd; ++agent) {
      play.join(fmt::format("Guest{}", agent));
      if (agent % 4 == 0) play.inputs.interventions.emplace_back(SpawnItem{"coin", play.at(agent)});
    }
    for (int tick = 0; tick < 8; ++tick) {
      for (AgentId agent = 1; agent <= kCrowd; ++agent) {
        if (random_.chance(0.3)) play.order(agent, TurnTo{random_.between(0, kFullTurn)});
        if (random_.chance(0.4)) play.order(agent, Move{play.at(random_.between(1, kCrowd))});
        play.order(agent, Say{"hello"});
      }
      play.step();
      for (AgentId agent = 1; agent <= kCrowd; ++agent) check_batch(play, agent);
    }
  }
  EXPECT_GT(std::ranges::min(verdicts_), 10'000);
}

}  // namespace
}  // namespace hamlet::testing
