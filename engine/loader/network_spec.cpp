#include "engine/loader/network_spec.h"

#include <fmt/core.h>

#include "engine/loader/world_spec.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

constexpr Tick kLongestDelay = 2400;
constexpr std::size_t kMostPartitions = 256;

std::vector<std::string> read_names(const Section& section, std::string_view key) {
  std::vector<std::string> names = section.texts(key);
  for (const std::string& name : names) {
    if (const auto error = check_name(name)) section.fault(key, error->text);
  }
  return names;
}

Partition read_partition(const Section& section) {
  Partition partition{.cut = read_names(section, "cut"),
                      .from = read_names(section, "from"),
                      .first = section.integer("first", 1, WorldSpec::kMostTicks, 1),
                      .last = section.integer("last", 1, WorldSpec::kMostTicks, 0),
                      .one_way = section.flag("one_way", false)};
  if (partition.cut.empty()) section.fault("cut", "name the agents who are cut off");
  if (partition.last != 0 && partition.last < partition.first) {
    section.fault("last", "this comes before the first tick");
  }
  return partition;
}

std::map<MessageId, MessageFate> read_fates(const Section& messages) {
  std::map<MessageId, MessageFate> fates;
  for (const std::string& key : messages.keys()) {
    const std::optional<MessageId> id = parse_integer(key);
    if (!id) messages.fault(key, "a key here is a message's id, which is a whole number");
    MessageFate& fate = fates[id.value_or(0)];
    if (messages.raw(key)->is_list()) {
      fate.lost_by = read_names(messages, key);
    } else {
      fate.is_lost_by_all = messages.choice(key, {"delivered", "lost"}) == 1;
    }
  }
  return fates;
}

}  // namespace

NetworkSpec read_network_spec(const Section& network) {
  const NetworkSpec usual;
  NetworkSpec spec{.burst = network.number("burst", 0, 1, 0),
                   .burst_ticks = network.number("burst_ticks", 1, 1e6, usual.burst_ticks),
                   .delay = network.integer("delay", 0, kLongestDelay, 0),
                   .jitter = network.integer("jitter", 0, kLongestDelay, 0),
                   .reorder = network.number("reorder", 0, 1, 0),
                   .duplicate = network.number("duplicate", 0, 1, 0),
                   .straggle = network.integer("straggle", 1, kLongestDelay, usual.straggle)};
  for (const Section& section : network.sections("partitions")) {
    spec.partitions.push_back(read_partition(section));
  }
  if (spec.partitions.size() > kMostPartitions) {
    network.fault("partitions", fmt::format("the limit is {} partitions", kMostPartitions));
  }
  spec.messages = read_fates(network.section("messages"));
  return spec;
}

}  // namespace hamlet
