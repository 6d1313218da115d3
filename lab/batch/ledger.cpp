#include "lab/batch/ledger.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/output/files.h"
#include "hamlet/proto/text.h"
#include "lab/run/json.h"

namespace hamlet::lab {
namespace {

Value value_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  return json.is_string() ? json.get<std::string>() : line_of(json);
}

/// Nothing for a line that is damaged or is not of this batch.
std::optional<RunRecord> parse_line(const BatchPlan& plan, const std::string& line) {
  try {
    const Json json = Json::parse(line);
    RunRecord record{.figures = {json.at("figures")},
                     .recording_bytes = json.at("recording_bytes")};
    Summary& summary = record.summary;
    summary.seed = json.at("seed");
    const std::size_t combination = json.at("setting").get<std::size_t>() - 1;
    const std::uint64_t nth_seed = summary.seed - plan.first.seed;
    if (combination >= plan.combinations() || nth_seed >= plan.seeds) return std::nullopt;
    record.run = (combination * plan.seeds) + nth_seed;
    summary.world = json.at("world");
    summary.ticks = json.at("ticks");
    const std::string hash = json.at("hash");
    std::from_chars(hash.data(), hash.data() + hash.size(), summary.hash, 16);
    summary.ending = {json.at("complete"), json.at("reason")};
    for (const auto& outcome : json.at("outcome").items()) {
      summary.ending.outcome.push_back({outcome.key(), value_of(outcome.value())});
    }
    for (const auto& agent : json.at("emotions").items()) {
      summary.agents[agent.key()].emotions = agent.value();
    }
    for (const MessageKind kind : kMessageKinds) {
      const Json& count = json.at("messages").at(std::string(name_of(kind)));
      summary.messages[static_cast<std::size_t>(kind)] = {count.at("sent"), count.at("lost")};
    }
    record.figures.totals = json.contains("totals")
                                ? json.at("totals").get<std::set<std::string>>()
                                : totals_by_name(record.figures.values, summary);
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string journal_line(const BatchPlan& plan, const RunRecord& record) {
  const Summary& summary = record.summary;
  Json::object_t emotions;
  for (const auto& [name, agent] : summary.agents) emotions.emplace_back(name, agent.emotions);
  return line_of({{"setting", plan.combination_of(record.run) + 1},
                  {"seed", plan.seed_of(record.run)},
                  {"world", summary.world},
                  {"complete", summary.ending.complete},
                  {"reason", summary.ending.reason},
                  {"ticks", summary.ticks},
                  {"hash", fmt::format("{:016x}", summary.hash)},
                  {"outcome", json_of(summary.ending.outcome)},
                  {"figures", record.figures.values},
                  {"totals", record.figures.totals},
                  {"emotions", std::move(emotions)},
                  {"messages", messages_json(summary)},
                  {"recording_bytes", record.recording_bytes}}) +
         '\n';
}

Ledger::Ledger(const BatchFolder& folder, std::string prefix, Recordings recordings)
    : folder_(folder),
      recordings_(recordings),
      journals_(folder.path(), std::move(prefix)),
      entries_(folder.plan().runs()) {
  refresh();
}

void Ledger::refresh() {
  journals_.read_new([&](const std::string& line, JournalReader::Position at) {
    const auto record = parse_line(folder_.plan(), line);
    if (!record) return;
    const bool complete = record->summary.ending.complete;
    if (recordings_ == Recordings::kChecked && complete && record->recording_bytes != 0 &&
        record->recording_bytes != size_of_file(folder_.path(folder_.recording_of(record->run)))) {
      return;
    }
    Entry& entry = entries_[record->run];
    if (complete || !entry.complete) entry = {at.offset, at.journal, complete};
  });
}

void Ledger::forget_failures() {
  for (Entry& entry : entries_) {
    if (!entry.complete) entry = {};
  }
}

std::vector<std::size_t> Ledger::missing() const {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < entries_.size(); ++run) {
    if (!has(run)) runs.push_back(run);
  }
  return runs;
}

std::size_t Ledger::complete() const {
  return static_cast<std::size_t>(std::ranges::count(entries_, true, &Entry::complete));
}

std::size_t Ledger::failed() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      entries_, [](const Entry& entry) { return entry.offset >= 0 && !entry.complete; }));
}

void Ledger::for_each(const std::function<void(const RunRecord&)>& visit) const {
  std::ifstream file;
  std::optional<std::uint32_t> open_journal;
  std::string line;
  for (const Entry& entry : entries_) {
    if (entry.offset < 0) continue;
    const std::string& path = journals_.path_of(entry.journal);
    if (open_journal != entry.journal) file = std::ifstream(path, std::ios::binary);
    open_journal = entry.journal;
    std::getline(file.seekg(entry.offset), line);
    const auto record = parse_line(folder_.plan(), line);
    if (!file || !record) throw std::runtime_error(printable(path) + " changed while it was read");
    visit(*record);
  }
}

}  // namespace hamlet::lab
