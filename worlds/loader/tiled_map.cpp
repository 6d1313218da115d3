// Maps of the Tiled editor, as its reference on the TMX and JSON formats describes them.

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/worlds/loader/tiled_objects.h"

namespace hamlet {
namespace tiled {
namespace {

constexpr std::string_view kWallWords =
    "wall walls collision collisions collide collides solid blocked obstacle obstacles";
/// Bounds the work for many layers or shapes that each span a large map.
constexpr std::int64_t kMostCellsDrawn = 8 * kMostCells;

/// The kind of cell that a tile's class or properties ask for, or 0.
char kind_of_tile(const Element& tile) {
  const auto is = [&](std::string_view word) {
    return equals_any_case(tile.kind(), word) || is_true(tile.property(word));
  };
  if (const std::string_view rise = tile.property("stairs"); !rise.empty()) {
    const auto ways = split("east south west north", ' ');
    for (std::size_t i = 0; i < ways.size(); ++i) {
      if (equals_any_case(rise, ways[i])) return kStairs[i];
    }
    tile.refuse("stairs rise to the east, south, west or north, not " + quote(rise));
  }
  if (is("ladder")) return kLadder;
  if (is("air")) return kAir;
  return std::ranges::any_of(split(kWallWords, ' '), is) ? kWall : 0;
}

/// A tile or object layer, with what it takes from the groups round it.
struct Layer {
  const Element* element = nullptr;
  std::string path;  ///< Such as "house/walls".
  Frame frame;
  bool is_walls = false;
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

struct Tileset {
  Element element;
  std::map<std::int64_t, std::size_t> tiles;  ///< From a tile's id to its index as a child.
};

class Importer {
 public:
  Importer(WorldSource& source, std::string file, const std::vector<std::string>& walls)
      : source_(source),
        file_(std::move(file)),
        map_(read_document(source, file_)),
        walls_(walls) {}

  MapFile import() {
    if (map_.tag != "map") map_.refuse("this is not a Tiled map, but a " + quote(map_.tag));
    if (const std::string_view view = map_.text("orientation"); view != "orthogonal") {
      map_.refuse("only orthogonal Tiled maps can be read; the orientation is " + quote(view));
    }
    const Point tile{map_.number("tilewidth"), map_.number("tileheight")};
    if (tile.x < 1 || tile.y < 1) map_.refuse("a tile must be at least a pixel wide and high");
    read_tilesets();
    gather_layers(map_, {.frame = {.tile = tile}});
    find_patches();
    make_grid();
    check_choice_of_walls();
    for (const Patch& patch : patches_) draw(patch);
    for (const Layer& layer : layers_) read_objects(layer);
    MapFaults faults;
    open_stairwells(result_.grid, [&](Cell) { return map_.origin; }, faults);
    faults.throw_any();
    return std::move(result_);
  }

 private:
  /// A file that `user`, in `file`, names. Its faults say who asked for it.
  Element read_named(const Element& user, const std::string& file, std::string_view attribute) {
    try {
      return read_document(source_, beside(file, user.text(attribute)));
    } catch (const InputError& error) {
      user.refuse(error.what());
    }
  }

  Tileset read_tileset(const Element& entry, const std::string& file) {
    Tileset tileset{entry.text("source").empty() ? entry : read_named(entry, file, "source")};
    for (std::size_t i = 0; i < tileset.element.children.size(); ++i) {
      const Element& tile = tileset.element.children[i];
      if (tile.tag == "tile") tileset.tiles[tile.integer("id")] = i;
    }
    return tileset;
  }

  void read_tilesets() {
    for (const Element& entry : map_.children) {
      if (entry.tag != "tileset") continue;
      const std::int64_t first = entry.integer("firstgid", 1);
      const Tileset& tileset = tilesets_[first] = read_tileset(entry, file_);
      for (const auto& [id, index] : tileset.tiles) {
        if (const char kind = kind_of_tile(tileset.element.children[index])) {
          kinds_[first + id] = kind;
        }
      }
    }
  }

  bool names_walls(const Layer& layer) const {
    const std::string_view name = trim(layer.element->text("name"));
    if (walls_.empty()) {
      return is_among(name, kWallWords) || kind_of_tile(*layer.element) == kWall;
    }
    return std::ranges::any_of(walls_, [&](const std::string& wanted) {
      return equals_any_case(wanted, name) || equals_any_case(wanted, layer.path);
    });
  }

  void gather_layers(const Element& parent, const Layer& group) {
    for (const Element& element : parent.children) {
      if (!is_among(element.tag, "layer objectgroup group")) continue;
      Layer layer = group;
      layer.element = &element;
      layer.path += (group.path.empty() ? "" : "/") + std::string(element.text("name"));
      layer.frame.offset.x += element.number("offsetx");
      layer.frame.offset.y += element.number("offsety");
      if (const std::string_view written = element.property("level"); !written.empty()) {
        const auto level = parse_integer(written);
        if (!level || *level < 0 || *level >= kMostCellsASide) {
          element.refuse(fmt::format("a level is a whole number from 0 to {}, not {}",
                                     kMostCellsASide - 1, quote(written)));
        }
        layer.frame.level = static_cast<std::int32_t>(*level);
      }
      layer.is_walls |= names_walls(layer);
      layers_.push_back(layer);
      if (element.tag == "group") gather_layers(element, layer);
    }
  }

  void check_choice_of_walls() const {
    std::vector<std::string> names;
    std::vector<std::string> quoted;
    for (const Layer& layer : layers_) {
      names.emplace_back(trim(layer.element->text("name")));
      names.push_back(layer.path);
      quoted.push_back(quote(layer.path));
    }
    const std::string listed = "The layers are: " + (quoted.empty() ? "none" : join(quoted, ", "));
    for (const std::string& wanted : walls_) {
      if (!equals_any_case(wanted, "none") &&
          std::ranges::none_of(names, [&](auto& name) { return equals_any_case(name, wanted); })) {
        map_.refuse(fmt::format(
            "no layer is called {}{} {}", quote(wanted),
            did_you_mean(wanted, names).empty() ? "." : did_you_mean(wanted, names), listed));
      }
    }
    if (walls_.empty() && std::ranges::none_of(layers_, &Layer::is_walls) &&
        std::ranges::none_of(kinds_, [](const auto& tile) { return tile.second == kWall; })) {
      map_.refuse(
          "it is unclear what the walls are. Choose a layer with --walls LAYER (walls = \"LAYER\" "
          "in world.toml, or \"none\"), call one 'walls', or give tiles the property 'wall'. " +
          listed);
    }
  }

  bool is_infinite() const { return is_true(map_.text("infinite")); }

  void find_patches() {
    for (const Layer& layer : layers_) {
      const Element* data = layer.element->child("data");
      if (data == nullptr) continue;
      const Frame& frame = layer.frame;
      const auto add = [&](const Element& holder, const Element& box) {
        patches_.push_back({&layer, &holder,
                            box.integer("x") + std::llround(frame.offset.x / frame.tile.x),
                            box.integer("y") + std::llround(frame.offset.y / frame.tile.y),
                            box.integer("width", map_.integer("width")),
                            box.integer("height", map_.integer("height"))});
        count_drawn(box, patches_.back().width, patches_.back().height);
      };
      if (!is_infinite()) add(*data, *layer.element);
      for (const Element& chunk : data->children) add(chunk, chunk);
    }
  }

  void count_drawn(const Element& element, std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 0 || std::max(width, height) > kMostCellsASide) {
      element.refuse(fmt::format("this is {} by {} cells; the limit is {} a side", width, height,
                                 kMostCellsASide));
    }
    drawn_ += width * height;
    if (drawn_ > kMostCellsDrawn) {
      element.refuse(fmt::format("the limit is {} cells over all layers", kMostCellsDrawn));
    }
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
    for (const Layer& layer : layers_) levels = std::max(levels, layer.frame.level + 1);
    Grid& grid = result_.grid;
    grid = uniform_grid(right - left_, bottom - top_, levels, kAir, map_.origin);
    // The ground is everywhere; an upper level has a floor only where it has a tile.
    std::fill_n(grid.cells.begin(), grid.size.x * grid.size.y, kFloor);
  }

  void draw(const Patch& patch) {
    Grid& grid = result_.grid;
    const auto tiles = decode_tiles(*patch.layer->element->child("data"), *patch.holder,
                                    static_cast<std::size_t>(patch.width * patch.height));
    for (std::int64_t i = 0; i < std::ssize(tiles); ++i) {
      const std::uint32_t tile = tiles[static_cast<std::size_t>(i)];
      const std::int64_t x = patch.x + i % patch.width - left_;
      const std::int64_t y = patch.y + i / patch.width - top_;
      if (tile == 0 || x < 0 || y < 0 || x >= grid.size.x || y >= grid.size.y) continue;
      char& cell = grid.cells[grid.index_of(
          {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), patch.layer->frame.level})];
      const char kind = kind_drawn(tile, *patch.layer);
      if (cell != kWall && (kind != kFloor || cell == kAir)) cell = kind;
    }
  }

  char kind_drawn(std::uint32_t tile, const Layer& layer) const {
    const auto found = kinds_.find(tile);
    const char own = found == kinds_.end() ? kFloor : found->second;
    // The user's choice of layers overrules what tiles say of walls.
    if (layer.is_walls) return own == kFloor || !walls_.empty() ? kWall : own;
    return own == kWall && !walls_.empty() ? kFloor : own;
  }

  /// Fills in what an object leaves to its template or its tile.
  static void inherit(Element& object, const Element& model) {
    if (object.kind().empty()) object.attributes["type"] = model.kind();
    if (model.tag == "object") {
      object.attributes.insert(model.attributes.begin(), model.attributes.end());
    }
    for (const Element& part : model.children) {
      const auto own = std::ranges::find(object.children, part.tag, &Element::tag);
      if (own == object.children.end()) {
        object.children.push_back(part);
      } else {
        own->children.insert(own->children.end(), part.children.begin(), part.children.end());
      }
    }
  }

  /// Returns the alignment of the object's tileset, if it is a tile.
  std::string_view complete(Element& object) {
    const std::map<std::int64_t, Tileset>* tilesets = &tilesets_;
    if (const std::string file(object.text("template")); !file.empty()) {
      const auto [entry, is_new] = templates_.try_emplace(file);
      Template& model = entry->second;
      if (is_new) {
        const Element document = read_named(object, file_, "template");
        if (document.child("object") == nullptr) document.refuse("this template has no object");
        model.object = *document.child("object");
        if (const Element* tileset = document.child("tileset")) {
          model.tilesets[tileset->integer("firstgid", 1)] =
              read_tileset(*tileset, beside(file_, file));
        }
      }
      if (object.text("gid").empty()) tilesets = &model.tilesets;
      inherit(object, model.object);
    }
    const std::int64_t tile = object.integer("gid") & kTileBits;
    const auto after = tilesets->upper_bound(tile);
    if (after == tilesets->begin()) return {};
    const auto& [first, tileset] = *std::prev(after);
    if (const auto found = tileset.tiles.find(tile - first); found != tileset.tiles.end()) {
      inherit(object, tileset.element.children[found->second]);
    }
    return tileset.element.text("objectalignment");
  }

  void read_objects(const Layer& layer) {
    Frame frame = layer.frame;
    frame.offset.x -= static_cast<double>(left_) * frame.tile.x;
    frame.offset.y -= static_cast<double>(top_) * frame.tile.y;
    for (const Element& written : layer.element->children) {
      if (written.tag != "object") continue;
      Element object = written;
      const std::string_view alignment = complete(object);
      const Shape shape(object, frame, alignment);
      if (layer.is_walls) {
        draw_wall(object, shape);
      } else if (auto meaning = interpret(object, trim(layer.element->text("name")), shape)) {
        result_.objects.push_back(std::move(*meaning));
      }
    }
  }

  void draw_wall(const Element& object, const Shape& shape) {
    Grid& grid = result_.grid;
    const Cell from{std::max(shape.from().x, 0), std::max(shape.from().y, 0), shape.from().z};
    const Cell to{std::min(shape.to().x, grid.size.x - 1), std::min(shape.to().y, grid.size.y - 1)};
    count_drawn(object, std::max(to.x - from.x + 1, 0), std::max(to.y - from.y + 1, 0));
    for (Cell cell = from; cell.y <= to.y; ++cell.y) {
      for (cell.x = from.x; cell.x <= to.x; ++cell.x) {
        if (shape.covers(cell)) grid.cells[grid.index_of(cell)] = kWall;
      }
    }
  }

  struct Template {
    Element object;
    std::map<std::int64_t, Tileset> tilesets;
  };

  WorldSource& source_;
  std::string file_;
  Element map_;
  const std::vector<std::string>& walls_;
  std::map<std::int64_t, Tileset> tilesets_;  ///< By the number of their first tile.
  std::map<std::int64_t, char> kinds_;        ///< Of the tiles that are not plain floor.
  std::map<std::string, Template> templates_;
  std::vector<Layer> layers_;
  std::vector<Patch> patches_;
  std::int64_t drawn_ = 0;
  std::int64_t left_ = 0;  ///< The first column and row, in Tiled's numbering.
  std::int64_t top_ = 0;
  MapFile result_;
};

}  // namespace
}  // namespace tiled

MapFile load_tiled_map(WorldSource& source, const std::string& file,
                       const std::vector<std::string>& walls) {
  return tiled::Importer(source, file, walls).import();
}

}  // namespace hamlet
