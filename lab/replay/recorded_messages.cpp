#include "lab/replay/recorded_messages.h"

#include <algorithm>
#include <map>

namespace hamlet::lab {

void for_each_message(Recording& recording, Tick first, Tick last,
                      const std::function<bool(const RecordedMessage&)>& take) {
  // An agent that misses deadlines reports its losses late, so each message waits this long.
  constexpr Tick kLatestLoss = 40;
  std::map<MessageId, RecordedMessage> waiting;
  const auto release_up_to = [&](Tick tick) {
    while (!waiting.empty() && waiting.begin()->second.tick <= tick) {
      if (!take(waiting.extract(waiting.begin()).mapped())) return false;
    }
    return true;
  };
  Scene scene = recording.seek(std::max<Tick>(first - 1, 0));
  for (Frame frame; frame.tick < last + kLatestLoss && recording.next(frame);) {
    scene.take(frame);
    for (const auto& [speech, heard_by] : frame.results.speech) {
      if (frame.tick > last) break;
      RecordedMessage& message = waiting[speech.id] = {frame.tick, speech};
      for (const AgentId agent : heard_by) message.heard_by.push_back(scene.name(agent));
    }
    for (const Loss& loss : frame.losses) {
      const auto found = waiting.find(loss.message);
      if (found == waiting.end()) continue;
      std::vector<std::string>& names = found->second.lost_by;
      const std::string& name = scene.name(loss.receiver);
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (!release_up_to(frame.tick - kLatestLoss)) return;
  }
  release_up_to(last);
}

}  // namespace hamlet::lab
