#include "agents/bdi/library.h"

#include <algorithm>

#include <fmt/core.h>

namespace hamlet::bdi {
namespace {

constexpr std::string_view kGeneratedLabel = "p__";

std::string label_key(const Term& label) { return to_string(label.with_annotations({})); }

std::string text_key(const Plan& plan) {
  PlanParts parts = PlanParts::of(plan.code);
  parts.label = Term::atom(PlanParts::kNoLabel);
  return to_source(parts.term());
}

void relabel(Plan& plan, Term label) {
  PlanParts parts = PlanParts::of(plan.code);
  parts.label = std::move(label);
  plan.code = parts.term();
}

}  // namespace

void PlanGroup::add(const Plan& plan, bool first) {
  std::vector<const Plan*>& list = plan.interprets ? interpretations : plans;
  list.insert(first ? list.begin() : list.end(), &plan);
  has_utilities |= static_cast<bool>(plan.utility);
  has_labels |= plan.label && !plan.interprets;
  if (plan.head.is_literal()) ++named;
}

void PlanGroup::remove(const Plan& plan) {
  std::erase(plan.interprets ? interpretations : plans, &plan);
  if (plan.head.is_literal()) --named;
}

void PlanLibrary::name(Plan& plan, std::span<const Term> annotations) {
  plan.serial = ++last_serial_;
  const Term written = plan.code[0];
  Term label = written;
  const bool is_generated = written.text().starts_with(kGeneratedLabel);
  if (!plan.label || written.text() == PlanParts::kUnnamed || (is_generated && labelled(written))) {
    do {
      label = Term::atom(fmt::format("{}{}", kGeneratedLabel, ++last_label_));
    } while (labelled(label) != nullptr);
    label = label.with_annotations(written.annotations());
  }
  // The hooks are not told of a generated label.
  if (is_generated && !plan.utility && !plan.timed) plan.label = {};
  relabel(plan, label.annotated(annotations));

  features_.goal_states |= is_goal_state(plan.trigger);
  features_.subplans |= !plan.subplans.empty();
  features_.sleep |= plan.head.is("jag_sleeping", 0) || plan.head.is("jag_awaking", 0);
  for (const auto& subplan : plan.subplans) name(*subplan, annotations);
}

void PlanLibrary::add(std::unique_ptr<Plan> made, std::span<const Term> annotations, bool first) {
  if (plans_.size() >= kMostPlans) exceeded(kMostPlans, "plans");
  name(*made, annotations);
  const auto place = plans_.insert(first ? plans_.begin() : plans_.end(), std::move(made));
  const Plan& plan = **place;
  const auto enter = [&plan](std::list<const Plan*>& list) {
    return list.insert(list.end(), &plan);
  };
  entries_[&plan] = {place, enter(by_label_[label_key(plan.code[0])]),
                     enter(by_text_[text_key(plan)])};

  Groups& groups = groups_[static_cast<std::size_t>(plan.trigger)];
  if (plan.head.is_literal()) {
    groups.named.try_emplace(plan.head.key(), groups.any).first->second.add(plan, first);
    return;
  }
  groups.any.add(plan, first);
  for (auto& [key, group] : groups.named) group.add(plan, first);
}

void PlanLibrary::learn(std::unique_ptr<Plan> plan, const Term& source, bool first) {
  const Term annotation = Term::make("source", {source});
  if (const Plan* known = equal_to(*plan)) {
    return relabel(own(*known), known->code[0].annotated(annotation));
  }
  const Term& label = plan->label;
  if (label && !label.text().starts_with(kGeneratedLabel) && labelled(label) != nullptr) {
    throw Failure(fmt::format("another plan has the label {}", label_key(label)));
  }
  add(std::move(plan), {&annotation, 1}, first);
}

void PlanLibrary::remove(const Plan& plan, const Term& source) {
  std::vector<Term> kept = plan.code[0].annotations().items();
  if (std::erase(kept, Term::make("source", {source})) == 0) return;
  relabel(own(plan), plan.code[0].with_annotations(Term::list(kept)));
  if (plan.code[0].annotation("source")) return;

  Groups& groups = groups_[static_cast<std::size_t>(plan.trigger)];
  if (plan.head.is_literal()) {
    PlanGroup& group = groups.named.at(plan.head.key());
    group.remove(plan);
    if (group.named == 0) groups.named.erase(plan.head.key());
  } else {
    groups.any.remove(plan);
    for (auto& [key, group] : groups.named) group.remove(plan);
  }
  const Entry entry = entries_.extract(&plan).mapped();
  const auto leave = [](Index& index, const std::string& key, auto place) {
    index[key].erase(place);
    if (index[key].empty()) index.erase(key);
  };
  leave(by_label_, label_key(plan.code[0]), entry.by_label);
  leave(by_text_, text_key(plan), entry.by_text);
  keep(std::move(*entry.place));
  plans_.erase(entry.place);
}

const Plan& PlanLibrary::keep(std::unique_ptr<Plan> plan) {
  return *unlisted_.emplace_back(std::move(plan));
}

const Plan* PlanLibrary::labelled(const Term& label) const {
  const auto found = by_label_.find(label_key(label));
  return found == by_label_.end() ? nullptr : found->second.front();
}

const Plan* PlanLibrary::equal_to(const Plan& plan) const {
  const auto found = by_text_.find(text_key(plan));
  return found == by_text_.end() ? nullptr : found->second.front();
}

void PlanLibrary::sweep(const std::unordered_set<const Plan*>& in_use, std::size_t effort) {
  std::erase_if(unlisted_, [&](const auto& plan) { return !in_use.contains(plan.get()); });
  sweep_at_ = unlisted_.size() + std::max(kLeastToSweep, effort);
}

}  // namespace hamlet::bdi
