#include "engine/loader/looks.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "engine/loader/built_in.h"
#include "engine/loader/images.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

void check_choices(const Section& table, const std::vector<std::string>& palette) {
  for (const std::string& name : table.keys()) table.choice(name, palette);
}

/// Reads the `colour` and the `image` that most things may have.
class SurfaceReader {
 public:
  explicit SurfaceReader(WorldSource& source) : source_(source) {}

  void read(const Section& section) {
    read_colour(section);
    read_image(section);
  }

  void read_ground(const Section& table, const std::string& key) {
    const std::vector<std::string> grounds{"tiles", "grass", "paving", "boards", "carpet"};
    if (const Setting* ground = table.raw(key); ground != nullptr && ground->is_table()) {
      table.section(key).choice("ground", grounds, 0);
      read(table.section(key));
    } else {
      table.choice(key, grounds, 0);
    }
  }

  void read_image(const Section& section) {
    if (!section.has("image")) return;
    try {
      add_image(section.text("image"));
    } catch (const InputError& error) {
      section.fault("image", error.what());
    }
  }

  const ImageTypes& images() const { return images_; }

 private:
  static constexpr std::size_t kMostImages = 64;
  static constexpr std::size_t kMostBytesInAll = std::size_t{4} << 20U;

  void add_image(const std::string& file) {
    if (images_.contains(file)) return;
    const std::filesystem::path path(file);
    if (path.is_absolute() || std::count(path.begin(), path.end(), "..") != 0 ||
        file.find_first_of(std::string_view(":\0", 2)) != std::string::npos) {
      throw InputError("name a file inside the world's folder, such as \"art/gold.png\", not " +
                       quote(file));
    }
    if (!is_image_file(file)) {
      throw InputError("name a file that ends in .png, .jpg, .jpeg, .webp or .svg, not " +
                       quote(file));
    }
    if (images_.size() == kMostImages || bytes_ > kMostBytesInAll) throw_too_much();
    const std::string& bytes = source_.read(file);
    bytes_ += bytes.size();
    try {
      images_.emplace(file, image_media_type(bytes));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", source_.display_path(file), error.what()));
    }
    if (bytes_ > kMostBytesInAll) throw_too_much();
  }

  [[noreturn]] static void throw_too_much() {
    throw InputError(fmt::format("the limit for a world is {} images, and {} MiB of them",
                                 kMostImages, kMostBytesInAll >> 20U));
  }

  WorldSource& source_;
  ImageTypes images_;
  std::size_t bytes_ = 0;
};

Setting built_in_looks() {
  Setting all;
  for (const EmbeddedFile& file : built_in_world_files()) {
    if (split(file.path, '/')[1] != kLooksFile) continue;
    WorldSource source("", kLooksFile, {{kLooksFile, std::string(file.bytes)}});
    const Setting root = load_settings(source);
    for (Setting table : root.find("looks")->children) {
      // These would not suit another world, or would hide what it means to show.
      if (table.key == "map" || table.key == "doors" || table.key == "figures") continue;
      for (Setting& look : table.children) {
        std::erase_if(look.children, [](const Setting& part) { return part.key == "image"; });
      }
      auto same = std::ranges::find(all.children, table.key, &Setting::key);
      if (same == all.children.end()) same = all.children.insert(same, {.key = table.key});
      // Where two worlds have a look for one name, the later one's counts.
      for (const Setting& look : table.children) {
        std::erase_if(same->children, [&](const Setting& other) { return other.key == look.key; });
        same->children.push_back(look);
      }
    }
  }
  return all;
}

}  // namespace

std::string read_colour(const Section& section, std::string_view fallback) {
  std::string colour = section.text("colour", fallback);
  if (colour.size() != 7 || colour[0] != '#' ||
      lower(colour).find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
    section.fault("colour", "expected a colour such as \"#d62246\", got " + quote(colour));
  }
  return colour;
}

// The gestures and shapes are those of gestures.ts and things.ts in web/viewer/stage.
ImageTypes read_looks(const Section& root, WorldSource& source) {
  const Section looks = root.section("looks");
  SurfaceReader surfaces(source);
  check_choices(looks.section("actions"), {"lean_in", "hug", "pet", "swipe", "kick", "lunge",
                                           "wave", "turn_away", "hand_over", "stoop"});
  const Section places = looks.section("places");
  for (const std::string& name : places.keys()) surfaces.read_ground(places, name);
  surfaces.read_ground(looks.section("map"), "floor");
  surfaces.read(looks.section("map").section("walls"));
  for (const Section& door : looks.sections("doors")) read_colour(door);
  for (const char* table : {"items", "marks"}) {
    for (const Section& thing : looks.sections(table)) {
      thing.choice("shape",
                   {"ball",    "berry", "block", "bomb",   "book",    "burst", "chest",  "coin",
                    "crate",   "cross", "crown", "cup",    "diamond", "dot",   "flag",   "flame",
                    "flower",  "fruit", "key",   "lamp",   "letter",  "melon", "nugget", "plate",
                    "pumpkin", "rope",  "sign",  "square", "sword",   "table"},
                   0);
      surfaces.read(thing);
    }
  }
  check_choices(looks.section("figures"), {"always", "at_the_end", "never"});
  for (const Section& field : looks.sections("fields")) {
    surfaces.read(field);
    if (field.numbers("cover", 0, 1).size() != (field.has("cover") ? 2U : 0U)) {
      field.fault("cover", "expected two numbers, for the faintest and the strongest cells");
    }
    field.integer("layer", 0, 100, 0);
    field.flag("flames", false);
  }
  for (const Section& body : looks.sections("bodies")) {
    if (equals_any_case(body.name(), "dress") || equals_any_case(body.name(), "crest")) {
      body.attributes();
    } else {
      body.text("image");  // It is required.
      surfaces.read_image(body);
      body.section("shows").attributes();
    }
  }
  for (const Section& guest : looks.sections("guests")) guest.attributes();
  check_choices(looks.section("buttons").section("actions"), {"kind", "hostile", "plain"});
  looks.section("buttons").texts("proposals");
  return surfaces.images();
}

Setting with_borrowed_looks(const Setting* own) {
  static const Setting built_in = built_in_looks();
  Setting looks = own != nullptr ? *own : Setting();
  for (const Setting& table : built_in.children) {
    if (looks.find(table.key) == nullptr) looks.children.push_back(table);
  }
  return looks;
}

}  // namespace hamlet
