#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "hamlet/worlds/loader/faults.h"
#include "hamlet/worlds/loader/tiled/document.h"

namespace hamlet::tiled {

inline constexpr std::string_view kWallWords =
    "wall walls collision collisions collide collides solid blocked obstacle obstacles";

/// The kind of cell that the class or the properties of a tile or a layer ask for, or 0.
/// Throws InputError.
char declared_kind(const Element& element);

/// What a map's tiles and objects take from its tilesets and templates.
class Tilesets {
 public:
  /// `file` is the map's.
  Tilesets(WorldSource& source, std::string file) : source_(source), file_(std::move(file)) {}

  /// Reads those that the map lists.
  void read(const Element& map, Faults& faults);

  /// Floor, unless the tile declares another kind.
  char kind_of(std::uint32_t tile) const;
  bool has_walls() const;

  /// Fills in what an object leaves to its template or its tile. Returns the alignment of its
  /// tileset, if it is a tile. Throws InputError, though only once for a broken template.
  std::string_view complete(Element& object);

 private:
  struct Tileset {
    Element element;
    std::map<std::int64_t, std::size_t> tiles;  ///< From a tile's id to its index as a child.
  };
  using ByFirstTile = std::map<std::int64_t, Tileset>;
  struct Template {
    Element object;
    ByFirstTile tilesets;
  };

  /// A file that `user`, in `file`, names. Its faults say who asked for it.
  Element read_named(const Element& user, const std::string& file, std::string_view attribute);
  Tileset read_tileset(const Element& entry, const std::string& file);
  const Template& template_of(const Element& object);

  WorldSource& source_;
  std::string file_;
  ByFirstTile tilesets_;
  std::map<std::int64_t, char> kinds_;  ///< Of the tiles that are not plain floor.
  std::map<std::string, Template> templates_;
};

}  // namespace hamlet::tiled
