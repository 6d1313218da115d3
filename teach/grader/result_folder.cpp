#include "teach/grader/result_folder.h"

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include <fmt/core.h>

#include "base/files.h"
#include "base/jobs/worker_pool.h"
#include "base/output/files.h"
#include "base/secrets.h"
#include "base/version.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

constexpr std::size_t kMostManifestBytes = std::size_t{16} << 20U;
constexpr int kMostTries = 3;

std::string version_of_hamlet() {
  return fmt::format("{} with rules {}", hamlet_version(), kRulesVersion);
}

}  // namespace

std::uint64_t fresh_seed() {
  // Too many to try them all, and within the 15 digits that a spreadsheet holds.
  constexpr std::uint64_t kLeast = 100'000'000'000'000;
  constexpr std::uint64_t kGreatest = 999'999'999'000'000;
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(kLeast, kGreatest)(entropy);
}

std::string world_digest(const WorldSource& world, std::string_view more) {
  std::uint64_t hash = mix(0, more);
  for (const auto& [name, text] : world.files()) hash = mix(hash, text);
  return fmt::format("{:016x}", hash);
}

ResultFolder::ResultFolder(fs::path path, std::string kind, const std::string& command,
                           std::vector<Table> tables, std::string slurm_task)
    : path_(std::move(path)), kind_(std::move(kind)), slurm_task_(std::move(slurm_task)) {
  if (slurm_task_.empty()) {
    tables_ = std::move(tables);
    lock_.emplace(path_);
    files_.emplace(path_, command);
    for (const Table& table : tables_) files_->check(table.name);
  }
  plan_ = read_plan(path_, kind_, command);
}

lab::Json ResultFolder::read_plan(const fs::path& path, const std::string& kind,
                                  const std::string& command) {
  const fs::path manifest = path / (kind + ".json");
  if (!fs::exists(manifest)) return {};
  lab::Json plan = lab::Json::parse(read_text_file(manifest, kMostManifestBytes), nullptr, false);
  if (!plan.is_object() || plan["format"] != "hamlet-" + kind) {
    throw InputError(
        fmt::format("{} was not written by 'hamlet {}'; move it, or choose another --out",
                    printable(manifest.string()), command));
  }
  if (plan["version"] > kVersion) {
    throw InputError(fmt::format("{}: its format is version {}, and this Hamlet reads up to {}",
                                 printable(manifest.string()), plan["version"].dump(), kVersion));
  }
  return plan;
}

bool ResultFolder::is_reserved(const std::string& name) const {
  return is_listed({manifest_name(), "results"}, name) || find_named(tables_, name) != nullptr;
}

void ResultFolder::refuse_differences(std::vector<std::string> differences) const {
  if (plan_.is_null()) return;
  if (plan_.at("hamlet") != version_of_hamlet()) differences.emplace_back("Hamlet's version");
  if (differences.empty()) return;
  throw InputError(fmt::format("{} holds a {} that differs in {}; choose another --out",
                               quote(path_.string()), kind_, join(differences, ", ")));
}

void ResultFolder::refuse_if_taken(const std::string& name) const {
  if (!fs::exists(fs::symlink_status(path_ / name))) return;
  throw InputError(
      fmt::format("{} is there, and is not this {}'s; move it, or choose another --out",
                  printable((path_ / name).string()), kind_));
}

void ResultFolder::keep_plan(const lab::Json& plan) {
  if (plan_.is_null()) {
    // The journals of an earlier plan, whose manifest was deleted, have another id.
    plan_ = {{"format", "hamlet-" + kind_},
             {"version", kVersion},
             {"hamlet", version_of_hamlet()},
             {"id", make_secret().substr(0, 8)}};
  }
  plan_.update(plan);
  write_whole_file(path_ / manifest_name(),
                   plan_.dump(2, ' ', false, lab::Json::error_handler_t::replace) + '\n');
}

std::string ResultFolder::journal_prefix() const {
  return fmt::format("{}-{}-{}", kind_, plan_.at("id").get<std::string>(),
                     slurm_task_.empty() ? "" : "slurm-" + slurm_task_ + '-');
}

void ResultFolder::read_results(const std::function<void(const lab::Json&)>& take) {
  if (plan_.is_null()) return;
  if (!reader_) reader_.emplace(path_, journal_prefix());
  reader_->read_new([&](const std::string& line, JournalReader::Position) {
    try {
      take(lab::Json::parse(line));
      note_result();
    } catch (const lab::Json::exception&) {  // NOLINT(bugprone-empty-catch): it is played again.
    }
  });
}

void ResultFolder::note_result() {
  if (!tables_due_) tables_due_ = Clock::now() + tables_pause_;
}

void ResultFolder::write_tables() {
  for (const Table& table : tables_) {
    files_->write(table.name, [&](const OwnedFiles::Sink& write) { write(table.make()); });
  }
  tables_due_.reset();
}

void ResultFolder::write_tables_if_due() {
  const auto start = Clock::now();
  if (!tables_due_ || start < *tables_due_) return;
  write_tables();
  // Large tables must not take the time of the work.
  tables_pause_ = std::max(tables_pause_, 20 * (Clock::now() - start));
}

std::string ResultFolder::run(const Work& work, int jobs) {
  Interruption interruption;
  // From here on, whatever stops us leaves tables that say what is missing.
  write_tables();
  std::optional<Journal> journal;
  std::map<std::size_t, int> losses;
  std::deque<std::size_t> again;
  std::string failure;

  const auto next = [&]() -> std::optional<std::size_t> {
    if (again.empty()) return work.next();
    const std::size_t task = again.front();
    again.pop_front();
    return task;
  };
  const auto on_result = [&](std::size_t, const std::string& line) {
    if (!journal) journal.emplace(path_, journal_prefix());
    journal->append(line + '\n');
    work.take(lab::Json::parse(line));
    note_result();
  };
  const auto on_loss = [&](std::size_t task, const TaskLoss& loss) {
    if (++losses[task] < kMostTries) return again.push_back(task);
    failure = fmt::format("{} was lost {} times: {}", work.describe(task), kMostTries, loss.cause);
  };
  const auto on_tick = [&] {
    if (journal) journal->sync_if_due();
    write_tables_if_due();
  };
  try {
    run_in_workers({next, [&](std::size_t task) { return lab::line_of(work.play(task)); },
                    on_result, on_loss, on_tick},
                   jobs, interruption);
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  journal.reset();
  write_tables();
  return interruption.came() ? lab::kInterrupted : failure;
}

}  // namespace hamlet::course
