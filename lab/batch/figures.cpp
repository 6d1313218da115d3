#include "lab/batch/figures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <fmt/core.h>

namespace hamlet::lab {
namespace {

/// What the built-in minds call their groups of levels.
constexpr std::array<std::string_view, 10> kLevelGroups{
    "arousal_with", "attention",  "dominance_with", "feeling",   "goal",
    "model",        "preference", "prospect",       "relevance", "sympathy"};

}  // namespace

std::string_view owner_of(std::string_view figure, const Summary& summary) {
  // An agent's name may hold dots too.
  for (std::size_t dot = figure.rfind('.'); dot != std::string_view::npos && dot != 0;
       dot = figure.rfind('.', dot - 1)) {
    if (summary.agents.contains(std::string(figure.substr(0, dot)))) return figure.substr(0, dot);
  }
  return {};
}

void ReportedFigures::set(const std::string& name, double value, bool is_note) {
  if (figures_.values.size() >= Figures::kMost && !figures_.values.contains(name)) return;
  const auto [figure, is_new] = figures_.values.try_emplace(name, 0);
  if (!is_note || value < figure->second) {
    figures_.totals.erase(name);
  } else if (is_new) {
    figures_.totals.insert(name);
  }
  figure->second = value;
}

void ReportedFigures::take(const Frame& frame) {
  seat_names_.update(frame);
  for (const auto& [agent, report] : frame.reports) {
    const std::string& who = seat_names_.name(agent);
    for (const auto& [group, name, value] : report.levels) {
      using namespace level_group;
      if (group == kEmotion || group == kMood || group == kPersonality) continue;
      set(fmt::format("{}.{}.{}", who, group, name), value, /*is_note=*/false);
    }
    for (const Attribute& note : report.notes) {
      if (note.name.starts_with("flare.")) continue;
      const auto keep = [&]<class Held>(const Held& held) {
        if constexpr (std::is_arithmetic_v<Held>) {
          set(who + '.' + note.name, static_cast<double>(held), /*is_note=*/true);
        }
      };
      std::visit(keep, note.value);
    }
  }
}

std::set<std::string> totals_by_name(const std::map<std::string, double>& values,
                                     const Summary& summary) {
  std::set<std::string> totals;
  for (const auto& [name, value] : values) {
    const std::string_view owner = owner_of(name, summary);
    if (owner.empty() || value < 0) continue;
    const std::string_view rest = std::string_view(name).substr(owner.size() + 1);
    // A level's name always has a dot, and its value is seldom whole.
    const std::size_t dot = rest.find('.');
    if (dot == std::string_view::npos ||
        (value == std::floor(value) &&
         std::ranges::count(kLevelGroups, rest.substr(0, dot)) == 0)) {
      totals.insert(name);
    }
  }
  return totals;
}

void RunningTotals::add(const Figures& figures) {
  for (const auto& [name, value] : figures.values) {
    if (is_total_.size() >= Figures::kMost && !is_total_.contains(name)) continue;
    bool& is_total = is_total_.try_emplace(name, true).first->second;
    is_total = is_total && figures.totals.contains(name);
  }
}

void RunningTotals::fill_in(Figures& figures, const Summary& summary) const {
  // At the limit, a figure may have been reported and not kept.
  if (figures.values.size() >= Figures::kMost) return;
  for (const auto& [name, is_total] : is_total_) {
    if (is_total && !owner_of(name, summary).empty()) figures.values.try_emplace(name, 0);
  }
}

}  // namespace hamlet::lab
