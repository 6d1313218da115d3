#include "native/minds/mind.h"

#include "hamlet/proto/text.h"

namespace hamlet::native {

Json Mind::answer(const Json& request) const {
  const std::string name = request.at("name");
  const auto method = methods.find(name);
  if (method == methods.end()) throw InputError("this mind has no method " + quote(name));
  take_turn(request.at("turn"));
  Json result = method->second(request.at("arguments"));
  return {{"result", std::move(result)}, {"turn", give_turn()}};
}

Json Mind::ask_python(const std::string& name, Json arguments) const {
  const Json request{{"name", name}, {"arguments", std::move(arguments)}, {"turn", give_turn()}};
  const char* text = nullptr;
  callback(request.dump(-1, ' ', false, Json::error_handler_t::replace).c_str(), &text);
  if (text == nullptr) throw RaisedInPython();
  const Json reply = json_argument(text);
  take_turn(reply.at("turn"));
  return reply.at("result");
}

extern "C" Status hamlet_mind_new(const char* kind, const char* settings, Callback callback,
                                  Handle* result) {
  return guarded([&] {
    const auto mind = std::make_shared<Mind>();
    if (callback == nullptr) throw InputError("a mind needs a callback");
    mind->callback = callback;
    const std::string_view name = text_argument(kind);
    const Json given = json_argument(settings);
    if (name == "affect") {
      add_affect(*mind, new_affect_model(given));
    } else if (name == "plans") {
      const auto agent = std::make_shared<bdi::Agent>(given.at("name"), given.at("seed"));
      add_plans(*mind, [agent]() -> bdi::Agent& { return *agent; }, /*runs_itself=*/true);
    } else if (name == "focus") {
      add_focus(*mind, given);
    } else if (name == "learner") {
      add_learner(*mind, given);
    } else if (name == "wording") {
      add_wording(*mind);
    } else if (name == "character") {
      add_character(*mind, given);
    } else {
      throw InputError("there is no kind of mind called " + quote(name));
    }
    required(result) = add_entry(mind, typeid(Mind));
  });
}

extern "C" Status hamlet_mind_call(Handle mind, const char* request, const char** result) {
  return guarded([&] { json_result(Use<Mind>(mind)->answer(json_argument(request)), result); });
}

}  // namespace hamlet::native
