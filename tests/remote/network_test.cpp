#include "engine/session/network.h"

#include <algorithm>
#include <map>

#include <gtest/gtest.h>

namespace hamlet {
namespace {

constexpr Tick kTicks = 20'000;

/// One agent says a line to another in each tick. A line's id is the tick that it was said in.
struct Wire {
  Wire(const NetworkSpec& spec, NetworkState state = {}) : network(spec, {}, std::move(state)) {}

  Wire& run(Tick first, Tick last, const std::string& from = "Ada", const std::string& to = "Bo") {
    for (Tick tick = first; tick <= last; ++tick) {
      Batch batch{.tick = tick, .self = {.id = 2, .name = to}, .speech = {{tick, from, "Hello"}}};
      network.open_tick({{batch.speech[0], {2}}});
      network.deliver(batch, /*seed=*/7, frame);
      for (const Speech& speech : batch.speech) arrivals.emplace_back(speech.id, tick);
    }
    return *this;
  }

  Network network;
  Frame frame;
  std::vector<std::pair<MessageId, Tick>> arrivals;
};

TEST(Network, BurstsTakeTheirShareInSpellsOfTheirLength) {
  for (const auto& [share, length] : {std::pair{0.2, 8.0}, {0.9, 9.0}}) {
    const auto losses = Wire({.burst = share, .burst_ticks = 8}).run(1, kTicks).frame.losses;
    double spells = 1;
    for (std::size_t i = 1; i < losses.size(); ++i) {
      if (losses[i].message != losses[i - 1].message + 1) ++spells;
    }
    EXPECT_NEAR(static_cast<double>(losses.size()) / kTicks, share, 0.03);
    EXPECT_NEAR(static_cast<double>(losses.size()) / spells, length, 1);
  }
  EXPECT_TRUE(Wire({.burst = 1}).run(1, 100).arrivals.empty());
}

TEST(Network, DelayAndJitterKeepTheOrder) {
  const auto arrivals = Wire({.delay = 3, .jitter = 2}).run(1, 1000).arrivals;
  std::map<Tick, int> delays;
  for (const auto& [said, heard] : arrivals) ++delays[heard - said];
  EXPECT_TRUE(std::ranges::is_sorted(arrivals));
  EXPECT_GE(arrivals.size(), 995U);
  EXPECT_EQ(delays.begin()->first, 3);
  EXPECT_EQ(delays.rbegin()->first, 5);
}

TEST(Network, TheFrameListsEachCopyThatComesLateOrTwice) {
  Wire wire({.reorder = 0.2, .duplicate = 0.1});
  wire.run(1, kTicks);
  EXPECT_FALSE(std::ranges::is_sorted(wire.arrivals));
  EXPECT_NEAR(static_cast<double>(wire.arrivals.size()) / kTicks, 1.1, 0.01);

  std::multimap<MessageId, Tick> listed;
  for (const Delay& delay : wire.frame.delays) listed.emplace(delay.message, delay.ticks);
  for (Tick said = 1; said <= kTicks; ++said) {
    if (!listed.contains(said)) listed.emplace(said, 0);
  }
  std::vector<std::pair<MessageId, Tick>> expected;
  for (const auto& [said, ticks] : listed) {
    if (said + ticks <= kTicks) expected.emplace_back(said, said + ticks);
  }
  std::ranges::sort(wire.arrivals);
  EXPECT_TRUE(wire.arrivals == expected);
}

TEST(Network, APartitionCutsThoseNamedForItsTime) {
  const auto lost = [](const Partition& partition, const std::string& from, const std::string& to) {
    return Wire({.partitions = {partition}}).run(1, 10, from, to).frame.losses.size();
  };
  const Partition pair{.cut = {"ada"}, .from = {"Bo"}, .first = 3, .last = 6};
  EXPECT_EQ(lost(pair, "Ada", "Bo"), 4U);
  EXPECT_EQ(lost(pair, "Bo", "Ada"), 4U);
  EXPECT_EQ(lost(pair, "Ada", "Cy"), 0U);
  const Partition muted{.cut = {"Ada", "Bo"}, .one_way = true};
  EXPECT_EQ(lost(muted, "Ada", "Cy"), 10U);
  EXPECT_EQ(lost(muted, "Cy", "Ada"), 0U);
  EXPECT_EQ(lost(muted, "Ada", "Bo"), 0U);
}

TEST(Network, GoesOnExactlyFromASavedState) {
  const NetworkSpec spec{.burst = 0.3, .delay = 2, .jitter = 3, .reorder = 0.3, .duplicate = 0.3};
  Wire whole(spec);
  whole.run(1, 100).arrivals.clear();
  Wire resumed(spec, whole.network.state());
  EXPECT_EQ(whole.run(101, 200).arrivals, resumed.run(101, 200).arrivals);
}

TEST(Network, WhoeverTakesASeatNextGetsNoneOfItsMail) {
  const auto arrivals = Wire({.delay = 5}).run(1, 3).run(5, 10, "Ada", "Cy").arrivals;
  EXPECT_EQ(arrivals, (std::vector<std::pair<MessageId, Tick>>{{5, 10}}));
}

TEST(Network, HoldsABoundedNumberOfMessages) {
  Wire wire({.delay = kTicks});
  wire.run(1, Network::kMostInFlight + 3);
  EXPECT_EQ(wire.frame.losses.size(), 3U);
}

}  // namespace
}  // namespace hamlet
