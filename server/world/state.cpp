#include "hamlet/server/world/state.h"

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {

const Actor* WorldState::find(std::string_view name) const {
  const auto found = by_name.find(lower(name));
  return found == by_name.end() ? nullptr : &actor(found->second);
}

std::uint64_t WorldState::lot(AgentId id) const {
  return mix(actor(id).luck, static_cast<std::uint64_t>(tick));
}

}  // namespace hamlet
