#include "lab/replay/page_branches.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/descriptor.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/changes.h"
#include "lab/replay/diff.h"
#include "lab/replay/fork.h"
#include "lab/replay/recorded_players.h"
#include "lab/replay/viewing.h"
#include "lab/run/json.h"
#include "lab/run/option_values.h"

namespace hamlet::lab {
namespace {

constexpr std::size_t kMostBranchesKept = 4;
constexpr Tick kLongestBranch = 600 * kTicksPerSecond;
// What is on offer.
constexpr Tick kMessagesBefore = 30 * kTicksPerSecond;
constexpr Tick kMessagesAfter = 60 * kTicksPerSecond;
constexpr std::size_t kMostMessagesOffered = 100;
constexpr std::size_t kMostPeopleOffered = 20;

class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "hamlet-branch-XXXXXX") {
    or_throw(::mkdtemp(path_.data()) == nullptr ? -1 : 0, "cannot make a folder for the branch");
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// What a page calls a change.
std::string id_of(const Change& change) {
  return fmt::format(
      "{} {}", change.kind_name(),
      change.is_of_message() ? std::to_string(change.message) : change.name + change.setting);
}

std::vector<std::string> names_present_at(Recording& recording, Tick tick) {
  const Scene scene = recording.seek(std::max<Tick>(tick, 1));
  std::vector<std::string> names;
  for (const Figure& figure : scene.state().figures) {
    if (figure.present) names.push_back(figure.name);
  }
  return names;
}

/// In a crowd, only the messages that concern the agent.
std::vector<Change> message_changes_round(Recording& recording, Tick tick,
                                          const std::string& agent) {
  std::vector<Change> all;
  std::vector<Change> agents;
  const auto take = [&](const RecordedMessage& message) {
    const bool concerns = message.speech.from == agent || is_listed(message.heard_by, agent);
    for (const Change& change : message_changes(message)) {
      if (all.size() <= kMostMessagesOffered) all.push_back(change);
      if (concerns) agents.push_back(change);
    }
    return agents.size() < kMostMessagesOffered;
  };
  for_each_message(recording, tick - kMessagesBefore, tick + kMessagesAfter, take);
  return all.size() <= kMostMessagesOffered || agents.empty() ? all : agents;
}

std::vector<Change> changes_round(Recording& recording, Tick tick, const std::string& agent) {
  if (const Tick last = recording.extent().last_tick; tick < 0 || tick > last) {
    throw InputError(fmt::format("so far the recording has the ticks up to {}", last));
  }
  std::vector<Change> changes = message_changes_round(recording, tick, agent);
  WorldSource source = recording.header().source(recording.header().era_at(tick + 1));
  const Setting world = load_settings(source);
  const WorldSpec spec = load_world_spec(source);
  std::vector<std::string> names = names_present_at(recording, tick);
  std::erase_if(names, [&](const std::string& name) { return spec.find_member(name) == nullptr; });
  std::ranges::stable_partition(names, [&](const std::string& name) { return name == agent; });
  names.resize(std::min(names.size(), kMostPeopleOffered));
  for (const std::string& name : names) {
    changes.push_back(absence(name, tick));
    for (Change& change : trait_changes(world, name, tick)) changes.push_back(std::move(change));
  }
  return changes;
}

struct BranchRequest {
  Tick tick = 0;
  std::string agent;
  std::string change;  ///< Empty changes only the seed.
  std::optional<std::uint64_t> seed;
};

BranchRequest read_branch_request(const std::string& body) {
  const auto is_flat = [](int depth, Json::parse_event_t, const Json&) { return depth <= 1; };
  const Json document = Json::parse(body, is_flat, /*allow_exceptions=*/false);
  if (!document.is_object() || !document.contains("tick")) {
    throw InputError("the body must be a JSON object with a 'tick'");
  }
  BranchRequest request;
  for (const auto& item : document.items()) {
    const std::string& key = item.key();
    const Json& value = item.value();
    const auto number = [&](std::int64_t most) {
      if (value.is_number_unsigned() &&
          value.get<std::uint64_t>() <= static_cast<std::uint64_t>(most)) {
        return value.get<std::int64_t>();
      }
      throw InputError(fmt::format("'{}' must be a whole number from 0 to {}", key, most));
    };
    if (key == "tick") {
      request.tick = number(WorldSpec::kMostTicks);
    } else if (key == "seed") {
      request.seed = static_cast<std::uint64_t>(number(kGreatestSeed));
    } else if (key != "agent" && key != "change") {
      throw InputError("a branch takes 'tick', 'agent', 'change' and 'seed', not " + quote(key));
    } else if (!value.is_string()) {
      throw InputError(fmt::format("'{}' must be text", key));
    } else {
      (key == "agent" ? request.agent : request.change) = value.get<std::string>();
    }
  }
  return request;
}

Json tick_of(const std::optional<Parting>& parting) {
  return parting ? Json(parting->tick) : Json();
}

class PageBranches final : public web::Branches {
 public:
  void grow_from(const std::string& recording) override { path_ = recording; }

  std::string offer(Tick tick, const std::string& agent) override {
    return for_page([&](Recording& recording) {
      // A live session's last ticks are still on their way to the file.
      if (const Extent extent = recording.extent(); !extent.ending) {
        tick = std::min(tick, extent.last_tick);
      }
      Json changes = Json::array();
      for (const Change& change : changes_round(recording, tick, agent)) {
        changes.push_back({{"id", id_of(change)},
                           {"kind", change.kind_name()},
                           {"fork", change.fork},
                           {"words", change.words}});
      }
      return changes;
    });
  }

  std::string play(const std::string& body) override {
    const BranchRequest request = read_branch_request(body);
    return for_page([&](Recording& recording) {
      const std::vector<Change> changes = changes_round(recording, request.tick, request.agent);
      const auto chosen = std::ranges::find(changes, request.change, id_of);
      if (chosen != changes.end()) return play(recording, *chosen, request.seed);
      if (!request.change.empty()) {
        throw InputError(quote(request.change) + " is not among the changes on offer at that tick");
      }
      if (!request.seed) throw InputError("a branch needs a change, or another seed");
      return play(recording, {.fork = request.tick, .words = "Only chance differs"}, request.seed);
    });
  }

  web::Archive& archive(std::int64_t id) override {
    const auto found = archives_.find(id);
    if (found != archives_.end()) return *found->second;
    throw web::HttpError(404, fmt::format("there is no such branch; the server keeps the last {}",
                                          kMostBranchesKept));
  }

 private:
  /// No page is told where the server's files are.
  std::string for_page(const std::function<Json(Recording&)>& work) const {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path_, ignored)) {
      throw web::HttpError(404, "a branch grows from a recording, and this session has none");
    }
    try {
      Recording recording(path_);
      return line_of(work(recording));
    } catch (const std::runtime_error& error) {
      throw web::HttpError(dynamic_cast<const InputError*>(&error) != nullptr ? 400 : 500,
                           absl::StrReplaceAll(error.what(), {{printable(path_), "the recording"},
                                                              {"--fork: ", ""}}));
    }
  }

  /// Leaves out of the plan whom no built-in mind may play, and returns the guests, who leave.
  std::vector<std::string> cast_branch(Recording& recording, Tick fork, RunPlan& plan) const {
    const RecordingHeader& header = recording.header();
    const LoadedWorld loaded = load_world(header.source(header.era_at(fork + 1)));
    const std::vector<Player> players = recorded_players(path_, fork + 1);
    std::vector<std::string> guests = names_present_at(recording, fork);
    for (const std::string& name : loaded.spec.cast_names()) {
      const bool is_present = std::erase(guests, name) != 0;
      const std::string other = other_player(name, players, loaded);
      if (other.empty() || is_listed(plan.without, name)) continue;
      if (is_present) {
        throw InputError(fmt::format(
            "a page's branch has only the built-in minds, and cannot go on with {}; use `hamlet "
            "replay --fork` with --cast",
            other));
      }
      plan.without.push_back(name);
    }
    return guests;
  }

  Json play(Recording& recording, const Change& change, std::optional<std::uint64_t> seed) {
    const Tick limit = recording.header().ticks;
    if (limit != 0 && change.fork >= limit)
      throw InputError("the story is over there; fork sooner");
    const Tick longest = change.fork + kLongestBranch;
    const Tick last = limit == 0 ? longest : std::min(limit, longest);
    const ScratchFolder folder;
    RunPlan plan{.ticks = last,
                 .transport = Transport::kInproc,
                 .server = lockstep_server(),
                 .record = folder.path() + "/branch.hamlet"};
    ForkPoint point{.tick = change.fork, .seed = seed};
    if (change.is_of_message()) {
      point.settings = {fate_setting(change.message, change.kind == Change::Kind::kLose)};
    }
    if (!change.setting.empty()) point.settings = {change.setting};
    if (!change.name.empty()) plan.without = {change.name};
    const std::vector<std::string> guests = cast_branch(recording, change.fork, plan);

    const Fork fork(path_, point, plan);
    const RunResult result = lab::play(fork.loaded(), fork.plan());
    if (!result.recording_failure.empty()) throw std::runtime_error("the branch cannot be stored");
    const Comparison comparison = compare_recordings({path_, plan.record});
    // An archive keeps its file open, so the folder can go.
    archives_[++last_id_] = open_archive(plan.record);
    if (archives_.size() > kMostBranchesKept) archives_.erase(archives_.begin());
    return {{"id", last_id_},
            {"fork", change.fork},
            {"text", change.text() + (seed ? fmt::format(", with seed {}", *seed) : "")},
            {"options", change.options(seed, last == limit ? std::nullopt : std::optional(last))},
            {"differs", tick_of(comparison.first)},
            {"parts", tick_of(comparison.world)},
            {"compared", std::ranges::min(comparison.ticks)},
            {"guests", guests}};
  }

  std::string path_;
  std::map<std::int64_t, std::unique_ptr<web::Archive>> archives_;
  std::int64_t last_id_ = 0;
};

}  // namespace

std::unique_ptr<web::Branches> make_page_branches() { return std::make_unique<PageBranches>(); }

}  // namespace hamlet::lab
