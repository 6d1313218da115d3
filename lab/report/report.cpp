#include "lab/report/report.h"

#include <algorithm>
#include <deque>
#include <future>

#include <fmt/core.h>

#include "base/jobs/progress.h"
#include "base/output/files.h"
#include "base/output/shell.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/analysis/zeros.h"
#include "lab/batch/contradictions.h"
#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

using analysis::Spec;
using analysis::Story;
using analysis::Survey;
using lab::RunRecord;

/// Only `[analysis]` is read, so that a report does not depend on today's rules or minds.
Spec load_spec(const Request& request, const std::function<WorldSource()>& open_world) {
  const bool own = request.analysis_file.empty();
  if (!own && !lower(request.analysis_file).ends_with(".toml")) {
    throw InputError("--analysis: expected a .toml file, got " + quote(request.analysis_file));
  }
  WorldSource source =
      own ? open_world() : WorldSource::open(request.analysis_file, request.settings);
  Setting settings = load_settings(source);
  std::erase_if(settings.children,
                [](const Setting& part) { return !equals_any_case(part.key, "analysis"); });
  if (!own && settings.children.empty()) {
    throw InputError(printable(request.analysis_file) + " has no [analysis] table");
  }
  SettingsReader reader(settings);
  Spec spec = analysis::read_spec(reader.root());
  reader.refuse_unknown_keys();
  reader.throw_faults();
  return spec;
}

Story read_story(const Spec& spec, Recording& recording,
                 const std::vector<FrameSink*>& others = {}) {
  // A quarter, since the history's lists grow by doubling, and the survey takes room too.
  analysis::HistoryBuilder builder(spec, recording.header().places, recording.most_memory() / 4);
  for (Frame frame; recording.next(frame);) {
    builder.take(frame);
    for (FrameSink* sink : others) sink->take(frame);
  }
  return {spec, std::move(builder).finish()};
}

std::string replay_command(const std::string& path, Tick tick, const std::string& who) {
  return fmt::format("hamlet replay {} --watch{} --tick {}", shell_path(path),
                     who.empty() ? "" : " --agent " + shell_word(who), std::max<Tick>(tick, 1));
}

/// In the order of the patterns. Returns those that fit no figure.
std::vector<std::string> find_lead_figures(Report& report) {
  std::vector<FigureName> figures;
  for (const Table& table : report.tables) {
    const bool has_topic = table.name == "rates" || table.name == "means";
    if (!has_topic && table.name != "distinct_outcomes") continue;
    for (const Row& row : table.rows) {
      const auto text = [&](std::size_t i) { return std::get<std::string>(row[i].value); };
      FigureName name{table.name, has_topic ? text(0) : "outcome", text(has_topic ? 1 : 0)};
      if (figures.empty() || figures.back() != name) figures.push_back(std::move(name));
    }
  }
  std::vector<std::string> unmatched;
  for (const std::string& text : report.lead.figures) {
    const TextPattern pattern{{text}};
    const auto fits = [&](const FigureName& name) { return pattern.matches(name.figure); };
    if (std::ranges::none_of(figures, fits)) unmatched.push_back(text);
    for (const FigureName& name : figures) {
      // An outcome may have the name of a figure of another topic.
      const bool is_new =
          std::ranges::count(report.lead_figures, name.figure, &FigureName::figure) == 0;
      if (!fits(name) || !is_new) continue;
      report.lead_figures.push_back(name);
    }
  }
  return unmatched;
}

/// Adds all but the tables of one run's story.
void add_survey(Report& report, const Survey& survey, const RunNaming& naming) {
  for (auto more : {survey_tables, society_tables, map_tables}) {
    for (Table& table : more(survey, naming)) report.tables.push_back(std::move(table));
  }
  report.lead = survey.spec.lead;
  const std::vector<std::string> unmatched = find_lead_figures(report);
  report.characters = survey.characters;
  report.varied = naming.varied;
  report.reference_source = survey.spec.reference_source;
  for (const auto& [setting, runs] : survey.runs) {
    report.runs += runs;
    report.settings.push_back(naming.combination(setting));
  }
  for (const std::string& name : survey.spec.characters) {
    if (report.runs == 0 || is_listed(survey.characters, name)) continue;
    report.warnings.push_back(fmt::format("the character {} is in no run", quote(name)));
  }
  if (survey.runs.size() > survey.details.size()) {
    report.warnings.push_back(
        fmt::format("box plots, heat maps and joint end feelings are of the first {} settings; "
                    "--only chooses others",
                    survey.details.size()));
  }
  if (survey.runs_at_figure_limit != 0) {
    report.warnings.push_back(fmt::format(
        "{} of the runs reached the limit of {} reported figures, and count in no mean of the rest",
        survey.runs_at_figure_limit, lab::Figures::kMost));
  }
  // A few runs may well lack a deed; if many do, its name is probably misspelt.
  constexpr std::int64_t kRunsToSuspectAName = 20;
  if (survey.stories_read < kRunsToSuspectAName) return;
  for (const std::string& name : survey.unknown_quantities) {
    report.warnings.push_back(fmt::format("no run has {}, so it counts as 0", quote(name)));
  }
  for (const std::string& name : unmatched) {
    if (name.find('*') != std::string::npos) continue;
    report.warnings.push_back(fmt::format("no run has the lead figure {}", quote(name)));
  }
}

Report report_on_run(const Request& request) {
  if (!request.only.empty()) throw InputError("--only chooses among a batch's settings");
  Recording recording(request.source);
  const RecordingHeader& header = recording.header();
  const auto spec = std::make_shared<const Spec>(load_spec(request, [&] {
    return WorldSource(header.world, header.main_file, header.files,
                       header.overrides + request.settings);
  }));
  Tally tally(header.world, header.seed, {});
  lab::ReportedFigures reported;
  const auto story =
      std::make_shared<const Story>(read_story(*spec, recording, {&tally, &reported}));
  const Tick ticks = story->history.ticks;
  if (request.tick && *request.tick >= ticks) {
    throw InputError(fmt::format("--tick: the run is analysed only up to tick {}", ticks));
  }
  RunRecord record{0, tally.summary(false, "the recording stops short"), reported.figures()};
  if (recording.ending()) record.summary.ending = *recording.ending();

  Report report{header.world, request.source};
  if (!recording.damage().empty()) report.warnings.push_back(recording.damage());
  if (!record.summary.ending.complete) {
    report.warnings.push_back(fmt::format("the run was cut short at tick {}: {}",
                                          record.summary.ticks, record.summary.ending.reason));
  }
  if (record.summary.ticks > ticks) {
    report.warnings.emplace_back("only the first 24 hours of world time are analysed");
  }
  Survey survey(*spec, 1, ticks);
  survey.overview = {header.map, header.places};
  survey.add(record, 0, story.get(), true);
  const RunNaming naming{
      .combination = [](std::size_t) { return Combination(); },
      .setting_of = [](std::size_t) { return std::size_t{0}; },
      .seed_of = [seed = header.seed](std::size_t) { return seed; },
      .replay = [path = request.source](
                    std::size_t, Tick tick,
                    const std::string& who) { return replay_command(path, tick, who); }};
  report.seconds = seconds_of(ticks);
  report.terms = header.past;
  report.terms.push_back({0, header.seed, header.loss, header.overrides});
  report.ticks = record.summary.ticks;
  report.reason = record.summary.ending.reason;
  report.on_page = range_for_page(story->history, request.tick.value_or(0));
  report.tables = story_tables(spec, story, report.on_page);
  add_survey(report, survey, naming);
  return report;
}

class BatchReporter : public std::enable_shared_from_this<BatchReporter> {
 public:
  explicit BatchReporter(const Request& request)
      : request_(request),
        folder_(lab::BatchFolder::open(request.source)),
        plan_(folder_.plan()),
        ledger_(folder_, "", lab::Ledger::Recordings::kUnchecked),
        chosen_(choose_settings()),
        spec_(load_spec(request, [&] {
          return WorldSource::open(folder_.world(), plan_.overrides(0) + request.settings);
        })) {}

  /// Only once.
  Report report() {
    report_ = {.source = request_.source, .is_batch = true, .one_at_a_time = plan_.one_at_a_time};
    Tick longest = 0;
    std::size_t total = 0;
    // Also from settings that are not chosen, so that `--only` changes no figure.
    ledger_.for_each([&](const RunRecord& record) {
      if (record.summary.ending.complete) zeros_.add(record);
      if (!chosen_[plan_.combination_of(record.run)]) return;
      longest = std::max(longest, record.summary.ticks);
      if (report_.world.empty()) report_.world = record.summary.world;
      ++total;
    });
    if (total == 0) throw InputError(quote(request_.source) + " has no finished run to report on");
    const auto settings = static_cast<std::size_t>(std::ranges::count(chosen_, true));
    report_.missing = static_cast<std::int64_t>((settings * plan_.seeds) - total);

    Survey survey(spec_, settings, longest);
    read_runs(survey, total);
    for_each_run([&](const RunRecord& record) {
      if (!record.summary.ending.complete) return;
      survey.add_far_figures(record, plan_.combination_of(record.run));
    });
    add_warnings();
    report_.seconds = seconds_of(longest);
    report_.terms = {{0, plan_.first.seed, plan_.first.loss, plan_.settings}};
    report_.seeds = plan_.seeds;
    report_.tables = story_tables(std::make_shared<const Spec>(),
                                  std::make_shared<const Story>(spec_, analysis::RunHistory()), {});
    add_survey(report_, survey, naming());
    return std::move(report_);
  }

 private:
  struct LoadedRun {
    RunRecord record;
    std::optional<Story> story;
    analysis::MapOverview overview;
    std::string error;
  };

  /// Values of one key are alternatives; different keys must all fit.
  std::vector<bool> choose_settings() const {
    std::map<std::size_t, std::set<std::string>> wanted;
    for (const std::string& text : request_.only) {
      const lab::Sweep choice = lab::parse_sweep(text);
      const auto sweep = std::ranges::find_if(plan_.sweeps, [&](const lab::Sweep& each) {
        return equals_any_case(each.key, choice.key);
      });
      if (sweep == plan_.sweeps.end()) {
        throw InputError("--only: the batch does not vary " + quote(choice.key));
      }
      for (const std::string& value : choice.values) {
        if (std::ranges::count(sweep->values, value) == 0) {
          throw InputError(fmt::format("--only: {} takes {}, not {}", sweep->key,
                                       join(sweep->values, ", "), quote(value)));
        }
        wanted[static_cast<std::size_t>(sweep - plan_.sweeps.begin())].insert(value);
      }
    }
    std::vector<bool> chosen;
    for (std::size_t setting = 0; setting < plan_.combinations(); ++setting) {
      const std::vector<std::string> values = plan_.values(setting);
      chosen.push_back(std::ranges::all_of(
          wanted, [&](const auto& entry) { return entry.second.contains(values[entry.first]); }));
    }
    return chosen;
  }

  void for_each_run(const std::function<void(const RunRecord&)>& visit) const {
    ledger_.for_each([&](RunRecord record) {
      if (!chosen_[plan_.combination_of(record.run)]) return;
      zeros_.fill_in(record);
      visit(record);
    });
  }

  LoadedRun read(RunRecord record) const {
    LoadedRun loaded{std::move(record)};
    if (!loaded.record.summary.ending.complete || loaded.record.recording_bytes == 0) {
      return loaded;
    }
    try {
      Recording recording(folder_.path(folder_.recording_of(loaded.record.run)));
      Story story = read_story(spec_, recording);
      if (!recording.ending()) {
        throw InputError(recording.damage().empty() ? "it stops short" : recording.damage());
      }
      if (spec_.with_feelings) zeros_.fill_in(story.history, loaded.record.summary);
      loaded.story = std::move(story);
      loaded.overview = {recording.header().map, recording.header().places};
    } catch (const InputError& error) {
      loaded.error = error.what();
    }
    return loaded;
  }

  void add(Survey& survey, const LoadedRun& loaded) {
    const RunRecord& record = loaded.record;
    if (const Ending& ending = record.summary.ending; !ending.complete) {
      ++report_.failed;
      survey.outliers.push_back(
          {record.run, "failed run", {record.summary.ticks, "", ending.reason}});
      return;
    }
    if (!loaded.error.empty() && unreadable_++ == 0) first_error_ = loaded.error;
    if (loaded.story && !survey.overview) survey.overview = loaded.overview;
    const bool on_same_map = loaded.story && survey.overview->map == loaded.overview.map;
    if (loaded.story && !on_same_map) ++on_other_map_;
    survey.add(record, plan_.combination_of(record.run), loaded.story ? &*loaded.story : nullptr,
               on_same_map);
  }

  /// They are added in the order of their runs, so that the report does not depend on `jobs`.
  void read_runs(Survey& survey, std::size_t total) {
    Progress progress(0, total);
    std::deque<std::future<LoadedRun>> pending;
    std::size_t done = 0;
    const auto add_oldest = [&] {
      add(survey, pending.front().get());
      pending.pop_front();
      progress.show(++done, 0);
    };
    const auto policy =
        plan_.records && request_.jobs > 1 ? std::launch::async : std::launch::deferred;
    for_each_run([&](const RunRecord& record) {
      pending.push_back(std::async(policy, [this, record] { return read(record); }));
      if (std::ssize(pending) > request_.jobs) add_oldest();
    });
    while (!pending.empty()) add_oldest();
  }

  void add_warnings() {
    const auto warn_of = [&](std::int64_t count, const std::string& text) {
      if (count != 0) report_.warnings.push_back(fmt::format("{} of the runs {}", count, text));
    };
    try {
      lab::check_labels(plan_);
    } catch (const InputError& error) {
      report_.warnings.push_back(
          fmt::format("the batch's options contradict each other, so its labels may mislead: {}",
                      error.what()));
    }
    warn_of(report_.failed, "failed, and count in no figure");
    warn_of(report_.missing, "have not been played yet");
    warn_of(unreadable_,
            "count only by their figures, as their recordings cannot be read; the first: " +
                first_error_);
    if (!plan_.records && (!spec_.clustering.deeds.empty() || !spec_.ties.empty())) {
      report_.warnings.emplace_back("clusters and ties need recordings, and this batch kept none");
    }
    warn_of(on_other_map_, "have another map than the first, and are left off the heat maps");
  }

  /// A run that was not recorded can be played again.
  std::string run_command(std::size_t run) const {
    const std::size_t setting = plan_.combination_of(run);
    std::vector<std::string> words{"hamlet", "run", folder_.world(), "--seed",
                                   std::to_string(plan_.seed_of(run))};
    const auto add = [&](const char* option, const std::string& value) {
      words.insert(words.end(), {option, value});
    };
    if (plan_.loss(setting) != LossRates()) add("--loss", to_string(plan_.loss(setting)));
    if (plan_.first.ticks) add("--ticks", std::to_string(*plan_.first.ticks));
    for (const std::string& text : without_replaced(plan_.overrides(setting))) {
      // A stored batch may have both --ticks and --set ticks, which `hamlet run` refuses.
      if (!plan_.first.ticks || !assignments_in(text).contains({"ticks"})) add("--set", text);
    }
    for (const std::string& name : plan_.first.without) add("--without", name);
    for (const lab::Casting& part : folder_.castings())
      add("--cast", part.name + '=' + part.command);
    for (std::string& word : words) word = shell_word(word);
    return join(words, " ");
  }

  std::string replay(std::size_t run, Tick tick, const std::string& who) const {
    const std::string file = folder_.path(folder_.recording_of(run));
    std::string command = replay_command(file, tick, who);
    if (plan_.records) return command;
    // That name is the batch's own, so no file of the user's is replaced.
    return fmt::format("{} {} --overwrite && {}", run_command(run), shell_word("--record=" + file),
                       command);
  }

  RunNaming naming() const {
    const auto self = shared_from_this();
    RunNaming naming{
        .combination =
            [self](std::size_t i) {
              return Combination{self->plan_.label(i), self->plan_.values(i)};
            },
        .setting_of = [self](std::size_t run) { return self->plan_.combination_of(run); },
        .seed_of = [self](std::size_t run) { return self->plan_.seed_of(run); },
        .replay = [self](std::size_t run, Tick tick,
                         const std::string& who) { return self->replay(run, tick, who); }};
    for (const lab::Sweep& sweep : plan_.sweeps) naming.varied.push_back(sweep.key);
    return naming;
  }

  Request request_;
  lab::BatchFolder folder_;
  const lab::BatchPlan& plan_;
  lab::Ledger ledger_;
  std::vector<bool> chosen_;
  Spec spec_;
  analysis::UnreportedZeros zeros_;
  Report report_;
  std::int64_t unreadable_ = 0;
  std::string first_error_;
  std::int64_t on_other_map_ = 0;
};

}  // namespace

Report make_report(const Request& request) {
  for (const std::string& setting : request.settings) {
    if (lower(trim(setting)).starts_with("analysis.")) continue;
    throw InputError("--set: a report takes only keys under 'analysis', not " + quote(setting));
  }
  const bool is_folder = path_exists(request.source + "/.");
  if (is_folder && request.tick) throw InputError("--tick needs one recording, not a batch");
  return is_folder ? std::make_shared<BatchReporter>(request)->report() : report_on_run(request);
}

}  // namespace hamlet::report
