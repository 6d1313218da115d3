#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loader/faults.h"
#include "engine/loader/source.h"
#include "hamlet/proto/terrain.h"

namespace hamlet {

inline constexpr std::int32_t kMostCellsASide = 4096;
inline constexpr std::int64_t kMostCells = std::int64_t{kMostCellsASide} * kMostCellsASide;
/// Of places, of items, and of a map's objects.
inline constexpr std::size_t kMostThings = 4096;

/// Something that a map editor has put on the map.
struct MapObject {
  enum class Kind { kPlace, kStart, kItem, kDoor };

  Kind kind = Kind::kPlace;
  std::string name;  ///< An item's is its kind. A start may have none.
  Cell from;
  Cell to;  ///< Included. Either corner may lie outside the map.
  std::string origin;
  /// Nothing marks it as meant for Hamlet, so its problems are not reported.
  bool guessed = false;
  bool sealed = false;  ///< It is out of reach on purpose.
  // A door's properties.
  std::string key;
  std::string team;
  std::optional<bool> stays_open;
  bool uses_key = false;
};

struct MapFile {
  Grid grid;
  std::vector<MapObject> objects;
  Travel travel = Travel::kWalking;  ///< What the format is made for.
  bool is_as_played = false;         ///< The grid is that of the source's PlayedLayout.
  bool is_tiled = false;
};

/// Whether the main file is a map, and not a world's settings.
bool is_bare_map(const WorldSource& source);

/// Reads a map in any format of docs/reference/maps.md. `walls` names the layers of a Tiled map
/// that are walls. Warnings go to the source. Throws InputError, with a line for each fault.
MapFile load_map(WorldSource& source, const std::string& file,
                 const std::vector<std::string>& walls = {});

// The formats. `path` is for messages.
Grid parse_text_map(std::string_view text, const std::string& path);
Grid parse_moving_ai_map(std::string_view text, const std::string& path);
Grid parse_voxel_map(std::string_view text, const std::string& path);
MapFile load_pacman_layout(WorldSource& source, const std::string& file);
Grid load_bit_grid(WorldSource& source, const std::string& file);
MapFile load_tiled_map(WorldSource& source, const std::string& file,
                       const std::vector<std::string>& walls);

enum class TextFormat { kOwn, kPacman, kBits, kUnknown };
/// For the formats that have no header: the one to which most lines belong.
TextFormat guess_text_format(std::string_view text);

/// What a file is and what to do, if it is of a known format that cannot be read. Otherwise empty.
std::string describe_foreign_map(std::string_view file, std::string_view text);

/// What parse_text_map reads.
std::string to_text_map(const Grid& map);

/// A map of one kind of cell. Throws InputError, beginning with `where`, if it is past the limits.
Grid uniform_grid(std::int64_t columns, std::int64_t rows, std::int64_t layers, char kind,
                  const std::string& where);

/// Opens the floor above stairs, extends a ladder of one cell to the layer above, and notes a
/// fault for stairs that lead nowhere.
void open_stairwells(Grid& map, const std::function<std::string(Cell)>& origin_of, Faults& faults);

/// As a world's files write it: "[column, row]", with the layer if it is not the ground.
std::string to_string(Cell cell);

}  // namespace hamlet
