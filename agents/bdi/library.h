#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "agents/bdi/plan.h"

namespace hamlet::bdi {

inline constexpr std::size_t kMostPlans = 100'000;

/// The plans that may answer one kind of event, in the order in which they are tried.
struct PlanGroup {
  void add(const Plan& plan, bool first = false);
  void remove(const Plan& plan);

  std::vector<const Plan*> plans;
  std::vector<const Plan*> interpretations;
  bool has_utilities = false;
  bool has_labels = false;
  std::size_t named = 0;  ///< How many of them name the event, and have no variable for it.
};

/// An agent's plans.
class PlanLibrary {
 public:
  /// What any of its plans has used. The rest costs an agent nothing.
  struct Features {
    bool goal_states = false;
    bool subplans = false;
    bool sleep = false;  ///< `+jag_sleeping` or `+jag_awaking`.
  };
  using Plans = std::list<std::unique_ptr<Plan>>;

  /// Gives it a label if it has none, and these annotations. Throws LimitError.
  void add(std::unique_ptr<Plan> made, std::span<const Term> annotations, bool first = false);
  /// The same, but a plan that it has already only gains the source. Throws Failure if the label
  /// is another plan's.
  void learn(std::unique_ptr<Plan> plan, const Term& source, bool first);
  /// The plan goes once it has no source left.
  void remove(const Plan& plan, const Term& source);
  /// Keeps a plan that answers no event, until it is found unused.
  const Plan& keep(std::unique_ptr<Plan> plan);

  const Plans& plans() const { return plans_; }
  const PlanGroup& plans_for(Trigger trigger, const Term& literal) const {
    const Groups& groups = groups_[static_cast<std::size_t>(trigger)];
    const auto found = groups.named.find(literal.key());
    return found == groups.named.end() ? groups.any : found->second;
  }
  /// These two give null if there is none. Annotations do not count.
  const Plan* labelled(const Term& label) const;
  const Plan* equal_to(const Plan& plan) const;
  const Features& features() const { return features_; }
  /// Grows with every plan that is added.
  std::uint64_t version() const { return last_serial_; }

  /// Whether enough plans have been removed or kept to be worth a search for those still running.
  bool wants_sweep() const { return unlisted_.size() > sweep_at_; }
  /// Frees those that are not in use. `effort` is how many frames the search went through.
  void sweep(const std::unordered_set<const Plan*>& in_use, std::size_t effort);

 private:
  struct Groups {
    std::unordered_map<std::uint64_t, PlanGroup> named;
    PlanGroup any;  ///< Those whose head is a variable.
  };
  using Index = std::unordered_map<std::string, std::list<const Plan*>>;
  struct Entry {
    Plans::iterator place;
    std::list<const Plan*>::iterator by_label;
    std::list<const Plan*>::iterator by_text;
  };

  static constexpr std::size_t kLeastToSweep = 64;

  void name(Plan& plan, std::span<const Term> annotations);
  Plan& own(const Plan& plan) { return **entries_.at(&plan).place; }

  Plans plans_;
  std::unordered_map<const Plan*, Entry> entries_;
  Index by_label_;
  Index by_text_;
  std::array<Groups, kTriggerSigns.size()> groups_;
  Features features_;
  std::vector<std::unique_ptr<Plan>> unlisted_;
  std::size_t sweep_at_ = kLeastToSweep;
  std::uint64_t last_serial_ = 0;
  std::uint64_t last_label_ = 0;
};

}  // namespace hamlet::bdi
