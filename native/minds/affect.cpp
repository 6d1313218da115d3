#include "agents/affect/values.h"
#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/affect/simplex.h"
#include "native/minds/mind.h"

namespace hamlet::native {
namespace {

template <class Model, class Settings>
std::shared_ptr<Model> model_with(Settings settings, const Json& pairs) {
  for (const Json& pair : pairs) {
    const std::string key = pair.at(0);
    try {
      settings.set(key, pair.at(1).get<std::string>());
    } catch (const InputError& error) {
      throw InputError(key + ": " + error.what());
    }
  }
  return std::make_shared<Model>(std::move(settings));
}

Json pad_json(const affect::Pad& pad) { return {pad.pleasure, pad.arousal, pad.dominance}; }

Json elicited_json(std::span<const affect::Felt> elicited) {
  Json all = Json::object();
  for (const affect::Felt& felt : elicited) all[name_of(felt.emotion)] = felt.intensity;
  return all;
}

affect::Happening happening_from(const Json& fields) {
  affect::Happening happening{.name = fields.at("name"),
                              .likelihood = fields.at("likelihood"),
                              .one_shot = fields.at("one_shot"),
                              .responsibility = fields.at("responsibility"),
                              .unexpectedness = fields.at("unexpectedness"),
                              .publicness = fields.at("publicness")};
  for (const Json& each : fields.at("consequences")) {
    happening.consequences.push_back({each.at(0), each.at(1), each.at(2)});
  }
  if (const Json& agency = fields.at("agency"); !agency.is_null()) {
    happening.agency = eec_from({{"agency", agency}}).agency;
  }
  return happening;
}

void add_simplex(Mind& mind, const std::shared_ptr<affect::Simplex>& model) {
  mind.methods["affect.experience"] = [model](const Json& in) {
    return elicited_json(model->experience(happening_from(in.at(0)), in.at(1).get<std::string>()));
  };
  mind.methods["affect.goals"] = [model](const Json&) {
    Json goals = Json::object();
    for (const auto& goal : model->goals()) goals[goal.name] = {goal.relevance, goal.realization};
    return goals;
  };
  mind.methods["affect.prospects"] = [model](const Json&) { return Json(model->prospects()); };
  mind.methods["affect.relationship"] = [model](const Json& in) {
    return pad_json(model->relationship(in.at(0).get<std::string>()));
  };
}

}  // namespace

std::shared_ptr<affect::AffectModel> new_affect_model(const Json& recipe) {
  const Json& settings = recipe.at("settings");
  if (recipe.at("kind") == "alma") {
    return model_with<affect::Alma>(affect::AlmaSettings(), settings);
  }
  return model_with<affect::Simplex>(affect::SimplexSettings(), settings);
}

std::shared_ptr<affect::AffectModel> copy_of(const affect::AffectModel& model) {
  if (const auto* alma = dynamic_cast<const affect::Alma*>(&model)) {
    return std::make_shared<affect::Alma>(*alma);
  }
  return std::make_shared<affect::Simplex>(dynamic_cast<const affect::Simplex&>(model));
}

affect::Eec eec_from(const Json& fields) {
  affect::Eec eec;
  for (const auto& [key, value] : fields.items()) {
    try {
      eec.set(key, value.get<std::string>());
    } catch (const InputError& error) {
      throw InputError(key + ": " + error.what());
    }
  }
  return eec;
}

void add_affect(Mind& mind, const std::shared_ptr<affect::AffectModel>& model) {
  mind.affect = model;
  const auto simplex = std::dynamic_pointer_cast<affect::Simplex>(model);
  if (simplex) add_simplex(mind, simplex);
  auto& methods = mind.methods;
  methods["affect.kind"] = [simplex](const Json&) { return Json(simplex ? "simplex" : "alma"); };
  methods["affect.appraise"] = [model](const Json& in) {
    return elicited_json(model->appraise(eec_from(in.at(0)), in.at(1).get<std::string>()));
  };
  methods["affect.step"] = procedure([model](const Json& in) {
    constexpr double kMostSteps = 1e6;
    affect::require_between("the number of steps", in.at(0), 0, kMostSteps);
    for (int left = in.at(0); left > 0; --left) model->step();
  });
  methods["affect.step_ms"] = [model](const Json&) { return Json(model->step_ms()); };
  methods["affect.intensity"] = [model](const Json& in) {
    const affect::Emotion emotion = affect::parse_emotion(in.at(0).get<std::string>());
    if (in.at(1).is_null()) return Json(model->intensity(emotion));
    return Json(model->intensity_towards(emotion, in.at(1).get<std::string>()));
  };
  methods["affect.dominant"] = [model](const Json&) {
    const auto felt = model->dominant();
    return felt ? Json::array({name_of(felt->emotion), felt->intensity, felt->baseline}) : Json();
  };
  methods["affect.mood"] = [model](const Json&) { return pad_json(model->mood()); };
  methods["affect.mood_words"] = [model](const Json&) {
    const affect::MoodWords words = words_for(model->mood());
    return Json::array({words.strength, words.octant});
  };
  methods["affect.personality"] = [model](const Json&) {
    Json traits;
    affect::for_each_trait(model->personality(),
                           [&](const char* key, double value, int, int) { traits[key] = value; });
    return traits;
  };
  methods["affect.set"] = procedure([model](const Json& in) {
    model->set(in.at(0).get<std::string>(), in.at(1).get<std::string>());
  });
}

}  // namespace hamlet::native
