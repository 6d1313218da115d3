#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/space.h"

// What a controller, a viewer or the director does to a world from outside. Each is a recorded
// input, and shows as an event.

namespace hamlet {

namespace event_kind {
/// Perceived by its actor alone. `detail` is the cue's name.
inline constexpr std::string_view kCue = "cue";
/// With no actor, and perceived by everyone. `detail` is the text.
inline constexpr std::string_view kAnnounce = "announce";
/// Perceived by its actor and all who see it in its new spot.
inline constexpr std::string_view kRespawn = "respawn";
}  // namespace event_kind

/// A named place or a location.
using Spot = std::variant<std::string, Vec3>;

/// A private instruction to one agent, such as a goal or a setting. Its mind decides what that
/// means.
struct Cue {
  std::string agent;
  std::string name;
  Attributes attributes;
  bool operator==(const Cue&) const = default;
};

/// Puts a body somewhere else, at rest.
struct Respawn {
  std::string agent;
  std::optional<Spot> spot;  ///< Without one, where it started.
  bool operator==(const Respawn&) const = default;
};

struct SpawnItem {
  std::string kind;
  Spot spot;
  bool operator==(const SpawnItem&) const = default;
};

struct Announce {
  std::string text;
  bool operator==(const Announce&) const = default;
};

/// Makes the next tick the world's last.
struct EndScene {
  std::string reason;
  bool operator==(const EndScene&) const = default;
};

using Intervention = std::variant<Cue, Respawn, SpawnItem, Announce, EndScene>;

}  // namespace hamlet
