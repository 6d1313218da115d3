// An agent's map comes right, whatever batches it misses.

#include <gmock/gmock.h>

#include "engine/embed/bot_seat.h"
#include "tests/world/playground.h"

namespace hamlet::testing {
namespace {

/// Walks down the corridor, and notes each map that it is told of.
struct MapKeeper : Bot {
  void think(Turn& turn) override {
    if (turn.tick() == 1) turn.go_to(centre_of({7, 0}));
    map = turn.world().map->cells;
    news += std::ranges::count(turn.events(), event_kind::kCell, &Event::kind);
  }

  std::string map;
  std::ptrdiff_t news = 0;
};

/// Answers only while it is attentive.
struct FitfulLink : Link {
  void send(const Welcome& given) override {
    welcome = given;
    if (!driver) driver.emplace(bot, given);
  }
  void send(Batch& batch) override {
    if (!loses) reply = driver->answer(batch);
  }
  void send(const Error&) override {}
  void close(const Farewell&) override {}

  MapKeeper bot;
  Welcome welcome;
  std::optional<BotDriver> driver;
  Reply reply;
  bool loses = false;
};

class MissedChanges : public ::testing::Test {
 protected:
  MissedChanges() {
    session.join(ada, {.name = "Ada", .resumable = true});
    advance(1);
    session.submit(1, ada.reply);
  }
  void advance(int ticks) {
    for (; ticks > 0; --ticks) session.advance();
  }

  // So slow that it opens the second door long after the first.
  WorldSpec spec = spec_of("........",
                           "speed = 10\nguests.start = [1, 0]\n"
                           "doors.a = {at = [2, 0], stays_open = true}\n"
                           "doors.b = {at = [6, 0], stays_open = true}");
  Session session{spec, {.grace = std::chrono::seconds(60)}};
  FitfulLink ada;
};

TEST_F(MissedChanges, AreToldAfterAResume) {
  ada.loses = true;
  advance(3);
  session.drop(1, {});
  advance(600);
  ada.loses = false;
  session.join(ada, {.name = "Ada", .secret = ada.welcome.secret});
  advance(1);
  EXPECT_EQ(ada.welcome.map->cells, "..#...#.");
  EXPECT_EQ(ada.bot.map, "........");
  EXPECT_EQ(ada.bot.news, 2);
}

TEST_F(MissedChanges, AreToldOnceALaggardCatchesUp) {
  advance(600);
  ASSERT_EQ(ada.bot.map, "......#.");
  Reply late{.done = 2};
  session.submit(1, late);
  advance(1);
  EXPECT_EQ(ada.bot.map, "........");
}

TEST(CopiedDriver, HasAMapOfItsOwn) {
  MapKeeper bot;
  const auto start = std::make_shared<const Grid>(Grid{{3, 1, 1}, "###"});
  const auto dig = [&](BotDriver& driver, std::int32_t x) {
    Batch batch{
        .events = {{.kind = "cell", .detail = ".", .attributes = {{"cell", Field{x, 0, 0}}}}}};
    driver.answer(batch);
    return bot.map;
  };
  BotDriver driver(bot, {.map = start});
  EXPECT_EQ(dig(driver, 0), ".##");
  BotDriver saved = driver;
  EXPECT_EQ(dig(driver, 1), "..#");
  saved.change_terms({.map = start});
  EXPECT_EQ(dig(saved, 2), ".#.");
  EXPECT_EQ(dig(saved, 3), ".#.");
  EXPECT_EQ(start->cells, "###");
}

}  // namespace
}  // namespace hamlet::testing
