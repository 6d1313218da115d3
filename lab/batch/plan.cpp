#include "lab/batch/plan.h"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

constexpr std::string_view kLoss = "loss";

std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  for (const char c : text) {
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
    if (c == ',' && depth == 0 && !quoted) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  if (depth != 0 || quoted) throw InputError("a bracket or a quote is left open in " + quote(text));
  for (std::string& value : values) value = std::string(trim(value));
  return values;
}

/// The KIND of `loss.KIND`, as written.
std::optional<std::string_view> kind_in(std::string_view key) {
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos || !equals_any_case(trim(key.substr(0, dot)), kLoss)) {
    return std::nullopt;
  }
  return trim(key.substr(dot + 1));
}

/// The number of combinations when that sweep is added to `count` of them.
std::size_t with_sweep(const BatchPlan& plan, std::size_t count, const Sweep& sweep) {
  return plan.one_at_a_time ? count + sweep.values.size() - 1 : count * sweep.values.size();
}

}  // namespace

std::vector<MessageKind> Sweep::kinds_of_loss() const {
  std::vector<MessageKind> kinds;
  for (const MessageKind kind : kMessageKinds) {
    if (equals_any_case(key, kLoss) || equals_any_case(kind_in(key).value_or(""), name_of(kind))) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

LossRates Sweep::loss(const std::string& value) const {
  const auto kind = kind_in(key);
  return parse_loss(kind ? fmt::format("{}={}", *kind, value) : value);
}

Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty()) {
    throw InputError("expected KEY=A,B, got " + quote(text));
  }
  Sweep sweep{std::string(trim(text.substr(0, equals))), split_values(text.substr(equals + 1))};
  if (equals_any_case(sweep.key, "seed")) throw InputError("--seed and --runs choose the seeds");
  std::set<std::string> seen;
  for (const std::string& value : sweep.values) {
    if (value.empty()) throw InputError("a value is empty in " + quote(text));
    if (!seen.insert(value).second) throw InputError(quote(value) + " is given twice");
    if (equals_any_case(sweep.key, kLoss) || kind_in(sweep.key)) sweep.loss(value);
  }
  return sweep;
}

void BatchPlan::check() const {
  std::set<std::string> keys;
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) {
    if (!keys.insert(lower(sweep.key)).second) {
      throw InputError("--vary: " + quote(sweep.key) + " is varied twice");
    }
    count = with_sweep(*this, count, sweep);
    if (sweep.values.empty() || count > kMostCombinations) {
      throw InputError(fmt::format("--vary: a batch has 1 to {} combinations", kMostCombinations));
    }
  }
  if (one_at_a_time && sweeps.empty()) throw InputError("--one-at-a-time needs --vary");
  if (seeds == 0 || seeds > kMostRuns / count) {
    throw InputError(fmt::format("--runs: a batch has 1 to {} runs in all", kMostRuns));
  }
  if (std::ranges::any_of(first.castings, &Casting::is_remote)) {
    throw InputError("--cast: a batch starts every program itself, so no seat can be remote");
  }
}

std::size_t BatchPlan::combinations() const {
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) count = with_sweep(*this, count, sweep);
  return count;
}

std::vector<std::string> BatchPlan::values(std::size_t combination) const {
  std::vector<std::string> chosen(sweeps.size());
  if (one_at_a_time) {
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
      const std::size_t others = sweeps[i].values.size() - 1;
      chosen[i] = sweeps[i].values[combination <= others ? combination : 0];
      combination = combination <= others ? 0 : combination - others;
    }
    return chosen;
  }
  for (std::size_t i = sweeps.size(); i-- > 0;) {
    chosen[i] = sweeps[i].values[combination % sweeps[i].values.size()];
    combination /= sweeps[i].values.size();
  }
  return chosen;
}

std::string BatchPlan::label(std::size_t combination) const {
  std::vector<std::string> pieces = values(combination);
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    const bool differs = pieces[i] != sweeps[i].values[0];
    pieces[i].insert(0, sweeps[i].key + '=');
    if (one_at_a_time && differs) return pieces[i];
  }
  return one_at_a_time ? "baseline" : join(pieces, " ");
}

std::vector<std::string> BatchPlan::overrides(std::size_t combination) const {
  std::vector<std::string> all = settings;
  const std::vector<std::string> chosen = values(combination);
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    if (sweeps[i].kinds_of_loss().empty()) all.push_back(sweeps[i].key + '=' + chosen[i]);
  }
  return all;
}

LossRates BatchPlan::loss(std::size_t combination) const {
  LossRates rates = first.loss;
  const std::vector<std::string> chosen = values(combination);
  // A stored batch may vary both `loss` and `loss.KIND`, and the latter wins.
  for (const std::size_t breadth : {kMessageKinds.size(), std::size_t{1}}) {
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
      const std::vector<MessageKind> kinds = sweeps[i].kinds_of_loss();
      if (kinds.size() != breadth) continue;
      for (const MessageKind kind : kinds) rates[kind] = sweeps[i].loss(chosen[i])[kind];
    }
  }
  return rates;
}

std::string BatchPlan::name_of_run(std::size_t run) const {
  if (sweeps.empty()) return fmt::format("seed{}", seed_of(run));
  return fmt::format("setting{}-seed{}", combination_of(run) + 1, seed_of(run));
}

std::optional<std::size_t> BatchPlan::run_named(std::string_view name) const {
  const auto number_after = [&](std::string_view word, std::uint64_t number) {
    if (const std::size_t at = name.find(word); at != std::string_view::npos) {
      const std::string_view rest = name.substr(at + word.size());
      std::from_chars(rest.data(), rest.data() + rest.size(), number);
    }
    return number;
  };
  const std::size_t run =
      ((number_after("setting", 1) - 1) * seeds) + (number_after("seed", 0) - first.seed);
  return run < runs() && name_of_run(run) == name ? std::optional(run) : std::nullopt;
}

}  // namespace hamlet::lab
