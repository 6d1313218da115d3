#include "hamlet/worlds/loader/tiled/tilesets.h"

#include <algorithm>
#include <iterator>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/terrain.h"
#include "hamlet/proto/text.h"
#include "hamlet/worlds/loader/tiled/tile_data.h"

namespace hamlet::tiled {
namespace {

/// `model` is a template's object, or a tile.
void inherit(Element& object, const Element& model) {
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

}  // namespace

char declared_kind(const Element& element) {
  const auto is = [&](std::string_view word) {
    return equals_any_case(element.kind(), word) || is_true(element.property(word));
  };
  if (const std::string_view rise = element.property("stairs"); !rise.empty()) {
    const auto ways = split("east south west north", ' ');
    for (std::size_t i = 0; i < ways.size(); ++i) {
      if (equals_any_case(rise, ways[i])) return kStairs[i];
    }
    element.refuse("stairs rise to the east, south, west or north, not " + quote(rise));
  }
  if (is("ladder")) return kLadder;
  if (is("air")) return kAir;
  return std::ranges::any_of(split(kWallWords, ' '), is) ? kWall : 0;
}

Element Tilesets::read_named(const Element& user, const std::string& file,
                             std::string_view attribute) {
  try {
    return read_document(source_, beside(file, user.text(attribute)));
  } catch (const InputError& error) {
    user.refuse(error.what());
  }
}

Tilesets::Tileset Tilesets::read_tileset(const Element& entry, const std::string& file) {
  Tileset tileset{entry.text("source").empty() ? entry : read_named(entry, file, "source")};
  for (std::size_t i = 0; i < tileset.element.children.size(); ++i) {
    const Element& tile = tileset.element.children[i];
    if (tile.tag == "tile") tileset.tiles[tile.integer("id")] = i;
  }
  return tileset;
}

void Tilesets::read(const Element& map, Faults& faults) {
  for (const Element& entry : map.children) {
    if (entry.tag != "tileset") continue;
    faults.attempt([&] {
      const std::int64_t first = entry.integer("firstgid", 1);
      const Tileset& tileset = tilesets_[first] = read_tileset(entry, file_);
      for (const auto& tile : tileset.tiles) {
        faults.attempt([&] {
          const char kind = declared_kind(tileset.element.children[tile.second]);
          if (kind != 0) kinds_[first + tile.first] = kind;
        });
      }
    });
  }
}

char Tilesets::kind_of(std::uint32_t tile) const {
  const auto found = kinds_.find(tile);
  return found == kinds_.end() ? kFloor : found->second;
}

bool Tilesets::has_walls() const {
  return std::ranges::any_of(kinds_, [](const auto& tile) { return tile.second == kWall; });
}

const Tilesets::Template& Tilesets::template_of(const Element& object) {
  const std::string file(object.text("template"));
  const auto [entry, is_new] = templates_.try_emplace(file);
  Template& model = entry->second;
  if (!is_new) return model;
  const Element document = read_named(object, file_, "template");
  if (document.child("object") == nullptr) document.refuse("this template has no object");
  model.object = *document.child("object");
  if (const Element* tileset = document.child("tileset")) {
    model.tilesets[tileset->integer("firstgid", 1)] = read_tileset(*tileset, beside(file_, file));
  }
  return model;
}

std::string_view Tilesets::complete(Element& object) {
  const ByFirstTile* tilesets = &tilesets_;
  if (!object.text("template").empty()) {
    const Template& model = template_of(object);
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

}  // namespace hamlet::tiled
