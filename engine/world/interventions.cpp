#include "engine/world/interventions.h"

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

const Spot* spot_of(const Intervention& intervention) {
  if (const auto* spawn = std::get_if<SpawnItem>(&intervention)) return &spawn->spot;
  const auto* respawn = std::get_if<Respawn>(&intervention);
  return respawn != nullptr && respawn->spot ? &*respawn->spot : nullptr;
}

}  // namespace

const std::string* agent_of(const Intervention& intervention) {
  if (const auto* cue = std::get_if<Cue>(&intervention)) return &cue->agent;
  const auto* respawn = std::get_if<Respawn>(&intervention);
  return respawn != nullptr ? &respawn->agent : nullptr;
}

std::string why_impossible(const Intervention& intervention, const WorldSpec& world) {
  const Spot* spot = spot_of(intervention);
  if (spot == nullptr) return {};
  if (const auto* place = std::get_if<std::string>(spot)) {
    if (world.find_place(*place) != nullptr) return {};
    return "there is no place " + quote(*place) + did_you_mean(*place, world.place_names());
  }
  const Vec3 at = std::get<Vec3>(*spot);
  if (world.map->is_open(cell_of(at))) return {};
  return fmt::format("{},{},{} is in a wall or off the map", at.x, at.y, at.z);
}

}  // namespace hamlet
