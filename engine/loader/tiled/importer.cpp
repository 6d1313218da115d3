// Maps of the Tiled editor, as its reference on the TMX and JSON formats describes them.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/loader/text_rows.h"
#include "engine/loader/tiled/labels.h"
#include "engine/loader/tiled/objects.h"
#include "engine/loader/tiled/painter.h"
#include "engine/loader/tiled/tile_data.h"
#include "engine/loader/tiled/tilesets.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace tiled {
namespace {

/// A tile or object layer, with what it takes from the groups round it.
struct Layer {
  const Element* element = nullptr;
  std::string path;  ///< Such as "house/walls".
  Placement placement;
  bool is_walls = false;
  bool is_hidden = false;
  std::string label;  ///< What makes it look solid, if anything.
};

/// A rectangle of tiles: a layer's, or a chunk's of an infinite map.
struct Patch {
  const Layer* layer;
  const Element* holder;
  std::int64_t x;
  std::int64_t y;
  std::int64_t width;
  std::int64_t height;
};

class Importer {
 public:
  Importer(WorldSource& source, const std::string& file, const std::vector<std::string>& walls)
      : source_(source),
        map_(read_document(source, file)),
        walls_(walls),
        tilesets_(source, file, /*needed=*/walls.empty()),
        played_(source.played_layout({"map", "walls", "doors"})) {}

  MapFile import() {
    if (map_.tag != "map") map_.refuse("this is not a Tiled map, but a " + quote(map_.tag));
    const std::string_view view = map_.text("orientation");
    if (view.empty()) map_.refuse("this is not a Tiled map, since it has no orientation");
    if (view != "orthogonal") {
      map_.refuse("only orthogonal Tiled maps can be read; the orientation is " + quote(view));
    }
    const Point tile{map_.number("tilewidth"), map_.number("tileheight")};
    if (tile.x < 1 || tile.y < 1) map_.refuse("a tile must be at least a pixel wide and high");
    tilesets_.read(map_, tile, faults_);
    gather_layers(map_, {.placement = {.tile = tile}});
    check_choice_of_walls();
    find_patches();
    if (!faults_.attempt([&] { make_grid(); })) faults_.throw_any();
    for (const Patch& patch : patches_) faults_.attempt([&] { draw(patch); });
    for (const Layer& layer : layers_) read_objects(layer);
    // What could not be read may be what tells the walls, or where stairs lead.
    faults_.throw_any();
    check_that_walls_are_known();
    if (played_ != nullptr) {
      restore(played_->map);
    } else {
      open_stairwells(result_.grid, [&](Cell) { return map_.origin; }, faults_);
    }
    faults_.throw_any();
    return std::move(result_);
  }

 private:
  bool names_walls(const Layer& layer) const {
    const std::string_view name = trim(layer.element->text("name"));
    if (walls_.empty()) {
      return is_wall_word(name) || declared_kind(*layer.element) == kWall;
    }
    return std::ranges::any_of(walls_, [&](const std::string& wanted) {
      return equals_any_case(wanted, name) || equals_any_case(wanted, layer.path);
    });
  }

  /// Lays the layer's own attributes over those of its group.
  void read_attributes(Layer& layer) const {
    const Element& element = *layer.element;
    layer.is_walls |= names_walls(layer);
    layer.is_hidden |= is_false(element.text("visible"));
    if (const auto label = solid_label(element); !label.empty()) layer.label = quote(label);
    layer.placement.offset.x += element.number("offsetx");
    layer.placement.offset.y += element.number("offsety");
    const std::string_view written = element.property("level");
    if (written.empty()) return;
    const auto level = parse_integer(written);
    if (!level || *level < 0 || *level >= kMostCellsASide) {
      element.refuse(fmt::format("a level is a whole number from 0 to {}, not {}",
                                 kMostCellsASide - 1, quote(written)));
    }
    layer.placement.level = static_cast<std::int32_t>(*level);
  }

  void gather_layers(const Element& parent, const Layer& group) {
    for (const Element& element : parent.children) {
      if (element.tag == "imagelayer" && (group.is_walls || !solid_label(element).empty())) {
        warn(element, fmt::format("the layer {} is an image, so it makes no walls",
                                  quote(element.text("name"))));
      }
      if (!is_among(element.tag, "layer objectgroup group")) continue;
      Layer layer = group;
      layer.element = &element;
      layer.path += (group.path.empty() ? "" : "/") + std::string(element.text("name"));
      faults_.attempt([&] { read_attributes(layer); });
      layers_.push_back(layer);
      if (element.tag == "group") gather_layers(element, layer);
    }
  }

  std::string list_of_layers() const {
    std::vector<std::string> quoted;
    quoted.reserve(layers_.size());
    for (const Layer& layer : layers_) quoted.push_back(quote(layer.path));
    return "The layers are: " + (quoted.empty() ? "none" : join(quoted, ", "));
  }

  void check_choice_of_walls() {
    std::vector<std::string> names;
    for (const Layer& layer : layers_) {
      names.emplace_back(trim(layer.element->text("name")));
      names.push_back(layer.path);
    }
    for (const std::string& wanted : walls_) {
      if (equals_any_case(wanted, "none") || is_listed(names, wanted)) continue;
      const std::string hint = did_you_mean(wanted, names);
      faults_.add(fmt::format("{}: no layer is called {}{} {}", map_.origin, quote(wanted),
                              hint.empty() ? "." : hint, list_of_layers()));
    }
  }

  void check_that_walls_are_known() {
    if (painter_.has_drawn_walls()) return;
    if (!walls_.empty() || tilesets_.declare_walls() ||
        std::ranges::any_of(layers_, &Layer::is_walls)) {
      return warn(map_, "the map has no walls, since nothing that counts as one is drawn on it. " +
                            list_of_layers());
    }
    map_.refuse(
        "it is unclear what the walls are. Choose a layer with --walls LAYER (walls = \"LAYER\" in "
        "world.toml, or \"none\"), call one 'walls', or give tiles the property 'wall'. " +
        list_of_layers());
  }

  /// Gives each warning once, at the first place where it applies.
  void warn(const Element& element, const std::string& text) {
    if (is_listed(walls_, "none") || !warned_.insert(text).second) return;
    source_.warn(element.origin + ": " + text);
  }

  /// `things` are on the layer, and are not walls. `label` is what makes them look solid, if
  /// anything.
  void warn_if_solid(const Element& element, const Layer& layer, std::string_view things,
                     const std::string& label) {
    if (label.empty() && layer.label.empty()) return;
    warn(element, fmt::format("{} on the layer {} look solid, by {}, but are not walls; {}", things,
                              quote(layer.path), label.empty() ? layer.label : label,
                              walls_.empty() ? "the class 'wall' would make them so"
                                             : "only the layers chosen as walls count"));
  }

  bool is_infinite() const { return is_true(map_.text("infinite")); }

  void find_patches() {
    for (const Layer& layer : layers_) {
      const Element* data = layer.element->child("data");
      if (data == nullptr) continue;
      if (!is_infinite()) faults_.attempt([&] { add_patch(layer, *data, *layer.element); });
      for (const Element& chunk : data->children) {
        faults_.attempt([&] { add_patch(layer, chunk, chunk); });
      }
    }
  }

  /// `holder` has the tiles, and `box` says where they lie.
  void add_patch(const Layer& layer, const Element& holder, const Element& box) {
    const Placement& placement = layer.placement;
    const Patch patch{&layer,
                      &holder,
                      box.integer("x") + std::llround(placement.offset.x / placement.tile.x),
                      box.integer("y") + std::llround(placement.offset.y / placement.tile.y),
                      box.integer("width", map_.integer("width")),
                      box.integer("height", map_.integer("height"))};
    if (std::min(patch.width, patch.height) < 0 ||
        std::max(patch.width, patch.height) > kMostCellsASide) {
      box.refuse(fmt::format("this is {} by {} cells; the limit is {} a side", patch.width,
                             patch.height, kMostCellsASide));
    }
    painter_.count(box, patch.width * patch.height);
    patches_.push_back(patch);
  }

  /// An infinite map spans its chunks, whatever size it declares.
  void make_grid() {
    std::int64_t right = map_.integer("width");
    std::int64_t bottom = map_.integer("height");
    if (is_infinite() && !patches_.empty()) {
      left_ = right = patches_[0].x;
      top_ = bottom = patches_[0].y;
      for (const Patch& patch : patches_) {
        left_ = std::min(left_, patch.x);
        top_ = std::min(top_, patch.y);
        right = std::max(right, patch.x + patch.width);
        bottom = std::max(bottom, patch.y + patch.height);
      }
    }
    std::int32_t levels = 1;
    for (const Layer& layer : layers_) levels = std::max(levels, layer.placement.level + 1);
    Grid& grid = result_.grid;
    grid = uniform_grid(right - left_, bottom - top_, levels, kAir, map_.origin);
    // The ground is everywhere; an upper level has a floor only where it has a tile.
    std::fill_n(grid.cells.begin(), grid.size.x * grid.size.y, kFloor);
  }

  void draw(const Patch& patch) {
    const Layer& layer = *patch.layer;
    const auto numbers = decode_tiles(*layer.element->child("data"), *patch.holder,
                                      static_cast<std::size_t>(patch.width * patch.height));
    for (std::int64_t i = 0; i < std::ssize(numbers); ++i) {
      const std::uint32_t number = numbers[static_cast<std::size_t>(i)];
      if ((number & kTileBits) == 0) continue;
      const std::int64_t row = i / patch.width;
      const Cell at{index_at(static_cast<double>(patch.x + i % patch.width - left_)),
                    index_at(static_cast<double>(patch.y + row - top_)), layer.placement.level};
      painter_.draw(*layer.element, footprint_of(number, layer), at);
    }
  }

  const Footprint& footprint_of(std::uint32_t number, const Layer& layer) {
    if (std::exchange(layer_of_footprints_, &layer) != &layer) footprints_.clear();
    const Tile& tile = tilesets_.tile(number);
    const auto [entry, is_new] = footprints_.try_emplace({&tile, number & ~kTileBits});
    if (!is_new) return entry->second;
    const char kind = kind_drawn(tile, layer);
    if (kind == kFloor) warn_if_solid(*layer.element, layer, "tiles", tile.label);
    if (kind == kWall && layer.is_hidden && !layer.is_walls) {
      warn(*layer.element,
           fmt::format("the layer {} is hidden, but its solid tiles are walls", quote(layer.path)));
    }
    // The patches have the whole cells of the layer's offset.
    Placement placement = layer.placement;
    placement.offset.x -= std::round(placement.offset.x / placement.tile.x) * placement.tile.x;
    placement.offset.y -= std::round(placement.offset.y / placement.tile.y) * placement.tile.y;
    return entry->second = painter_.footprint(*layer.element, tile, number, kind, placement);
  }

  char kind_drawn(const Tile& tile, const Layer& layer) const {
    const char own = tile.kind;
    // The user's choice of layers overrules what tiles say of walls.
    if (layer.is_walls) return own == kFloor || !walls_.empty() ? kWall : own;
    return own == kWall && !walls_.empty() ? kFloor : own;
  }

  void read_objects(const Layer& layer) {
    Placement placement = layer.placement;
    placement.offset.x -= static_cast<double>(left_) * placement.tile.x;
    placement.offset.y -= static_cast<double>(top_) * placement.tile.y;
    const bool names_its_walls =
        std::ranges::any_of(layer.element->children, [](const Element& object) {
          return object.tag == "object" && is_wall_word(object.text("name"));
        });
    for (const Element& object : layer.element->children) {
      if (object.tag != "object") continue;
      faults_.attempt([&] { read_object(object, layer, placement, names_its_walls); });
    }
  }

  void read_object(Element object, const Layer& layer, const Placement& placement,
                   bool names_its_walls) {
    const Tile* tile = tilesets_.complete(object);
    const bool may_be_door = played_ == nullptr || played_->has_doors;
    auto meaning =
        interpret(object, tile, trim(layer.element->text("name")), placement, may_be_door);
    if (has_class_of_door(object) && !(meaning && meaning->kind == MapObject::Kind::kDoor)) {
      warn(object,
           "an object of the class 'door' is a door only with one of the properties key, team, "
           "uses_key and stays_open; for one that opens for all, make stays_open false");
    }
    const std::string_view label = solid_label(object);
    const bool is_start = meaning && meaning->kind == MapObject::Kind::kStart;
    const bool has_meaning = meaning && !is_wall_word(object.kind()) &&
                             (!meaning->guessed || (is_start && !sounds_solid(meaning->name)));
    if (!has_meaning && (tile != nullptr || has_extent(object))) {
      // Games that call each wall "wall" keep their players and pickups on the same layer.
      const bool is_named_apart = names_its_walls && meaning && label.empty();
      const bool solid = is_solid(object, tile);
      if (layer.is_walls ? solid || !is_named_apart : solid && walls_.empty()) {
        draw_wall(object, walls_of(object, tile, placement), layer);
        if (meaning && !layer.is_walls) add_place_round(std::move(*meaning));
        return;
      }
      warn_of_open_object(object, tile, layer);
    } else if (!has_meaning && (layer.is_walls || is_declared_solid(object))) {
      warn(object,
           fmt::format("points and texts on the layer {} make no walls", quote(layer.path)));
    }
    if (!meaning) return;
    if (layer.is_walls) among_walls_.insert(result_.objects.size());
    result_.objects.push_back(std::move(*meaning));
  }

  /// For a tile or a shape that is no wall, and is not declared to be anything else.
  void warn_of_open_object(const Element& object, const Tile* tile, const Layer& layer) {
    const std::string_view name = trim(object.text("name"));
    const bool is_bare_shape = tile == nullptr && name.empty() && object.kind().empty() &&
                               object.child("properties") == nullptr;
    if (layer.is_walls) {
      warn(object, fmt::format("the object {} is left open, since the walls of the layer {} are "
                               "named as walls; the class 'wall' would make it one",
                               quote(name), quote(layer.path)));
    } else if (is_bare_shape && layer.label.empty() && walls_.empty()) {
      warn(object, fmt::format("shapes on the layer {} have no name or class, so they are left "
                               "out; the class 'wall' would make them walls",
                               quote(layer.path)));
    } else {
      const std::string_view label = solid_label(object);
      const std::string of_tile = tile != nullptr ? tile->label : "";
      warn_if_solid(object, layer, "objects", label.empty() ? of_tile : quote(label));
    }
  }

  /// So that a world can send its cast to the shed, though the shed is solid.
  void add_place_round(MapObject wall) {
    if (wall.kind != MapObject::Kind::kPlace || is_wall_word(wall.name)) return;
    wall.from = wall.from + Cell{-1, -1};
    wall.to = wall.to + Cell{1, 1};
    wall.guessed = true;
    result_.objects.push_back(std::move(wall));
  }

  void draw_wall(const Element& object, const std::vector<Outline>& outlines, const Layer& layer) {
    bool is_on_map = false;
    for (const Outline& outline : outlines) {
      is_on_map |= painter_.draw_wall(object, outline, layer.placement.level);
    }
    if (is_on_map) return;
    warn(object, fmt::format("walls of the layer {} lie outside the map", quote(layer.path)));
  }

  /// Replaces the grid with the one on which a recording was played. An object on a layer of walls
  /// is dropped if only that grid has wall under it, for then it was itself taken for a wall.
  /// No release that has doors did so.
  void restore(const Grid& played) {
    const Grid& grid = result_.grid;
    if (played.size != grid.size || played.cells.size() != grid.cells.size() ||
        played.cells.find_first_not_of(text_rows::kOwnLegend.kinds) != std::string::npos) {
      map_.refuse("the recorded grid is not of this map");
    }
    const auto was_wall = [&](const MapObject& object) {
      const Cell from{std::max(object.from.x, 0), std::max(object.from.y, 0), object.from.z};
      for (Cell cell = from; cell.y <= std::min(object.to.y, grid.size.y - 1); ++cell.y) {
        for (cell.x = from.x; cell.x <= std::min(object.to.x, grid.size.x - 1); ++cell.x) {
          if (grid.is_open(cell) && !played.is_open(cell)) return true;
        }
      }
      return false;
    };
    std::vector<MapObject> objects = std::exchange(result_.objects, {});
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const bool may_drop = !played_->has_doors && i < kMostThings && among_walls_.contains(i);
      if (may_drop && was_wall(objects[i])) continue;
      result_.objects.push_back(std::move(objects[i]));
    }
    result_.grid = played;
    result_.is_as_played = true;
  }

  WorldSource& source_;
  Element map_;
  const std::vector<std::string>& walls_;
  Faults faults_;
  Tilesets tilesets_;
  const PlayedLayout* played_;
  std::vector<Layer> layers_;
  std::vector<Patch> patches_;
  std::int64_t left_ = 0;  ///< The first column and row, in Tiled's numbering.
  std::int64_t top_ = 0;
  MapFile result_;
  Painter painter_{result_.grid, faults_};
  const Layer* layer_of_footprints_ = nullptr;
  /// By tile and flips.
  std::map<std::pair<const Tile*, std::uint32_t>, Footprint> footprints_;
  std::set<std::size_t> among_walls_;  ///< The objects of the result that are from layers of walls.
  std::set<std::string> warned_;
};

}  // namespace
}  // namespace tiled

MapFile load_tiled_map(WorldSource& source, const std::string& file,
                       const std::vector<std::string>& walls) {
  return tiled::Importer(source, file, walls).import();
}

}  // namespace hamlet
