#include <gtest/gtest.h>

#include "hamlet/agents/fsm/machine.h"

namespace hamlet::fsm {
namespace {

enum class Door { kShut, kOpen, kLocked, kMissing };
using Log = std::vector<std::string>;

struct Hall {
  bool pushed = false;
  bool night = false;
};

class Fsm : public ::testing::Test {
 protected:
  Fsm() {
    add(Door::kShut, "shut",
        [](Hall& now) { return now.pushed ? go(Door::kOpen, "push") : kStay; });
    add(Door::kOpen, "open", [this](Hall&) {
      return door.time_in_state_ms() >= 1000 ? go(Door::kShut, "spring") : kStay;
    });
    door.add(Door::kLocked, {.name = "locked"});
    door.in_any_state([](Hall& now) { return now.night ? go(Door::kLocked, "night") : kStay; });
    door.observe([this](const Transition& transition) {
      log.push_back(std::to_string(transition.time_ms) + ": " + to_string(transition));
    });
  }

  void add(Door id, const std::string& name, Machine<Door, Hall>::Decision tick) {
    door.add(id, {.name = name,
                  .enter = [this, name](Hall&) { log.push_back("enter " + name); },
                  .tick = std::move(tick),
                  .exit = [this, name](Hall&) { log.push_back("exit " + name); }});
  }

  Log tick(std::int64_t now_ms, Hall hall = {}) {
    door.tick(now_ms, hall);
    return std::exchange(log, {});
  }

  Machine<Door, Hall> door{Door::kShut};
  Log log;
};

TEST_F(Fsm, RunsHooksInOrderAndReportsReasons) {
  EXPECT_EQ(tick(250), (Log{"250: shut (start)", "enter shut"}));
  EXPECT_EQ(tick(500), Log{});
  EXPECT_EQ(tick(750, {.pushed = true}),
            (Log{"exit shut", "750: shut -> open (push)", "enter open"}));
  EXPECT_EQ(door.state(), Door::kOpen);
  EXPECT_EQ(door.state_name(), "open");
}

TEST_F(Fsm, CountsTimeFromTheLatestEntry) {
  tick(5000, {.pushed = true});
  tick(5750);
  EXPECT_EQ(door.time_in_state_ms(), 750);
  door.interrupt(Door::kOpen, "held");
  EXPECT_EQ(tick(6000), (Log{"exit open", "6000: open -> open (held)", "enter open"}));
  EXPECT_EQ(door.time_in_state_ms(), 0);
}

TEST_F(Fsm, TicksTheNewStateWithinTheSameTick) {
  tick(0, {.pushed = true});
  EXPECT_EQ(tick(1000, {.pushed = true}),
            (Log{"exit open", "1000: open -> shut (spring)", "enter shut", "exit shut",
                 "1000: shut -> open (push)", "enter open"}));
}

TEST_F(Fsm, ARuleOutranksTheStateAndDoesNotFireAgain) {
  tick(0);
  EXPECT_EQ(tick(250, {.pushed = true, .night = true}),
            (Log{"exit shut", "250: shut -> locked (night)"}));
  EXPECT_EQ(tick(500, {.night = true}), Log{});
}

TEST_F(Fsm, AnInterruptOutranksARuleOnce) {
  door.interrupt(Door::kOpen, "fire");
  tick(0, {.night = true});
  EXPECT_EQ(door.state(), Door::kOpen);
  tick(250, {.night = true});
  EXPECT_EQ(door.state(), Door::kLocked);
}

TEST_F(Fsm, RefusesBadWiringAndKeepsItsState) {
  EXPECT_THROW(door.add(Door::kOpen, {.name = "twice"}), std::logic_error);
  tick(0);
  EXPECT_THROW(door.add(Door::kMissing, {.name = "late"}), std::logic_error);
  door.interrupt(Door::kMissing, "lost");
  EXPECT_THROW(tick(250), std::logic_error);
  EXPECT_EQ(log, Log{});
  EXPECT_EQ(door.state(), Door::kShut);
}

TEST(FsmLoop, StopsAtTheCapWithTheTrail) {
  Machine<int> machine(0, /*max_transitions=*/2);
  machine.add(0, {.name = "ping", .tick = [] { return go(1, "serve"); }})
      .add(1, {.name = "pong", .tick = [] { return go(0, "return"); }});
  try {
    machine.tick(0);
    FAIL() << "the loop went unnoticed";
  } catch (const TransitionLoop& error) {
    EXPECT_STREQ(error.what(),
                 "no state settled after 2 transitions in one tick:\n"
                 "  ping -> pong (serve)\n  pong -> ping (return)\n  ping -> pong (serve)");
  }
}

}  // namespace
}  // namespace hamlet::fsm
