// Maps of the Tiled editor, as its reference on the TMX and JSON formats describes them.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "hamlet/worlds/loader/tiled/objects.h"
#include "hamlet/worlds/loader/tiled/tile_data.h"
#include "hamlet/worlds/loader/tiled/tilesets.h"

namespace hamlet {
namespace tiled {
namespace {

/// Bounds the work for many layers or shapes that each span a large map.
constexpr std::int64_t kMostCellsDrawn = 8 * kMostCells;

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

class Importer {
 public:
  Importer(WorldSource& source, const std::string& file, const std::vector<std::string>& walls)
      : map_(read_document(source, file)), walls_(walls), tilesets_(source, file) {}

  MapFile import() {
    if (map_.tag != "map") map_.refuse("this is not a Tiled map, but a " + quote(map_.tag));
    if (const std::string_view view = map_.text("orientation"); view != "orthogonal") {
      map_.refuse("only orthogonal Tiled maps can be read; the orientation is " + quote(view));
    }
    const Point tile{map_.number("tilewidth"), map_.number("tileheight")};
    if (tile.x < 1 || tile.y < 1) map_.refuse("a tile must be at least a pixel wide and high");
    tilesets_.read(map_, faults_);
    gather_layers(map_, {.frame = {.tile = tile}});
    check_choice_of_walls();
    find_patches();
    if (!faults_.attempt([&] { make_grid(); })) faults_.throw_any();
    for (const Patch& patch : patches_) faults_.attempt([&] { draw(patch); });
    for (const Layer& layer : layers_) read_objects(layer);
    // Stairs may seem to lead nowhere only because a part of the map is missing.
    faults_.throw_any();
    open_stairwells(result_.grid, [&](Cell) { return map_.origin; }, faults_);
    faults_.throw_any();
    return std::move(result_);
  }

 private:
  bool names_walls(const Layer& layer) const {
    const std::string_view name = trim(layer.element->text("name"));
    if (walls_.empty()) {
      return is_among(name, kWallWords) || declared_kind(*layer.element) == kWall;
    }
    return std::ranges::any_of(walls_, [&](const std::string& wanted) {
      return equals_any_case(wanted, name) || equals_any_case(wanted, layer.path);
    });
  }

  /// Lays the layer's own attributes over those of its group.
  void read_attributes(Layer& layer) const {
    const Element& element = *layer.element;
    layer.is_walls |= names_walls(layer);
    layer.frame.offset.x += element.number("offsetx");
    layer.frame.offset.y += element.number("offsety");
    const std::string_view written = element.property("level");
    if (written.empty()) return;
    const auto level = parse_integer(written);
    if (!level || *level < 0 || *level >= kMostCellsASide) {
      element.refuse(fmt::format("a level is a whole number from 0 to {}, not {}",
                                 kMostCellsASide - 1, quote(written)));
    }
    layer.frame.level = static_cast<std::int32_t>(*level);
  }

  void gather_layers(const Element& parent, const Layer& group) {
    for (const Element& element : parent.children) {
      if (!is_among(element.tag, "layer objectgroup group")) continue;
      Layer layer = group;
      layer.element = &element;
      layer.path += (group.path.empty() ? "" : "/") + std::string(element.text("name"));
      faults_.attempt([&] { read_attributes(layer); });
      layers_.push_back(layer);
      if (element.tag == "group") gather_layers(element, layer);
    }
  }

  void check_choice_of_walls() {
    std::vector<std::string> names;
    std::vector<std::string> quoted;
    for (const Layer& layer : layers_) {
      names.emplace_back(trim(layer.element->text("name")));
      names.push_back(layer.path);
      quoted.push_back(quote(layer.path));
    }
    const std::string listed = "The layers are: " + (quoted.empty() ? "none" : join(quoted, ", "));
    for (const std::string& wanted : walls_) {
      if (equals_any_case(wanted, "none") || is_listed(names, wanted)) continue;
      const std::string hint = did_you_mean(wanted, names);
      faults_.add(fmt::format("{}: no layer is called {}{} {}", map_.origin, quote(wanted),
                              hint.empty() ? "." : hint, listed));
    }
    // After a fault, what could not be read may be what tells the walls.
    if (faults_.empty() && walls_.empty() && !tilesets_.has_walls() &&
        std::ranges::none_of(layers_, &Layer::is_walls)) {
      faults_.add(
          map_.origin +
          ": it is unclear what the walls are. Choose a layer with --walls LAYER "
          "(walls = \"LAYER\" in world.toml, or \"none\"), call one 'walls', or give tiles the "
          "property 'wall'. " +
          listed);
    }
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
    const Frame& frame = layer.frame;
    const Patch patch{&layer,
                      &holder,
                      box.integer("x") + std::llround(frame.offset.x / frame.tile.x),
                      box.integer("y") + std::llround(frame.offset.y / frame.tile.y),
                      box.integer("width", map_.integer("width")),
                      box.integer("height", map_.integer("height"))};
    count_drawn(box, patch.width, patch.height);
    patches_.push_back(patch);
  }

  void count_drawn(const Element& element, std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 0 || std::max(width, height) > kMostCellsASide) {
      element.refuse(fmt::format("this is {} by {} cells; the limit is {} a side", width, height,
                                 kMostCellsASide));
    }
    drawn_ += width * height;
    if (drawn_ > kMostCellsDrawn) {
      faults_.stop(fmt::format("{}: the limit is {} cells over all layers", element.origin,
                               kMostCellsDrawn));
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
    const char own = tilesets_.kind_of(tile);
    // The user's choice of layers overrules what tiles say of walls.
    if (layer.is_walls) return own == kFloor || !walls_.empty() ? kWall : own;
    return own == kWall && !walls_.empty() ? kFloor : own;
  }

  void read_objects(const Layer& layer) {
    Frame frame = layer.frame;
    frame.offset.x -= static_cast<double>(left_) * frame.tile.x;
    frame.offset.y -= static_cast<double>(top_) * frame.tile.y;
    for (const Element& object : layer.element->children) {
      if (object.tag == "object") faults_.attempt([&] { read_object(object, layer, frame); });
    }
  }

  void read_object(Element object, const Layer& layer, const Frame& frame) {
    const std::string_view alignment = tilesets_.complete(object);
    const Shape shape(object, frame, alignment);
    if (layer.is_walls) {
      draw_wall(object, shape);
    } else if (auto meaning = interpret(object, trim(layer.element->text("name")), shape)) {
      result_.objects.push_back(std::move(*meaning));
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

  Element map_;
  const std::vector<std::string>& walls_;
  Faults faults_;
  Tilesets tilesets_;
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
