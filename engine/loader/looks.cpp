#include "engine/loader/looks.h"

#include <algorithm>

#include "engine/loader/built_in.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

void check_choices(const Section& table, const std::vector<std::string>& palette) {
  for (const std::string& name : table.keys()) table.choice(name, palette);
}

Setting built_in_looks() {
  Setting all;
  for (const EmbeddedFile& file : built_in_world_files()) {
    if (split(file.path, '/')[1] != kLooksFile) continue;
    WorldSource source("", kLooksFile, {{kLooksFile, std::string(file.bytes)}});
    const Setting root = load_settings(source);
    for (const Setting& table : root.find("looks")->children) {
      auto same = std::ranges::find(all.children, table.key, &Setting::key);
      if (same == all.children.end()) same = all.children.insert(same, {.key = table.key});
      same->children.insert(same->children.end(), table.children.begin(), table.children.end());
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

// The palettes are those that web/viewer/stage draws.
void check_looks(const Section& root) {
  const Section looks = root.section("looks");
  check_choices(looks.section("actions"), {"lean_in", "hug", "pet", "swipe", "kick", "lunge",
                                           "wave", "turn_away", "hand_over", "stoop"});
  check_choices(looks.section("places"), {"tiles", "grass", "paving", "boards", "carpet"});
  for (const Section& item : looks.sections("items")) {
    item.choice("shape", {"diamond", "flower", "fruit", "ball", "key"}, 0);
    read_colour(item);
  }
  for (const Section& mark : looks.sections("marks")) {
    mark.choice("shape", {"diamond", "dot", "square", "cross", "flag", "burst", "flame"}, 0);
    read_colour(mark);
  }
  for (const Section& field : looks.sections("fields")) {
    read_colour(field);
    if (field.numbers("cover", 0, 1).size() != (field.has("cover") ? 2U : 0U)) {
      field.fault("cover", "expected two numbers, for the faintest and the strongest cells");
    }
    field.integer("layer", 0, 100, 0);
    field.flag("flames", false);
  }
  looks.section("bodies").section("dress").attributes();
  for (const Section& guest : looks.sections("guests")) guest.attributes();
  check_choices(looks.section("buttons").section("actions"), {"kind", "hostile", "plain"});
  looks.section("buttons").texts("proposals");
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
