#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/loader/reader.h"
#include "hamlet/proto/batch.h"

namespace hamlet {

/// For a time, nothing said on one side reaches the other.
struct Partition {
  std::vector<std::string> cut;
  std::vector<std::string> from;  ///< Empty is everyone else.
  Tick first = 1;
  Tick last = 0;         ///< Included; 0 is the end of the run.
  bool one_way = false;  ///< Those who are cut off still hear the others.

  bool operator==(const Partition&) const = default;
};

/// Who loses one message, whatever chance and the partitions say. All others get it.
struct MessageFate {
  bool is_lost_by_all = false;
  std::vector<std::string> lost_by;

  bool operator==(const MessageFate&) const = default;
};

/// What befalls speech on its way, beyond plain loss. Times are in ticks.
struct NetworkSpec {
  double burst = 0;        ///< The share of the time in which a receiver loses everything.
  double burst_ticks = 8;  ///< The mean length of such a spell.
  Tick delay = 0;
  Tick jitter = 0;  ///< Up to this much more delay, with the order kept.
  double reorder = 0;
  double duplicate = 0;
  Tick straggle = 4;  ///< The most by which a reordered message, or a second copy, trails.
  std::vector<Partition> partitions;
  std::map<MessageId, MessageFate> messages;

  bool operator==(const NetworkSpec&) const = default;

  bool is_perfect() const {
    return burst == 0 && delay == 0 && jitter == 0 && reorder == 0 && duplicate == 0 &&
           partitions.empty() && messages.empty();
  }
};

NetworkSpec read_network_spec(const Section& network);

}  // namespace hamlet
