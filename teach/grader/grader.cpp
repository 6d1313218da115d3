#include "teach/grader/grader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "base/output/files.h"
#include "base/output/shell.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

void fail(CheckMark& mark, Failure failure) {
  if (mark.passed()) mark.failure = std::move(failure);
}

std::string account_of(const Trial& trial, const Verdict& verdict, const std::string& hint) {
  return fmt::format(
      "On seed {}:\n"
      "      expected: {}\n"
      "      happened: {}\n"
      "{}"
      "      watch:    hamlet replay {} --watch --tick {}",
      trial.seed, verdict.expected, verdict.happened,
      hint.empty() ? "" : "      hint:     " + printable(hint) + '\n',
      printable(shell_word(trial.recording().string())), verdict.tick);
}

void remark_on(Grade& grade, const std::string& remark) {
  if (grade.remark.empty()) grade.remark = remark;
}

void fail_to_run(Grade& grade, const Failure& why) {
  const std::string words = "Not judged: the program must play to the end.";
  remark_on(grade, why.cause);
  fail(grade.marks[0], why);
  for (CheckMark& mark : grade.marks) fail(mark, {why.cause, words, words, false});
}

std::string printed_by(const Trial& trial) {
  std::string text;
  for (const Player& player : trial.players) {
    const std::string tail = log_tail(trial.log_of(player));
    if (!tail.empty()) text += fmt::format("\n      {} printed last:{}", player.seat, tail);
  }
  return text;
}

/// For a row of the class's marks, where a seat's name would be taken for a student's.
std::string remark_on_fault(const Trial& trial, const std::vector<Print>& prints,
                            std::string fault) {
  constexpr std::size_t kMostBytes = 200;
  const Player& player = trial.players.at(0);
  if (trial.players.size() == 1 && fault.starts_with(player.seat + "'s program")) {
    fault.replace(0, player.seat.size() + 2, "the");
  }
  // An error's own line says more than the stack or the carets below it.
  std::string best_line;
  bool is_error = false;
  for (const Print& print : prints) {
    const bool has_words =
        std::ranges::any_of(lower(print.text), [](char c) { return c >= 'a' && c <= 'z'; });
    const bool names_error = print.text.find("Error: ") != std::string::npos;
    if (print.seat != player.seat || !has_words || (is_error && !names_error)) continue;
    best_line = trim(print.text);
    is_error = names_error;
  }
  return best_line.empty() ? fault
                           : fault + "; it printed: " + printable(best_line.substr(0, kMostBytes));
}

/// A trial's fault, with "your bot" for that seat, unless it is empty.
std::string with_own_seat_renamed(const std::string& fault, const std::string& seat) {
  if (seat.empty()) return fault;
  const std::string spaced = absl::StrReplaceAll(
      ' ' + fault + ' ',
      {{' ' + seat + "'s program ", " your bot "}, {' ' + seat + ' ', " your bot "}});
  return std::string(trim(spaced));
}

/// The first command of a student's that the world refused, which is often the whole cause.
std::string refusal_in(const Chronicle& chronicle) {
  for (const Moment& moment : chronicle.moments()) {
    if (moment.kind != event_kind::kFailed || chronicle.world().find_member(moment.by) != nullptr) {
      continue;
    }
    return fmt::format("{} (at {:g} s)", printable(moment.text), seconds_of(moment.tick));
  }
  return {};
}

/// Adds one seed's share to each mark. False if further seeds would only wait as this one did.
bool grade_seed(const Lesson& lesson, const lab::LoadedWorld& loaded, const Trial& trial,
                const GradingOptions& options, Grade& grade) {
  Chronicle chronicle(loaded.spec);
  TrialResult result = run_trial(loaded, trial, options.sandbox, {&chronicle});
  const std::size_t run = grade.runs.size();
  grade.runs.push_back({trial.seed, trial.recording(), std::move(result.prints)});
  const std::string own_seat =
      options.addresses_author && lesson.seats.size() == 1 ? lesson.seats[0] : "";
  if (!result.fault.empty()) {
    const std::string fault = printable(result.fault);
    const Verdict verdict{0, result.tick, "an answer to every tick",
                          with_own_seat_renamed(fault, own_seat)};
    const std::string without_seed =
        result.anyone_connected
            ? fmt::format("It stopped, hung or exceeded a limit. To see why, {}.",
                          options.addresses_author ? "press Run" : "run 'hamlet grade' yourself")
            : fmt::format("{}. {}{}", verdict.happened, result.hint, printed_by(trial));
    remark_on(grade, remark_on_fault(trial, grade.runs[run].prints, fault));
    fail_to_run(grade,
                {verdict.happened, account_of(trial, verdict, result.hint) + printed_by(trial),
                 without_seed, true, Miss{run, verdict, result.hint}});
    return !result.timed_out;
  }
  std::vector<Verdict> verdicts;
  std::string broken_rule;
  for (const Check& check : lesson.checks) {
    verdicts.push_back(judge(check, chronicle, own_seat));
    if (check.points == 0 && verdicts.back().share < 1) broken_rule = check.name;
  }
  const std::string breach = fmt::format("broke the rule '{}'", broken_rule);
  if (!broken_rule.empty()) remark_on(grade, breach);
  std::string refusal = refusal_in(chronicle);
  std::string clues = (refusal.empty() ? "" : "\n      refused:  " + refusal) + printed_by(trial);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    CheckMark& mark = grade.marks[i + 1];
    if (verdicts[i].share < 1 && mark.passed()) {
      const std::string& hint = lesson.checks[i].hint;
      const std::string cause =
          fmt::format("{} '{}'", mark.points > 0 ? "failed" : "broke the rule", mark.name);
      remark_on(grade, cause);
      fail(mark, {cause, account_of(trial, verdicts[i], hint) + std::exchange(clues, {}), hint,
                  true, Miss{run, verdicts[i], hint, std::exchange(refusal, {})}});
    }
    if (broken_rule.empty()) {
      mark.score += mark.points * verdicts[i].share / static_cast<double>(grade.seeds.size());
    } else if (mark.points > 0) {
      fail(mark, {breach,
                  fmt::format("No points on seed {}, for the rule '{}'.", trial.seed, broken_rule),
                  fmt::format("No points where it {}.", breach)});
    }
  }
  return true;
}

/// Takes the first name that no earlier run has, by making the first player's log.
fs::path claim_stem(const fs::path& stem, Trial trial) {
  for (int number = 1;; ++number) {
    trial.stem = number == 1 ? stem.string() : fmt::format("{}-{}", stem.string(), number);
    const auto has_log = [&](const Player& player) { return fs::exists(trial.log_of(player)); };
    if (!fs::exists(trial.recording()) && std::ranges::none_of(trial.players, has_log) &&
        create_new_file(trial.log_of(trial.players.at(0)))) {
      return trial.stem;
    }
  }
}

}  // namespace

double Grade::score() const {
  double total = 0;
  for (const CheckMark& mark : marks) total += mark.score;
  return std::round(total * 100) / 100;
}

double Grade::points() const {
  double total = 0;
  for (const CheckMark& mark : marks) total += mark.points;
  return total;
}

bool Grade::passed() const { return std::ranges::all_of(marks, &CheckMark::passed); }

Grade grade(const Lesson& lesson, const Submission& submission, const GradingOptions& options) {
  const lab::LoadedWorld loaded =
      lab::load_world(WorldSource::open(lesson.folder, {"secret_seed=true"}));
  Grade result{lesson.name, options.seeds, {CheckMark{"plays to the end"}}};
  for (const Check& check : lesson.checks) result.marks.push_back({check.name, 0, check.points});
  Trial trial{.loss = lesson.loss, .time_limits = options.time_limits, .remote = options.remote};
  try {
    const sandbox::Program program =
        options.remote ? sandbox::Program() : build(submission, options.sandbox);
    for (const std::string& seat : lesson.seats) trial.players.push_back({seat, program});
  } catch (const InputError& error) {
    const std::string words = error.what();
    fail_to_run(result, {words.substr(0, words.find_first_of(";\n")), words, words});
    return result;
  }
  make_folder(options.folder);
  for (const std::uint64_t seed : options.seeds) {
    trial.seed = seed;
    trial.stem = claim_stem(options.folder / fmt::format("{}-seed{}", lesson.name, seed), trial);
    if (!grade_seed(lesson, loaded, trial, options, result)) break;
  }
  // Rounded down, a miss never shows as full marks.
  for (CheckMark& mark : result.marks) {
    mark.score = mark.passed() ? mark.points : std::floor(mark.score * 100 + 1e-6) / 100;
  }
  return result;
}

}  // namespace hamlet::course
