// The minds have many small methods that call each other, so they cross the C API by name, with
// JSON for their arguments. client/python/hamlet/minds/_mind.py is the other side.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "hamlet/agents/affect/model.h"
#include "hamlet/agents/bdi/agent.h"
#include "hamlet/agents/cast/character.h"
#include "native/api.h"

namespace hamlet::native {

using Json = nlohmann::json;

/// Takes a request and leaves an answer, both JSON. It leaves none if Python raised an exception.
using Callback = void (*)(const char* request, const char** answer);

/// Unwinds to the Python caller, which has kept the exception itself.
class RaisedInPython : public std::runtime_error {
 public:
  RaisedInPython() : std::runtime_error("a callback raised an exception") {}
};

/// An object that Python holds. Its methods own what they use.
struct Mind {
  /// Takes a list of arguments.
  using Method = std::function<Json(const Json&)>;

  /// Answers Python's `{"name", "arguments", "turn"}` with `{"result", "turn"}`.
  Json answer(const Json& request) const;
  /// The same the other way round.
  Json ask_python(const std::string& name, Json arguments) const;

  Callback callback = nullptr;
  std::map<std::string, Method, std::less<>> methods;
  std::shared_ptr<affect::AffectModel> affect;  ///< If it has one.
  /// For a character: what both sides may change in a turn, which is passed with each call in
  /// either direction.
  std::function<Json()> give_turn = [] { return Json(); };
  std::function<void(const Json&)> take_turn = [](const Json&) {};
};

/// Makes a Method of a function that returns nothing.
template <class Body>
Mind::Method procedure(const Body& body) {
  return [body](const Json& arguments) {
    body(arguments);
    return Json();
  };
}

/// From `{"kind": "alma" or "simplex", "settings": [[key, value], ...]}`.
std::shared_ptr<affect::AffectModel> new_affect_model(const Json& recipe);
std::shared_ptr<affect::AffectModel> copy_of(const affect::AffectModel& model);
affect::Eec eec_from(const Json& fields);

// Each adds the methods of one part, under that part's name.
void add_affect(Mind& mind, const std::shared_ptr<affect::AffectModel>& model);
/// `find_agent` is asked at each use. One that a character runs gets no methods to run it.
void add_plans(Mind& mind, const std::function<bdi::Agent&()>& find_agent, bool runs_itself);
void add_focus(Mind& mind, const Json& settings);
void add_learner(Mind& mind, const Json& settings);
void add_character(Mind& mind, const Json& options);
void add_wording(Mind& mind);
/// `turn` throws outside a turn.
void add_language_model(Mind& mind, const std::shared_ptr<Character>& who,
                        const std::function<Turn&()>& turn);

}  // namespace hamlet::native
