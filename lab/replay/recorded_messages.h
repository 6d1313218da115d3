#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/record/recording.h"

namespace hamlet::lab {

/// A line of speech, and what became of it.
struct RecordedMessage {
  Tick tick = 0;
  Speech speech;
  std::vector<std::string> heard_by;  ///< Before any loss.
  std::vector<std::string> lost_by;

  bool reached_someone() const { return lost_by.size() < heard_by.size(); }
};

/// Gives `take` the messages of those ticks in order, for as long as it returns true.
void for_each_message(Recording& recording, Tick first, Tick last,
                      const std::function<bool(const RecordedMessage&)>& take);

}  // namespace hamlet::lab
