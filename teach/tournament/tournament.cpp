#include "teach/tournament/tournament.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/output/csv.h"
#include "base/output/files.h"
#include "base/output/shell.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/result_folder.h"
#include "teach/tournament/ledger.h"
#include "teach/tournament/tables.h"

namespace hamlet::course {
namespace {

using Say = std::function<void(const std::string&)>;

/// All that is checked before the folder is touched.
struct Preparation {
  Game game;
  TournamentPlan plan;
  std::vector<Submission> entries;
  sandbox::Sandbox sandbox;

  Preparation(const TournamentOptions& options, const std::vector<Submission>& roster)
      : game(options.world, options.settings),
        plan(TournamentPlan::make(options, game, roster, TournamentPlan::read(options.folder))),
        entries(roster) {
    if (plan.references) {
      std::ranges::move(game.references(options.folder), std::back_inserter(entries));
    }
    std::vector<fs::path> hidden{options.folder, options.roster};
    hidden.insert(hidden.end(), plan.world_paths.begin(), plan.world_paths.end());
    sandbox = open_sandbox(entries, std::move(hidden), options.confines);
  }
};

class Tournament {
 public:
  Tournament(const TournamentOptions& options, const std::vector<Submission>& roster, Say say)
      : options_(options),
        say_(std::move(say)),
        prepared_(options, roster),
        plan_(prepared_.plan),
        folder_(options.folder, "tournament", "tournament",
                {{"standings.csv", [this] { return standings_csv(ledger_->results()); }},
                 {"matches.csv", [this] { return matches_csv(ledger_->results()); }},
                 {"standings.html", [this] { return standings_page(ledger_->results()); }}},
                options.slurm.task) {
    // Read again, now that the folder is locked.
    if (const auto kept = TournamentPlan::read(options.folder)) {
      folder_.refuse_differences(plan_.differences_from(*kept));
      plan_.draws = kept->draws;
    } else {
      for (const char* name : {"matches", "broken", "world", "references", "slurm"}) {
        folder_.refuse_if_taken(name);
      }
    }
  }

  TournamentOutcome play_all() {
    folder_.keep_plan(plan_.manifest());
    prepared_.game.copy().write_under(folder_.path());
    if (plan_.references) prepared_.game.write_references(folder_.path());
    prepare_matches(folder_.path());
    std::vector<Entrant> entrants;
    while (entrants.size() < plan_.entries.size()) entrants.push_back(enter(entrants.size()));
    open_ledger(std::move(entrants));

    std::string failure = follow_slurm();
    // Workers are copies of this process, so each Swiss round needs new ones.
    for (advance(); failure.empty() && world_error_.empty() && !ledger_->missing().empty();
         advance()) {
      failure = play_here(ledger_->missing());
    }
    folder_.write_tables();
    TournamentOutcome outcome{ledger_->results()};
    if (const std::string unplayed = unplayed_text(outcome.results); !unplayed.empty()) {
      outcome.failure = world_error_.empty()
                            ? fmt::format("{}\n{}; the same command goes on", failure, unplayed)
                            : world_error_;
    }
    return outcome;
  }

  void play_task() {
    std::vector<Entrant> entrants;
    entrants.reserve(plan_.entries.size());
    for (const std::string& name : plan_.entries) entrants.push_back({name});
    open_ledger(std::move(entrants));
    const std::vector<std::size_t> matches =
        runs_of_slurm_task(folder_.path(), options_.slurm.task, ledger_->schedule().matches());
    for (const std::size_t match : matches) {
      for (const std::size_t entry : ledger_->schedule().entries_of(match)) build_entry(entry);
    }
    const std::string failure = play_here(matches) + world_error_;
    if (!failure.empty()) throw std::runtime_error(failure);
  }

 private:
  void build_entry(std::size_t entry) {
    if (programs_.contains(entry)) return;
    programs_.emplace(entry, build(prepared_.entries[entry], prepared_.sandbox));
  }

  Entrant enter(std::size_t entry) {
    constexpr std::size_t kMostNameBytes = 200;
    const std::string& name = plan_.entries[entry];
    try {
      build_entry(entry);
      return {name};
    } catch (const InputError& error) {
      const std::string account = fmt::format(
          "broken/{}.txt", name.size() > kMostNameBytes ? std::to_string(entry + 1) : name);
      write_whole_file(folder_.path() / account,
                       fmt::format("{}{}\n", kByteOrderMark, error.what()));
      return {name, "it cannot be started; see " + account, account};
    }
  }

  void open_ledger(std::vector<Entrant> entrants) {
    ledger_.emplace(plan_, prepared_.game.world().spec, std::move(entrants));
    read_journals();
    // An error of an earlier command's may have needed a move that no entry makes again.
    world_error_.clear();
  }

  void read_journals() {
    folder_.read_results([this](const lab::Json& line) { take(line); });
  }

  void take(const lab::Json& line) {
    const auto played = nlohmann::json(line).get<PlayedMatch>();
    const std::string recording = folder_.path() / (stem_of_match(played.match - 1) + ".hamlet");
    if (!played.world_error.empty() && world_error_.empty()) {
      world_error_ = fmt::format(
          "the world failed in match {} ({}), which is no entry's fault:\n{}\n"
          "'hamlet replay {}' shows it. The matches so far stay in {}; once the world is fixed, "
          "choose another --out",
          played.match, join(played.entries, ", "), played.world_error, shell_word(recording),
          quote(folder_.path().string()));
    }
    // As in a batch, a match counts only while its recording is whole.
    if (played.world_error.empty() && played.recording_bytes == size_of_file(recording)) {
      ledger_->take(played);
    }
  }

  /// Settles what can be settled, and draws each Swiss round as the one before it ends.
  void advance() {
    for (;;) {
      while (ledger_->settle_next()) {
        const Results& settled = ledger_->settled();
        say_(fmt::format("{}/{}: {}", settled.matches.size(), ledger_->planned(),
                         match_text(settled, settled.matches.back())));
      }
      if (!ledger_->draw_next_round()) return;
      // Kept, so that a match that must be played again cannot change the rounds after it.
      plan_.draws = ledger_->schedule().rounds();
      folder_.keep_plan(plan_.manifest());
    }
  }

  lab::Json play(std::size_t number) const {
    const Schedule& schedule = ledger_->schedule();
    MatchPlan match{
        number, plan_.seed + schedule.round_of(number), {}, folder_.path(), plan_.time_limits};
    for (const std::size_t entry : schedule.entries_of(number)) {
      match.contenders.push_back({plan_.entries[entry], programs_.at(entry)});
    }
    return nlohmann::json(play_match(prepared_.game.world(), match, prepared_.sandbox));
  }

  std::string play_here(const std::vector<std::size_t>& matches) {
    auto waiting = matches.begin();
    const auto next = [&]() -> std::optional<std::size_t> {
      // An entry may have dropped out since the list was made.
      while (waiting != matches.end() && !ledger_->is_missing(*waiting)) ++waiting;
      if (waiting == matches.end() || !world_error_.empty()) return std::nullopt;
      return *waiting++;
    };
    return folder_.run(
        {.next = next,
         .play = [this](std::size_t number) { return play(number); },
         .take =
             [this](const lab::Json& line) {
               take(line);
               if (options_.slurm.task.empty()) advance();
             },
         .describe = [](std::size_t number) { return fmt::format("match {}", number + 1); }},
        options_.jobs);
  }

  SlurmWork slurm_work() {
    const auto refresh = [this] {
      read_journals();
      advance();
      folder_.write_tables_if_due();
      return RunCounts{.done = ledger_->schedule().matches() - ledger_->missing().size(),
                       .total = ledger_->planned()};
    };
    const auto missing = [this] {
      return world_error_.empty() ? ledger_->missing() : std::vector<std::size_t>();
    };
    SlurmWork work{folder_.path(), "tournament", {}, "matches", refresh, missing};
    if (!options_.confines) work.task_options = {"--no-sandbox"};
    return work;
  }

  /// Waits for an array that an earlier command left, and submits more if the user wants that.
  /// Gives why it stopped early, or nothing.
  std::string follow_slurm() {
    Interruption interruption;
    advance();
    // From here on, whatever stops us leaves tables that say what is missing.
    folder_.write_tables();
    try {
      await_slurm_job(slurm_work(), interruption);
      if (options_.slurm.is_wanted) play_on_slurm(slurm_work(), options_.slurm, interruption);
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return interruption.came() ? lab::kInterrupted : "";
  }

  const TournamentOptions& options_;
  Say say_;
  Preparation prepared_;
  TournamentPlan& plan_;
  ResultFolder folder_;
  std::optional<MatchLedger> ledger_;
  std::map<std::size_t, sandbox::Program> programs_;  ///< By entry.
  std::string world_error_;
};

}  // namespace

TournamentOutcome play_tournament(const TournamentOptions& options,
                                  const std::vector<Submission>& roster, const Say& say) {
  return Tournament(options, roster, say).play_all();
}

void play_tournament_task(const TournamentOptions& options, const std::vector<Submission>& roster) {
  Tournament(options, roster, {}).play_task();
}

}  // namespace hamlet::course
