#include "lab/batch/folder.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "agents/asl/script.h"
#include "base/files.h"
#include "base/log.h"
#include "base/output/files.h"
#include "base/output/ownership.h"
#include "base/version.h"
#include "engine/world/rule_module.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/batch/contradictions.h"
#include "lab/batch/programs.h"
#include "lab/batch/world_copy.h"
#include "lab/run/json.h"

namespace hamlet::lab {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;

constexpr const char* kManifest = "batch.json";
constexpr const char* kFormat = "hamlet-batch";
constexpr std::size_t kMostManifestBytes = std::size_t{4} << 20U;

/// Every file that any combination reads.
struct SweptWorld : WorldCopy {
  std::set<std::string> warnings;
  std::int32_t oldest_rules = 1;  ///< Every version since plays it alike.

  bool plays_alike_under(std::int32_t rules) const {
    return rules >= oldest_rules && rules <= kRulesVersion;
  }
};

SweptWorld load_every_combination(const std::string& world, const BatchPlan& plan,
                                  const std::vector<Casting>& castings) {
  SweptWorld copy;
  RunPlan first = plan.first;
  first.castings = castings;
  for (std::size_t combination = 0; combination < plan.combinations(); ++combination) {
    const LoadedWorld loaded = load_world(WorldSource::open(world, plan.overrides(combination)));
    session_options(loaded.spec, first);  // Throws if the options do not fit the world.
    if (plan.first.ticks.value_or(loaded.spec.ticks) == 0) {
      throw InputError(quote(world) + " has no time limit, so a batch of it needs --ticks");
    }
    while (!plays_alike_under(copy.oldest_rules, loaded.spec)) ++copy.oldest_rules;
    copy.name = loaded.source.name();
    copy.main_file = loaded.source.main_file();
    copy.files.insert(loaded.source.files().begin(), loaded.source.files().end());
    copy.warnings.insert(loaded.source.warnings().begin(), loaded.source.warnings().end());
  }
  return copy;
}

template <class Type>
Json or_null(const std::optional<Type>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::optional<milliseconds>& time) {
  return time ? Json(time->count()) : Json();
}

template <class Type, class Stored = Type>
std::optional<Type> unless_null(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(Type(value.get<Stored>()));
}

/// Each key is the name of the option that gives it.
Json options_of(const BatchPlan& plan) {
  const RunPlan& run = plan.first;
  Json vary = Json::array();
  for (const auto& [key, values] : plan.sweeps) vary.push_back({{"key", key}, {"values", values}});
  Json cast = Json::array();
  for (const auto& [name, command] : run.castings) {
    cast.push_back({{"name", name}, {"command", command}});
  }
  const double speed = run.server.clock.speed;
  return {{"runs", plan.seeds},
          {"seed", run.seed},
          {"set", plan.settings},
          {"vary", vary},
          {"one-at-a-time", plan.one_at_a_time},
          {"ticks", or_null(run.ticks)},
          {"loss", to_string(run.loss)},
          {"without", run.without},
          {"cast", cast},
          {"transport", transport_name(run.transport)},
          {"speed", speed == ClockOptions::kMaxSpeed ? Json() : Json(speed)},
          {"deadline", or_null(run.server.clock.deadline)},
          {"wait-for", or_null(run.server.wait_for)},
          {"stall-timeout", or_null(run.server.stall_timeout)},
          {"no-recordings", !plan.records}};
}

BatchPlan plan_of(const Json& options) {
  BatchPlan plan{.settings = options.at("set"),
                 .seeds = options.at("runs"),
                 .records = !options.at("no-recordings").get<bool>(),
                 .one_at_a_time = options.value("one-at-a-time", false)};
  for (const Json& sweep : options.at("vary")) {
    plan.sweeps.push_back({sweep.at("key"), sweep.at("values")});
  }
  RunPlan& run = plan.first;
  run.seed = options.at("seed");
  run.ticks = unless_null<Tick>(options.at("ticks"));
  run.loss = parse_loss(options.at("loss").get<std::string>());
  run.without = options.at("without");
  for (const Json& casting : options.at("cast")) {
    run.castings.push_back({casting.at("name"), casting.at("command")});
  }
  run.transport = parse_transport(options.at("transport").get<std::string>());
  run.server.port = 0;
  run.server.clock.speed =
      unless_null<double>(options.at("speed")).value_or(ClockOptions::kMaxSpeed);
  run.server.clock.deadline = unless_null<milliseconds, std::int64_t>(options.at("deadline"));
  run.server.wait_for = unless_null<int>(options.at("wait-for"));
  run.server.stall_timeout = unless_null<milliseconds, std::int64_t>(options.at("stall-timeout"));
  plan.check();
  return plan;
}

/// Ignores what a batch leaves behind if it is killed before it writes its manifest.
bool holds_other_files(const std::string& folder) {
  const bool was_begun = path_exists(folder + '/' + FolderLock::kFile);
  return std::ranges::any_of(names_in(folder), [&](const std::string& name) {
    return !was_begun || !(name.starts_with('.') || name == "world" || name == "programs");
  });
}

}  // namespace

bool BatchFolder::is_at(const std::string& path) { return path_exists(path + '/' + kManifest); }

BatchFolder BatchFolder::open(const std::string& path) {
  if (!is_at(path)) {
    throw InputError(fmt::format("{} is not a batch: it has no {}", quote(path), kManifest));
  }
  BatchFolder folder;
  folder.path_ = path.substr(0, path.find_last_not_of('/') + 1);
  const std::string file = folder.path(kManifest);
  const std::string text = read_text_file(file, kMostManifestBytes);
  try {
    const Json manifest = Json::parse(text);
    if (manifest.at("format") != kFormat) throw InputError("it is not a batch's manifest");
    if (const int version = manifest.at("version"); version > kVersion) {
      throw InputError(fmt::format("its format is version {}, and this Hamlet reads up to {}",
                                   version, kVersion));
    }
    folder.plan_ = plan_of(manifest.at("options"));
    folder.world_file_ = manifest.at("world");
    folder.digests_ = manifest.at("digests");
    const Json programs = manifest.value("programs", Json::object());
    for (const auto& seat : programs.items()) {
      folder.programs_[seat.key()] = {seat.value().at("file"), seat.value().at("digests")};
    }
    folder.working_directory_ = manifest.at("working_directory");
    folder.hamlet_version_ = manifest.at("hamlet_version");
    folder.rules_version_ = manifest.at("rules_version");
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", printable(file), error.what()));
  }
  return folder;
}

std::vector<Casting> BatchFolder::castings() const {
  std::vector<Casting> all = plan_.first.castings;
  for (auto& [name, command] : all) {
    if (const auto kept = programs_.find(name); kept != programs_.end()) {
      command = absolute_path(path(kept->second.file));
    } else if (const std::string file = fs::path(working_directory_) / command;
               asl::names_a_script(file) && path_exists(file)) {
      command = file;
    }
  }
  return all;
}

std::string BatchFolder::manifest() const {
  Json programs = Json::object();
  for (const auto& [name, kept] : programs_) {
    programs[name] = {{"file", kept.file}, {"digests", kept.digests}};
  }
  const Json document{{"format", kFormat},
                      {"version", kVersion},
                      {"hamlet_version", hamlet_version_},
                      {"rules_version", rules_version_},
                      {"world", world_file_},
                      {"digests", digests_},
                      {"programs", programs},
                      {"working_directory", working_directory_},
                      {"options", options_of(plan_)}};
  try {
    return document.dump(2) + '\n';
  } catch (const Json::type_error&) {
    throw InputError("a batch's options and paths must be UTF-8");
  }
}

BatchFolder BatchFolder::prepare(const std::string& path, const std::string& world,
                                 BatchPlan plan) {
  const std::vector<Casting> castings = plan.first.castings;
  return prepare(path, world, std::move(plan), castings);
}

BatchFolder BatchFolder::prepare_again(const std::string& path, std::size_t seeds) const {
  BatchPlan plan = plan_;
  plan.seeds = seeds;
  return prepare(path, world(), std::move(plan), castings());
}

BatchFolder BatchFolder::prepare(const std::string& path, const std::string& world, BatchPlan plan,
                                 const std::vector<Casting>& castings) {
  plan.check();
  check_labels(plan);
  const SweptWorld copy = load_every_combination(world, plan, castings);
  for (const std::string& warning : copy.warnings) log::warning("{}", warning);
  BatchFolder wanted;
  WorldSource::Files program_files;
  for (const auto& [name, command] : castings) {
    if (!asl::names_a_script(command)) continue;
    const ProgramCopy program = copy_program(command);
    const std::string top = fmt::format("programs/{}-{}/", wanted.programs_.size() + 1, name);
    wanted.programs_[name] = {top + program.main_file, digests_of(program.files)};
    for (const auto& [file, text] : program.files) program_files[top + file] = text;
  }
  wanted.path_ = path;
  wanted.plan_ = std::move(plan);
  wanted.world_file_ = copy.path();
  wanted.digests_ = digests_of(copy.files);
  wanted.working_directory_ = fs::current_path();
  wanted.hamlet_version_ = hamlet_version();
  wanted.rules_version_ = kRulesVersion;

  bool grows = false;
  if (is_at(path)) {
    const BatchFolder present = open(path);
    if (copy.plays_alike_under(present.rules_version_))
      wanted.rules_version_ = present.rules_version_;
    present.refuse_unless_extended_by(wanted);
    grows = wanted.plan_.seeds > present.plan_.seeds;
    wanted.digests_ = present.digests_;
    wanted.working_directory_ = present.working_directory_;
  } else if (holds_other_files(path)) {
    throw InputError(quote(path) + " holds other files; --out needs a new or an empty folder");
  }
  const std::string manifest = wanted.manifest();
  const FolderLock lock(path);
  copy.write_under(path);
  for (const auto& [file, text] : program_files) write_whole_file(wanted.path(file), text);
  // The old runs.csv would look like the complete table of the larger batch.
  if (grows) wanted.own_table().remove_all_but({});
  write_whole_file(wanted.path(kManifest), manifest);
  return open(path);
}

void BatchFolder::refuse_unless_extended_by(const BatchFolder& wanted) const {
  std::vector<std::string> differences;
  if (!std::ranges::includes(digests_, wanted.digests_))
    differences.emplace_back("the world's files");
  for (const auto& [name, program] : wanted.programs_) {
    const auto kept = programs_.find(name);
    if (kept == programs_.end()) {
      differences.push_back(name + "'s program (it has no copy to compare)");
    } else if (kept->second != program) {
      differences.push_back(name + "'s program");
    }
  }
  if (hamlet_version_ != wanted.hamlet_version_ || rules_version_ != wanted.rules_version_) {
    differences.emplace_back("Hamlet's version");
  }
  const Json ours = options_of(plan_);
  const Json theirs = options_of(wanted.plan_);
  for (const auto& option : ours.items()) {
    const bool may_differ = option.key() == "stall-timeout" ||
                            (option.key() == "runs" && wanted.plan_.seeds > plan_.seeds);
    if (may_differ || option.value() == theirs.at(option.key())) continue;
    differences.push_back(fmt::format("--{} (it has {})", option.key(), line_of(option.value())));
  }
  if (differences.empty()) return;
  throw InputError(fmt::format("{} holds a batch that differs in {}; choose another --out",
                               quote(path_), join(differences, ", ")));
}

OwnedFiles BatchFolder::own_table() const {
  OwnedFiles files(path_, "batch");
  files.adopt(kTable);
  files.check(kTable);
  return files;
}

void BatchFolder::check_unchanged() const {
  const std::vector<Casting> seats = castings();
  for (const auto& [name, command] : seats) {
    if (!asl::names_a_script(command)) continue;
    const auto kept = programs_.find(name);
    if (kept == programs_.end()) {
      throw InputError(fmt::format(
          "{} has no copy of {}'s program, which may have changed since; repeat it with --out",
          quote(path_), printable(name)));
    }
    if (kept->second.digests != digests_of(copy_program(command).files)) {
      throw InputError(
          printable(path(kept->second.file)) +
          " or what it includes has changed since the batch began; repeat it with --out");
    }
  }
  const SweptWorld copy = load_every_combination(world(), plan_, seats);
  if (hamlet_version_ != hamlet_version() || !copy.plays_alike_under(rules_version_)) {
    throw InputError(
        fmt::format("{} was begun by Hamlet {} with rules {}, so this one cannot add to it; repeat "
                    "it with --out",
                    quote(path_), hamlet_version_, rules_version_));
  }
  if (!std::ranges::includes(digests_, digests_of(copy.files))) {
    throw InputError(quote(world()) + " has changed since the batch began; repeat it with --out");
  }
}

}  // namespace hamlet::lab
