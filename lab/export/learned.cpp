#include "lab/export/learned.h"

#include <map>
#include <set>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/events.h"

namespace hamlet::lab {

std::string learned_by(const std::string& name, Recording& recording) {
  constexpr std::string_view kPrefix = "learned.";
  std::map<std::string, Value> notes;
  std::set<std::string> learners;
  SeatNames seat_names;
  Tick tick = 0;
  for (Frame frame; recording.next(frame); tick = frame.tick) {
    seat_names.update(frame);
    for (const auto& [agent, report] : frame.reports) {
      for (const Attribute& note : report.notes) {
        if (!note.name.starts_with(kPrefix)) continue;
        learners.insert(seat_names.name(agent));
        if (!equals_any_case(seat_names.name(agent), name)) continue;
        notes[note.name.substr(kPrefix.size())] = note.value;
      }
    }
  }
  if (learners.empty()) throw InputError("--learned: nobody in this recording learns anything");
  if (notes.empty()) {
    throw InputError(fmt::format("--learned: nobody called {} learns anything here{}", quote(name),
                                 did_you_mean(name, {learners.begin(), learners.end()})));
  }
  std::string text =
      fmt::format("# What {} had learned by tick {} of {}, seed {}.\n", printable(name), tick,
                  printable(recording.header().world), recording.header().seed);
  // What JSON writes of a plain value is TOML as well.
  for (const auto& [key, value] : notes) {
    text += fmt::format("{} = {}\n", value_text(key), value_text(value));
  }
  return text;
}

}  // namespace hamlet::lab
