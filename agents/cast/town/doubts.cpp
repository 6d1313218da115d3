#include <algorithm>
#include <set>
#include <string>

#include <fmt/core.h>

#include "agents/cast/town/reading.h"
#include "engine/loader/directions.h"

namespace hamlet::cast {
namespace {

/// What a world's files make possible, worked out once for the whole cast.
class Prospects {
 public:
  Prospects(const Section& root, const WorldSpec& world, const Rules& rules)
      : rules_(rules), any_item_(!world.scripts.empty()), learnable_(rules.facts.size()) {
    for (const Item& item : world.items) items_.insert(lower(item.kind));
    for (const Section& direction : root.sections("director")) {
      for (const Section& step : one_or_many(direction, "do")) note_step(step);
    }
    for (const CastMember& member : world.cast) {
      genders_.insert(gender_of(member.entrance));
      const Role* role = rules.find_character(member.name);
      if (role != nullptr) note_character(*role);
      has_other_minds_ = has_other_minds_ || !equals_any_case(member.mind, "fsm");
    }
    if (root.raw("guests") != nullptr) {
      has_other_minds_ = true;
      genders_.insert(gender_of(world.guests));
    }
    for (std::size_t i = 0; i < rules.facts.size(); ++i) {
      const PlotFact& fact = rules.facts[i];
      if (!fact.found_at.empty() || (!fact.found_on.empty() && exists(fact.found_on))) {
        learnable_[i] = true;
      }
    }
    for (const ActionRule& action : rules.actions) note_revealed(action.terms);
    for (const ProposalRule& proposal : rules.proposals) note_revealed(proposal.terms);
    for (const Meaning& meaning : rules.meanings) {
      if (meaning.fact) learnable_[*meaning.fact] = true;
    }
  }

  /// Whether guests, or minds of another kind, may come up to a person.
  bool has_other_minds() const { return has_other_minds_; }

  bool meets_someone(const Role& role, const CastMember& member) const {
    const std::string own = gender_of(member.entrance);
    const auto is_shown = [&](const std::string& gender) {
      return genders_.count(lower(gender)) > (lower(gender) == own ? 1U : 0U);
    };
    const auto is_own = [&](const std::string& gender) { return lower(gender) == own; };
    const auto stirs = [](const Reaction& line) {
      return (line.when & (fact::kAttractive | fact::kFond | fact::kAverse)) == 0 &&
             (line.provokes || line.eec.appealingness > 0);
    };
    return sought_.contains(lower(role.name)) || std::ranges::any_of(role.attracted_to, is_shown) ||
           wanted_.count(own) > (std::ranges::any_of(role.attracted_to, is_own) ? 1U : 0U) ||
           std::ranges::any_of(rules_.events[event::kPlayerAppeared].reactions, stirs);
  }

  /// Why the character can never meet the terms, or nothing.
  std::string obstacle(const Role& role, const Terms& terms) const {
    for (const std::size_t fact : terms.knows) {
      if (!learnable_[fact] && std::ranges::count(role.knows, fact) == 0) {
        return "nothing can tell them the fact " + quote(rules_.facts[fact].name);
      }
    }
    for (const std::size_t fact : terms.unless_knows) {
      if (std::ranges::count(terms.knows, fact) > 0) {
        return "it needs them to know " + quote(rules_.facts[fact].name) + ", and not to know it";
      }
      if (std::ranges::count(role.knows, fact) > 0) {
        return "they know " + quote(rules_.facts[fact].name) + " from the start";
      }
    }
    if (terms.whom.size() == 1 && is_listed(terms.whom, role.name) && is_only_doer(role, terms)) {
      return "`whom` names only themselves";
    }
    for (const std::string& kind : {terms.has, terms.gives}) {
      if (kind.empty()) continue;
      if (!exists(kind)) return "this world has no " + quote(kind);
      if (!any_item_ && !has_other_minds_ && !collected_.contains(lower(kind))) {
        return "nobody `collects` the " + quote(kind);
      }
    }
    return {};
  }

  std::string obstacle(const Role& role, const ActionRule& action) const {
    if (action.to == Recipient::kAttractive && role.attracted_to.empty()) {
      return "they are `attracted_to` nobody";
    }
    const bool has_kin = std::ranges::any_of(role.relations, &Relation::kin);
    if (action.to == Recipient::kKin && !has_kin) return "they have no `kin`";
    if (action.mutual &&
        std::ranges::count(rules_.proposals, &action, &ProposalRule::action) == 0) {
      return "it is mutual, and no proposal leads to it";
    }
    return obstacle(role, action.terms);
  }

 private:
  static std::string gender_of(const Entrance& entrance) {
    return lower(text_attribute(entrance.shown, "gender"));
  }

  bool is_only_doer(const Role& role, const Terms& terms) const {
    const auto has_them = [&](const auto* row) { return &row->terms == &terms; };
    return std::ranges::none_of(rules_.characters, [&](const Role& other) {
      return &other != &role && (std::ranges::any_of(other.actions, has_them) ||
                                 std::ranges::any_of(other.proposals, has_them));
    });
  }

  bool exists(const std::string& kind) const { return any_item_ || items_.contains(lower(kind)); }

  void note_step(const Section& step) {
    const auto text_of = [&](std::string_view key) {
      const Setting* setting = step.raw(key);
      const auto* text = setting != nullptr ? std::get_if<std::string>(&setting->value) : nullptr;
      return text != nullptr ? lower(*text) : std::string();
    };
    if (step.has("spawn")) items_.insert(text_of("spawn"));
    if (!step.has("cue")) return;
    for (const char* key : {"agent", "with", "towards", "cause"}) sought_.insert(text_of(key));
  }

  void note_character(const Role& role) {
    for (const Relation& relation : role.relations) {
      sought_.insert(lower(role.name));
      sought_.insert(lower(relation.name));
    }
    for (const std::string& gender : role.attracted_to) wanted_.insert(lower(gender));
    for (const std::string& kind : role.collects) collected_.insert(lower(kind));
    for (const std::size_t fact : role.knows) {
      if (!rules_.facts[fact].words_of(role.name).empty()) learnable_[fact] = true;
    }
  }

  void note_revealed(const Terms& terms) {
    for (const std::size_t fact : terms.reveals) learnable_[fact] = true;
  }

  const Rules& rules_;
  bool any_item_;  ///< A script may make any.
  bool has_other_minds_ = false;
  std::vector<bool> learnable_;
  // In lower case.
  std::set<std::string> items_, collected_;
  std::set<std::string> sought_;  ///< Those with a tie or a cue.
  std::multiset<std::string> genders_, wanted_;
};

}  // namespace

void doubt_idle_characters(const Section& root, const WorldSpec& world, const Rules& rules,
                           WorldSource& source) {
  const Prospects prospects(root, world, rules);
  for (const Section& section : root.sections("cast")) {
    const Role* role = rules.find_character(section.name());
    const CastMember* member = world.find_member(section.name());
    if (role == nullptr || member == nullptr || !equals_any_case(member->mind, "fsm")) continue;
    const auto doubt_row = [&](std::string_view key, const std::string& deed,
                               const std::string& why) {
      if (why.empty()) return;
      section.doubt(section.origin(key), fmt::format("{} can never {}: {}", role->name, deed, why));
    };
    for (const ActionRule* action : role->actions) {
      doubt_row("actions", "do " + action->name, prospects.obstacle(*role, *action));
    }
    for (const ProposalRule* proposal : role->proposals) {
      doubt_row("proposals", "propose " + proposal->name,
                prospects.obstacle(*role, proposal->terms));
    }
    // One with nothing to do is meant as a bystander.
    if (role->actions.empty() && role->proposals.empty()) continue;
    if (prospects.meets_someone(*role, *member)) continue;
    const std::string why =
        "they seek nobody, and nobody seeks them. Give them `feelings`, `kin` or `attracted_to`";
    if (prospects.has_other_minds()) {
      source.warn(section.origin() + ": " + role->name +
                  " can never act until a guest or another kind of mind comes up: " + why);
    } else {
      doubt_row("", "act", why);
    }
  }
}

}  // namespace hamlet::cast
