#include "hamlet/agents/cast/language_model.h"

#include "hamlet/agents/cast/character.h"
#include "native/minds/mind.h"

namespace hamlet::native {
namespace {

ModelOptions model_options_from(const Json& given) {
  ModelOptions options = ModelOptions::from_environment();
  const auto take = [&](const char* key, auto& target) {
    if (!given.at(key).is_null()) given.at(key).get_to(target);
  };
  take("url", options.url);
  take("model", options.model);
  take("key", options.key);
  take("most_calls", options.most_calls);
  take("most_tokens", options.most_tokens);
  take("answer_tokens", options.answer_tokens);
  take("timeout", options.timeout);
  take("latency", options.latency);
  return options;
}

}  // namespace

void add_wording(Mind& mind) {
  mind.methods["quote_speech"] = [](const Json& in) {
    return Json(quote_speech(in.at(0).get<std::string>()));
  };
  mind.methods["answer_schema"] = [](const Json& in) {
    std::vector<ModelChoice> choices;
    for (const Json& choice : in.at(0)) {
      choices.push_back({choice.at(0), choice.at(1).get<std::vector<std::string>>()});
    }
    return Json(answer_schema(choices, in.at(1)));
  };
}

void add_language_model(Mind& mind, const std::shared_ptr<Character>& who,
                        const std::function<Turn&()>& turn) {
  auto& methods = mind.methods;
  methods["describe_turn"] = [who, turn](const Json&) { return Json(describe_turn(*who, turn())); };
  methods["news"] = [turn](const Json&) {
    Json all = Json::array();
    for (const News& news : news_of(turn())) {
      all.push_back(Json::array({news.text, news.who, news.for_me, news.is_deed}));
    }
    return all;
  };

  // Python calls the others only once it has opened one.
  const auto model = std::make_shared<std::unique_ptr<LanguageModel>>();
  methods["model.open"] = procedure([model](const Json& in) {
    if (*model) throw InputError("this character has a language model already");
    *model = std::make_unique<LanguageModel>(model_options_from(in.at(0)));
  });
  methods["model.busy"] = [model](const Json&) { return Json(required(model->get()).busy()); };
  methods["model.ask"] = [model, turn](const Json& in) {
    return Json(required(model->get()).ask(turn(), {in.at(0), in.at(1), in.at(2)}));
  };
  methods["model.answer"] = [model, turn](const Json&) {
    const std::optional<ModelAnswer> answer = required(model->get()).answer(turn());
    return answer ? Json::array({answer->text, answer->failure, answer->fields}) : Json();
  };
}

}  // namespace hamlet::native
