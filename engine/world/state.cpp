#include "engine/world/state.h"

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {

const Actor* WorldState::find(std::string_view name) const {
  // A fast path for learning environments, which often have one agent.
  if (by_name.size() == 1 && actor(by_name.begin()->second).body.name == name) {
    return &actor(by_name.begin()->second);
  }
  const auto found = by_name.find(lower(name));
  return found == by_name.end() ? nullptr : &actor(found->second);
}

std::uint64_t WorldState::lot(AgentId id) const {
  return mix(actor(id).luck, static_cast<std::uint64_t>(tick));
}

Attributes laid_over(Attributes base, const Attributes& changes) {
  for (const Attribute& change : changes) set_attribute(base, change.name, change.value);
  std::erase_if(base, [](const Attribute& shown) { return shown.value == Value(std::string()); });
  return base;
}

}  // namespace hamlet
