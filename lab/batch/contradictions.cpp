#include "lab/batch/contradictions.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

Assignments rate_of(MessageKind kind, const LossRates& rates) {
  return {{{"loss", std::string(name_of(kind))}, fmt::format("{}", rates[kind])}};
}

Assignments assignments_of(const Sweep& sweep, const std::string& value) {
  const std::vector<MessageKind> kinds = sweep.kinds_of_loss();
  if (kinds.empty()) return assignments_in(sweep.key + '=' + value);
  Assignments assignments;
  for (const MessageKind kind : kinds) assignments.merge(rate_of(kind, sweep.loss(value)));
  return assignments;
}

void claim_loss(const BatchPlan& plan, SettingClaims& claims) {
  const LossRates& rates = plan.first.loss;
  // One rate for all kinds is a fair base for a sweep of one kind.
  const bool is_one_rate = std::ranges::min(rates.by_kind) == std::ranges::max(rates.by_kind);
  const auto sweeps_all = [](const Sweep& sweep) { return sweep.kinds_of_loss().size() > 1; };
  if (is_one_rate && std::ranges::none_of(plan.sweeps, sweeps_all)) return;
  for (const MessageKind kind : kMessageKinds) {
    if (rates[kind] != 0) claims.add("--loss", rate_of(kind, rates));
  }
}

/// Why every run would ignore that key. Empty if they would not.
std::string why_ignored(const std::vector<std::string>& key, const RunPlan& run) {
  if (key[0] == "analysis") return "it changes no run, so give it to 'hamlet report --set'";
  if (key[0] != "cast" || key.size() < 3) return "";
  if (is_listed(run.without, key[1])) return "--without leaves that character out";
  const bool replaces_mind = key[2] == "mind" && find_named(run.castings, key[1]) != nullptr;
  return replaces_mind ? "--cast replaces that mind" : "";
}

}  // namespace

void claim_sweep(const Sweep& sweep, SettingClaims& claims) {
  std::map<Assignments, std::string> meanings;
  for (const std::string& value : sweep.values) {
    const auto [meaning, is_new] = meanings.try_emplace(assignments_of(sweep, value), value);
    if (!is_new) {
      throw InputError(fmt::format("--vary {}: {} and {} mean the same", printable(sweep.key),
                                   quote(meaning->second), quote(value)));
    }
    claims.add("--vary " + sweep.key, meaning->first);
  }
}

void check_labels(const BatchPlan& plan) {
  SettingClaims claims;
  if (const auto& ticks = plan.first.ticks) {
    claims.add("--ticks", assignments_in(fmt::format("ticks={}", *ticks)));
  }
  claim_loss(plan, claims);
  for (const Sweep& sweep : plan.sweeps) {
    claim_sweep(sweep, claims);
    for (const std::string& value : sweep.values) {
      for (const auto& [key, meaning] : assignments_of(sweep, value)) {
        const std::string why = why_ignored(key, plan.first);
        if (!why.empty()) throw InputError(fmt::format("--vary {}: {}", printable(sweep.key), why));
      }
    }
  }
}

}  // namespace hamlet::lab
