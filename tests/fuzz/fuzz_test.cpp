// Each fuzz target on its seeds, which include the inputs that once broke it.

#include <gtest/gtest.h>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "tests/fuzz/target.h"

namespace hamlet::fuzz {
namespace {

class Fuzz : public ::testing::TestWithParam<const Target*> {};

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzz,
                         ::testing::Values(&kAgentSpeak, &kChat, &kMaps, &kProtocol, &kRecording,
                                           &kScripts, &kWorlds),
                         [](const auto& target) { return std::string(target.param->name); });

TEST_P(Fuzz, ItsPropertiesHoldForItsSeedsAndTheirBeginnings) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  ASSERT_GT(seeds.size(), 4U);
  Random random(1);
  for (const std::string& seed : seeds) {
    for (const std::string& input : {seed, seed.substr(0, random.below(seed.size() + 1))}) {
      EXPECT_NO_THROW(GetParam()->run(input)) << printable(input);
    }
  }
}

}  // namespace
}  // namespace hamlet::fuzz
