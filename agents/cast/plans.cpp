#include "agents/cast/plans.h"

#include "agents/asl/senses.h"
#include "agents/bdi/bad_input.h"

namespace hamlet::cast {
namespace {

using bdi::failing_on_bad_input;

std::string optional_text(const bdi::Call& call, std::size_t index) {
  return index < call.size() ? call.text(index) : "";
}

}  // namespace

Plans::Plans(Character& character, Self& self) : character_(character) {
  using bdi::Call;
  agent().define_function(".feeling", 1,
                          [&character](Call& call) { return character.feeling(call.text(0)); });
  agent().define_function(
      ".emotion", 1, failing_on_bad_input([&character](Call& call) {
        return character.affect().intensity(affect::parse_emotion(call.text(0)));
      }));
  agent().define(".mood", 3, [&character](Call& call) {
    const affect::Pad mood = character.affect().mood();
    return call.unify(0, bdi::Term::number(mood.pleasure)) &&
           call.unify(1, bdi::Term::number(mood.arousal)) &&
           call.unify(2, bdi::Term::number(mood.dominance));
  });
  agent().define(".feel", {1, 3}, failing_on_bad_input([&character](Call& call) {
                   character.feel(call.text(0), optional_text(call, 1), optional_text(call, 2));
                   return true;
                 }));
  agent().define(".enter", 2, failing_on_bad_input([&character](Call& call) {
                   character.go(call.text(0), bdi::to_text(call[1]));
                   return true;
                 }));
  effectors().on_perform = [&self](const std::string& name, const std::string& action) {
    const ActionRule* rule = find_named(self.rules.actions, action);
    Acquaintance* other = self.people.find(name);
    if (rule != nullptr && other != nullptr) self.note_performed(*rule, *other);
  };
}

void Plans::sense(std::vector<bdi::Term>& percepts) {
  AslBot::sense(percepts);
  if (character_.state().empty()) return;
  percepts.push_back(bdi::Term::make("state", {asl::name_term(character_.state())}));
}

}  // namespace hamlet::cast
