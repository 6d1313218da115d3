#include "lab/replay/events.h"

#include <map>

#include <nlohmann/json.hpp>

#include "hamlet/proto/text.h"
#include "proto/gamebots/agent_lines.h"

namespace hamlet::lab {
namespace {

class EventRows {
 public:
  EventRows(Tick tick, const SeatNames& seat_names, const std::function<void(Json&)>& take)
      : tick_(tick), seat_names_(seat_names), take_(take) {}

  void add_all(const Frame& frame) {
    for (const auto& [agent, command] : frame.inputs.orders) {
      begin("command", agent)["text"] = command_text(command);
      end();
    }
    add(frame.results.events);
    add(frame.results.speech);
    add(frame.results.poses);
    add(frame.results.scores);
    add_cells(frame.results.cells);
    add(frame.results.display.fields);
    add(frame.results.display.marks);
    for (const Attribute& figure : frame.results.display.figures) add_named("figure", "", figure);
    add(frame.losses);
    add(frame.delays);
    add(frame.reports);
    for (const AgentId agent : frame.misses) {
      begin("missed", agent);
      end();
    }
  }

 private:
  Json& begin(std::string_view type, const std::string& from = {}) {
    row_ = Json::object();
    row_["tick"] = tick_;
    row_["type"] = type;
    set_if_any("from", from);
    return row_;
  }
  Json& begin(std::string_view type, AgentId from) { return begin(type, seat_names_.name(from)); }
  void end() { take_(row_); }

  void set_if_any(const char* key, const std::string& text) {
    if (!text.empty()) row_[key] = text;
  }

  void set_location(Vec3 at) {
    row_["x"] = at.x;
    row_["y"] = at.y;
    row_["z"] = at.z;
  }

  template <class Element>
  void add(const std::vector<Element>& list) {
    for (const Element& element : list) add(element);
  }

  /// `value` holds only numbers, so that a reader can give the column one type.
  void add_named(std::string_view type, const std::string& from, const Attribute& attribute) {
    begin(type, from)["name"] = attribute.name;
    Json value = json_of(attribute.value);
    const char* key = value.is_number() ? "value" : value.is_string() ? "text" : "holds";
    row_[key] = std::move(value);
    end();
  }

  void add(const Event& event) {
    begin(event.kind, event.actor);
    set_if_any("to", event.target);
    set_if_any("text", event.detail);
    if (event.item) {
      row_["name"] = event.item->kind;
      row_["item"] = event.item->id;
      set_location(event.item->location);
    }
    if (!event.attributes.empty()) row_["attributes"] = json_of(event.attributes);
    end();
  }

  void add(const Utterance& said) {
    begin("say", said.speech.from)["text"] = said.speech.text;
    row_["message"] = said.speech.id;
    Json& hearers = row_["heard_by"] = Json::array();
    for (const AgentId agent : said.heard_by) hearers.push_back(seat_names_.name(agent));
    end();
  }

  void add(const Pose& pose) {
    begin("position", pose.agent);
    set_location(pose.location);
    row_["yaw"] = pose.yaw;
    end();
  }

  void add(const Score& score) {
    begin("score", score.agent)["value"] = score.points;
    end();
  }

  void add_cells(const std::vector<CellChange>& changes) {
    if (changes.empty()) return;
    std::vector<std::uint32_t> cells;
    std::string kinds;
    for (const auto& [index, kind] : changes) {
      cells.push_back(index);
      kinds += kind;
    }
    begin("map")["cells"] = cells;
    row_["text"] = kinds;
    end();
  }

  void add(const FieldChange& change) {
    begin("field")["name"] = change.name;
    row_["cells"] = change.cells;
    row_["values"] = change.values;
    end();
  }

  void add(const Mark& mark) {
    begin("mark")["name"] = mark.name;
    row_["kind"] = mark.kind;
    set_if_any("text", mark.label);
    set_location(mark.location);
    end();
  }

  void add(const Loss& loss) {
    begin("lost")["to"] = seat_names_.name(loss.receiver);
    row_["message"] = loss.message;
    row_["kind"] = name_of(loss.kind);
    row_["addressed"] = loss.addressed;
    end();
  }

  void add(const Delay& delay) {
    begin("delayed")["to"] = seat_names_.name(delay.receiver);
    row_["message"] = delay.message;
    row_["value"] = delay.ticks;
    end();
  }

  void add(const MindReport& mind) {
    for (const auto& [before, state, reason] : mind.report.transitions) {
      begin("state", mind.agent)["name"] = state;
      row_["text"] = reason;
      row_["before"] = before;
      end();
    }
    for (const Appraisal& appraisal : mind.report.appraisals) {
      begin("appraisal", mind.agent)["name"] = appraisal.event;
      row_["cause"] = appraisal.cause;
      row_["target"] = appraisal.target;
      row_["variables"] = json_of(appraisal.variables);
      row_["emotions"] = json_of(appraisal.emotions);
      if (!appraisal.grounds.empty()) row_["grounds"] = json_of(appraisal.grounds);
      end();
    }
    for (const auto& [deed, detail, text, grounds] : mind.report.reasons) {
      begin("reason", mind.agent)["name"] = deed;
      row_["text"] = text;
      set_if_any("detail", detail);
      if (!grounds.empty()) row_["grounds"] = json_of(grounds);
      end();
    }
    for (const auto& [group, name, value] : mind.report.levels) {
      begin("level", mind.agent)["name"] = name;
      row_["value"] = value;
      row_["group"] = group;
      end();
    }
    for (const Attribute& note : mind.report.notes)
      add_named("note", seat_names_.name(mind.agent), note);
  }

  Tick tick_;
  const SeatNames& seat_names_;
  const std::function<void(Json&)>& take_;
  Json row_;
};

std::vector<std::string> event_lines(const Frame& frame, const SeatNames& seat_names) {
  std::vector<std::string> lines;
  for_each_event(frame, seat_names, [&](Json& row) {
    row.erase("tick");
    lines.push_back(line_of(row));
  });
  return lines;
}

std::vector<std::string> without(const std::vector<std::string>& lines,
                                 const std::vector<std::string>& others) {
  std::map<std::string_view, int> unmatched;
  for (const std::string& line : others) ++unmatched[line];
  std::vector<std::string> rest;
  for (const std::string& line : lines) {
    if (--unmatched[line] < 0) rest.push_back(line);
  }
  return rest;
}

}  // namespace

std::string command_text(const Command& command) {
  std::string line;
  gamebots::encode(Reply{.commands = {command}}, line);
  return std::string(trim(line));
}

std::string value_text(const Value& value) { return line_of(json_of(value)); }

void for_each_event(const Frame& frame, const SeatNames& seat_names,
                    const std::function<void(Json&)>& take) {
  EventRows(frame.tick, seat_names, take).add_all(frame);
}

RowDifference compare_events(const Frame& first, const SeatNames& first_names, const Frame& second,
                             const SeatNames& second_names) {
  const std::vector<std::string> firsts = event_lines(first, first_names);
  const std::vector<std::string> seconds = event_lines(second, second_names);
  return {without(firsts, seconds), without(seconds, firsts)};
}

}  // namespace hamlet::lab
