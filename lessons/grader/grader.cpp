#include "hamlet/lessons/grader/grader.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "hamlet/lab/run/json.h"
#include "hamlet/lessons/grader/judge.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

constexpr std::string_view kNotJudged = "Not judged: the program must play to the end.";

void fail(CheckMark& mark, const std::string& feedback) {
  if (mark.passed) mark.feedback = feedback;
  mark.passed = false;
}

std::string account_of(const Trial& trial, const Verdict& verdict, const std::string& hint) {
  return fmt::format(
      "On seed {}:\n"
      "      expected: {}\n"
      "      happened: {}\n"
      "      hint:     {}\n"
      "      watch:    hamlet replay {} --watch --tick {}",
      trial.seed, verdict.expected, verdict.happened, printable(hint),
      printable(shell_word(trial.recording.string())), verdict.tick);
}

void remark_on(Grade& grade, const std::string& remark) {
  if (grade.remark.empty()) grade.remark = remark;
}

void fail_to_run(Grade& grade, const std::string& why) {
  fail(grade.marks[0], why);
  for (CheckMark& mark : grade.marks) fail(mark, std::string(kNotJudged));
}

std::string printed_by(const Trial& trial) {
  std::string text;
  for (const Player& player : trial.players) {
    const std::string tail = log_tail(player.log);
    if (!tail.empty()) text += fmt::format("\n      {} printed last:{}", player.seat, tail);
  }
  return text;
}

/// The first command of a student's that the world refused, which is often the whole cause.
std::string refusal_in(const Chronicle& chronicle) {
  for (const Moment& moment : chronicle.moments()) {
    if (moment.kind != event_kind::kFailed || chronicle.world().find_member(moment.by) != nullptr) {
      continue;
    }
    return fmt::format("\n      refused:  {} (at {:g} s)", printable(moment.text),
                       seconds_of(moment.tick));
  }
  return {};
}

/// Adds one seed's share to each mark. False if further seeds would only wait as this one did.
bool grade_seed(const Lesson& lesson, const lab::Production& production, const Trial& trial,
                Grade& grade) {
  Chronicle chronicle(production.spec);
  const TrialResult result = hold_trial(production, trial, {&chronicle});
  if (!result.fault.empty()) {
    const Verdict verdict{0, result.tick, "an answer to every tick", printable(result.fault)};
    remark_on(grade, verdict.happened);
    fail_to_run(grade, account_of(trial, verdict, result.hint) + printed_by(trial));
    return !result.timed_out;
  }
  std::vector<Verdict> verdicts;
  std::string broken_rule;
  for (const Check& check : lesson.checks) {
    verdicts.push_back(judge(check, chronicle));
    if (check.points == 0 && verdicts.back().share < 1) broken_rule = check.name;
  }
  if (!broken_rule.empty()) remark_on(grade, fmt::format("broke the rule '{}'", broken_rule));
  std::string clues = refusal_in(chronicle) + printed_by(trial);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    CheckMark& mark = grade.marks[i + 1];
    if (verdicts[i].share < 1 && mark.passed) {
      remark_on(grade, fmt::format("failed '{}'", mark.name));
      fail(mark, account_of(trial, verdicts[i], lesson.checks[i].hint) + std::exchange(clues, {}));
    }
    if (broken_rule.empty()) {
      mark.score += mark.points * verdicts[i].share / static_cast<double>(grade.seeds.size());
    } else if (mark.points > 0) {
      fail(mark, fmt::format("No points on seed {}, for the rule '{}'.", trial.seed, broken_rule));
    }
  }
  return true;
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

Grade grade(const Lesson& lesson, const std::function<Arguments()>& prepare,
            const GradingOptions& options) {
  const lab::Production production = lab::load_production(WorldSource::open(lesson.folder));
  Grade result{lesson.name, options.seeds, {CheckMark{"plays to the end"}}};
  for (const Check& check : lesson.checks) result.marks.push_back({check.name, 0, check.points});
  Arguments command;
  try {
    command = prepare();
  } catch (const InputError& error) {
    const std::string_view words = error.what();
    result.remark = words.substr(0, words.find_first_of(";\n"));
    fail_to_run(result, error.what());
    return result;
  }
  for (const std::uint64_t seed : options.seeds) {
    const std::string stem = options.folder / fmt::format("{}-seed{}", lesson.name, seed);
    Trial trial{seed, lesson.loss, {}, stem + ".hamlet", options.patience};
    for (const std::string& seat : lesson.seats) {
      trial.players.push_back({seat, command, fmt::format("{}-{}.log", stem, seat)});
    }
    if (!grade_seed(lesson, production, trial, result)) break;
  }
  // Rounded down, a miss never shows as full marks.
  for (CheckMark& mark : result.marks) {
    mark.score = mark.passed ? mark.points : std::floor(mark.score * 100 + 1e-6) / 100;
  }
  return result;
}

std::string feedback_text(const Grade& grade) {
  std::string text = fmt::format("{}, on seeds {}\n", grade.lesson, fmt::join(grade.seeds, ","));
  for (const CheckMark& mark : grade.marks) {
    if (mark.feedback == kNotJudged) continue;
    text += fmt::format("{}  {}{}\n", mark.passed ? "PASS" : "FAIL", printable(mark.name),
                        mark.points > 0 ? fmt::format(": {:g}/{:g}", mark.score, mark.points) : "");
    if (!mark.passed) text += "      " + mark.feedback + '\n';
  }
  return text + fmt::format("{}: {:g} of {:g} points\n", grade.passed() ? "Passed" : "Not yet",
                            grade.score(), grade.points());
}

std::string junit_xml(const Grade& grade) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = grade.lesson.c_str();
  suite.append_attribute("tests") = grade.marks.size();
  suite.append_attribute("failures") = std::ranges::count(grade.marks, false, &CheckMark::passed);
  for (const CheckMark& mark : grade.marks) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = grade.lesson.c_str();
    test.append_attribute("name") = printable(mark.name).c_str();
    if (mark.passed) continue;
    pugi::xml_node failure = test.append_child("failure");
    failure.append_attribute("message") =
        (mark.points > 0 ? fmt::format("{:g} of {:g} points", mark.score, mark.points)
                         : std::string("a rule was broken"))
            .c_str();
    failure.text() = mark.feedback.c_str();
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

std::string gradescope_json(const Grade& grade) {
  lab::Json tests = lab::Json::array();
  for (const CheckMark& mark : grade.marks) {
    tests.push_back({{"name", mark.name},
                     {"score", mark.score},
                     {"max_score", mark.points},
                     {"status", mark.passed ? "passed" : "failed"},
                     {"output", mark.feedback}});
  }
  const lab::Json extra{{"lesson", grade.lesson},
                        {"seeds", grade.seeds},
                        {"max_score", grade.points()},
                        {"passed", grade.passed()}};
  return lab::line_of({{"score", grade.score()}, {"tests", tests}, {"extra_data", extra}}) + '\n';
}

}  // namespace hamlet::course
