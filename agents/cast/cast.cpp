#include "agents/cast/cast.h"

#include <array>

#include "agents/asl/script.h"
#include "agents/cast/faculties.h"
#include "agents/cast/model_mind.h"
#include "agents/cast/town/cues.h"
#include "agents/cast/town/minds.h"
#include "agents/cast/town/reading.h"
#include "engine/loader/directions.h"
#include "hamlet/agents/cast/townsperson.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

struct Mind {
  std::string_view name;
  void (*read)(const Section&, const WorldSpec&, const Rules&, Role&);
  std::unique_ptr<Bot> (*make)(const Part&);
};

std::unique_ptr<Bot> make_person(const Part& part) { return std::make_unique<Townsperson>(part); }

constexpr std::array kMinds{Mind{"fsm", read_person, make_person},
                            Mind{"creature", read_creature, make_creature},
                            // Cast::make_bot gives this person its model.
                            Mind{"model", read_person, make_person}};

/// Scripted minds, and guests, make of a cue what they will.
void check_cues(const Section& root, const Rules& rules) {
  for (const Section& direction : root.sections("director")) {
    for (const Section& step : one_or_many(direction, "do")) {
      if (!step.has("cue") || !step.has("agent")) continue;
      const Cue cue = read_cue(step);
      const Role* character = rules.find_character(cue.agent);
      if (character == nullptr || character->scripted) continue;
      try {
        understand(cue.name, cue.attributes, rules);
      } catch (const InputError& error) {
        for (const std::string_view fault : split_lines(error.what())) step.fault("", fault);
      }
    }
  }
}

Faculty read_no_faculty(const Section& /*root*/, const WorldSpec& /*world*/) {
  return [](const Section& /*member*/, asl::Script script) -> BotMaker {
    return [program = std::move(script)] { return asl::make_bot(program); };
  };
}

struct KnownFaculty {
  std::string_view name;
  Faculty (*read)(const Section&, const WorldSpec&);
};

constexpr std::array kFaculties{
    KnownFaculty{"none", read_no_faculty}, KnownFaculty{"attention", read_attention_faculty},
    KnownFaculty{"coping", read_coping_faculty}, KnownFaculty{"simplex", read_simplex_faculty}};

Role read_scripted(const Section& section, const Faculty& faculty,
                   const appraisal::Settings& appraisal, WorldSource& source) {
  Role character{.name = section.name()};
  try {
    asl::Script script = asl::read_script(section.text("mind"), section, source);
    script.appraisal = appraisal;
    character.scripted = faculty(section, std::move(script));
    character.scripted();
  } catch (const InputError& error) {
    section.fault("mind", error.what());
  }
  return character;
}

Role stranger_in(const Rules& rules) {
  Role role{.goals = rules.goals,
            .manners = rules.manners,
            .phrases = rules.phrases,
            .haunts = rules.places};
  for (const ActionRule& action : rules.actions) role.actions.push_back(&action);
  for (const ProposalRule& proposal : rules.proposals) role.proposals.push_back(&proposal);
  return role;
}

const Role& role_named(const Rules& rules, const std::string& name) {
  if (const Role* role = rules.find_character(name)) return *role;
  throw InputError("nobody in the cast is called " + quote(name) +
                   did_you_mean(name, names_of(rules.characters)));
}

}  // namespace

Cast::Cast(const Section& root, const WorldSpec& world, WorldSource& source) {
  const auto rules = std::make_shared<Rules>();
  read_rules(root, world, *rules);
  const appraisal::Settings appraisal = asl::read_appraisal_settings(root.section("actaffact"));
  std::array<Faculty, kFaculties.size()> faculties;
  const auto personas = std::make_shared<Personas>();
  for (const Section& section : root.sections("cast")) {
    if (asl::names_a_script(section.text("mind", ""))) {
      const std::size_t kind = section.choice("faculty", names_of(kFaculties), 0);
      if (!faculties[kind]) faculties[kind] = kFaculties[kind].read(root, world);
      rules->characters.push_back(read_scripted(section, faculties[kind], appraisal, source));
      continue;
    }
    Role character = read_character(section, world, *rules);
    character.mind = section.choice("mind", names_of(kMinds));
    kMinds[character.mind].read(section, world, *rules, character);
    // Any person may have one, so that `--set` can change the mind either way.
    if (const Mind& mind = kMinds[character.mind]; mind.read == read_person) {
      Persona persona = read_persona(section);
      if (mind.name == "model") personas->by_name[character.name] = std::move(persona);
    }
    rules->characters.push_back(std::move(character));
  }
  rules->stranger = stranger_in(*rules);
  rules->index_characters();
  check_cues(root, *rules);
  list_own_lines(root, *rules);
  doubt_idle_characters(root, world, *rules, source);
  rules_ = rules;
  personas_ = personas;
}

std::unique_ptr<Bot> Cast::make_bot(const std::string& name, const ModelOptions* model) const {
  const Role& role = role_named(*rules_, name);
  if (asks_a_model(name)) {
    // The minds may be in separate processes, so each gets a share of the run's caps.
    ModelOptions options = model != nullptr ? *model : ModelOptions::from_environment();
    options.most_calls /= std::ssize(personas_->by_name);
    options.most_tokens /= std::ssize(personas_->by_name);
    return make_model_mind({rules_, &role}, personas_->by_name.at(role.name), std::move(options));
  }
  return role.scripted ? role.scripted() : kMinds[role.mind].make({rules_, &role});
}

bool Cast::asks_a_model(const std::string& name) const {
  const Role* role = personas_->by_name.empty() ? nullptr : rules_->find_character(name);
  return role != nullptr && personas_->by_name.contains(role->name);
}

std::optional<Tick> Cast::answer_time(const std::string& name) const {
  const Role& role = role_named(*rules_, name);
  if (role.scripted) return std::nullopt;
  return role.manners.answer_within.least + role.manners.typing.least;
}

Part Cast::part(const std::string& name) const {
  const Role& role = name.empty() ? rules_->stranger : role_named(*rules_, name);
  if (role.scripted) {
    throw InputError(quote(name) + " is an AgentSpeak program, with no personality or actions to " +
                     "take; leave the role out");
  }
  return {rules_, &role};
}

}  // namespace hamlet::cast
