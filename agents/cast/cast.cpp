#include "hamlet/agents/cast/cast.h"

#include <array>

#include "hamlet/agents/cast/minds.h"
#include "hamlet/agents/cast/reading.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

struct Mind {
  std::string_view name;
  void (*read)(const Section&, const WorldSpec&, const Rules&, Character&);
  std::unique_ptr<Bot> (*make)(const Rules&, const Character&);
};

constexpr std::array kMinds{Mind{"fsm", read_person, make_person},
                            Mind{"creature", read_creature, make_creature}};

}  // namespace

Cast::Cast(const Section& root, const WorldSpec& world) {
  const auto rules = std::make_shared<Rules>();
  read_rules(root, world, *rules);
  for (const Section& section : root.sections("cast")) {
    Character character = read_character(section, world, *rules);
    character.mind = section.choice("mind", names_of(kMinds));
    kMinds[character.mind].read(section, world, *rules, character);
    rules->characters.push_back(std::move(character));
  }
  rules_ = rules;
}

std::unique_ptr<Bot> Cast::make_bot(const std::string& name) const {
  if (const Character* character = find_named(rules_->characters, name)) {
    return kMinds[character->mind].make(*rules_, *character);
  }
  throw InputError("nobody in the cast is called " + quote(name) +
                   did_you_mean(name, names_of(rules_->characters)));
}

}  // namespace hamlet::cast
