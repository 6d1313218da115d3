#include "hamlet/lab/replay/export.h"

#include <array>
#include <functional>

#include <csv.h>
#include <nlohmann/json.hpp>

#include "hamlet/lab/run/json.h"
#include "hamlet/server/session/roll.h"

namespace hamlet::lab {
namespace {

/// The columns of the CSV form. A row's other members go to one more, `data`, as JSON.
constexpr std::array kColumns{"tick", "type", "from", "to", "text", "name", "value", "x", "y", "z"};

void write_csv_text(std::string text, std::FILE* out) {
  // A spreadsheet would run it as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  csv_fwrite(out, text.data(), text.size());
}

void write_csv_row(Json row, std::FILE* out) {
  for (const char* column : kColumns) {
    if (const auto cell = row.find(column); cell != row.end()) {
      if (cell->is_string()) {
        write_csv_text(cell->get<std::string>(), out);
      } else if (cell->is_structured()) {
        write_csv_text(line_of(*cell), out);
      } else {
        std::fputs(line_of(*cell).c_str(), out);
      }
      row.erase(cell);
    }
    std::fputc(',', out);
  }
  if (!row.empty()) write_csv_text(line_of(row), out);
  std::fputc('\n', out);
}

class EventRows {
 public:
  explicit EventRows(std::function<void(Json)> write) : write_(std::move(write)) {}

  void take(const Frame& frame) {
    roll_.update(frame);
    tick_ = frame.tick;
    for (const Event& event : frame.results.events) add(event);
    for (const Utterance& said : frame.results.speech) add(said);
    for (const auto& [agent, at, yaw] : frame.results.poses) {
      row("position", roll_.name(agent), {{"x", at.x}, {"y", at.y}, {"z", at.z}, {"yaw", yaw}});
    }
    for (const Loss& loss : frame.losses) {
      write_({{"tick", tick_},
              {"type", "lost"},
              {"to", roll_.name(loss.receiver)},
              {"message", loss.message},
              {"kind", name_of(loss.kind)},
              {"addressed", loss.addressed}});
    }
    for (const MindReport& mind : frame.reports) add(roll_.name(mind.agent), mind.report);
    for (const AgentId agent : frame.misses) row("missed", roll_.name(agent), Json::object());
  }

 private:
  void row(std::string_view type, const std::string& from, const Json& rest) {
    Json whole{{"tick", tick_}, {"type", type}, {"from", from}};
    whole.update(rest);
    write_(std::move(whole));
  }

  void add(const Event& event) {
    Json rest = Json::object();
    if (!event.target.empty()) rest["to"] = event.target;
    if (!event.detail.empty()) rest["text"] = event.detail;
    if (event.item) rest.update({{"name", event.item->kind}, {"item", event.item->id}});
    if (!event.attributes.empty()) rest["attributes"] = json_of(event.attributes);
    row(event.kind, event.actor, rest);
  }

  void add(const Utterance& said) {
    Json hearers = Json::array();
    for (const AgentId agent : said.heard_by) hearers.push_back(roll_.name(agent));
    row("say", said.speech.from,
        {{"text", said.speech.text}, {"message", said.speech.id}, {"heard_by", hearers}});
  }

  void add(const std::string& agent, const Report& report) {
    for (const auto& [before, state, reason] : report.transitions) {
      row("state", agent, {{"name", state}, {"text", reason}, {"before", before}});
    }
    for (const Appraisal& appraisal : report.appraisals) {
      row("appraisal", agent,
          {{"name", appraisal.event},
           {"cause", appraisal.cause},
           {"target", appraisal.target},
           {"variables", json_of(appraisal.variables)},
           {"emotions", json_of(appraisal.emotions)}});
    }
    for (const auto& [group, name, value] : report.levels) {
      row("level", agent, {{"name", name}, {"value", value}, {"group", group}});
    }
    for (const auto& [name, value] : report.notes) {
      row("note", agent, {{"name", name}, {"value", json_of(value)}});
    }
  }

  std::function<void(Json)> write_;
  Roll roll_;
  Tick tick_ = 0;
};

}  // namespace

void export_events(Recording& recording, ExportFormat format, std::FILE* out) {
  if (format == ExportFormat::kCsv) {
    for (const char* column : kColumns) std::fprintf(out, "%s,", column);
    std::fputs("data\n", out);
  }
  EventRows rows([&](Json row) {
    if (format == ExportFormat::kCsv) return write_csv_row(std::move(row), out);
    std::fputs((line_of(row) + '\n').c_str(), out);
  });
  for (Frame frame; std::ferror(out) == 0 && recording.next(frame);) rows.take(frame);
}

}  // namespace hamlet::lab
