#include "engine/loader/settings.h"

#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/files.h"
#include "engine/loader/counted_cast.h"
#include "engine/loader/faults.h"
#include "engine/loader/lay_over.h"
#include "engine/loader/looks.h"
#include "engine/loader/map_file.h"
#include "engine/loader/teams.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::size_t kMostTomlBytes = std::size_t{1} << 20U;
constexpr std::size_t kMostKeysInTable = 4096;
/// toml++ bounds the nesting of values but not of dotted keys, and recurses over both.
constexpr std::ptrdiff_t kMostDotsInKey = 64;

/// Where values come from: a file, whose lines are numbered, or an override.
struct Origin {
  std::string name;
  bool has_lines = false;

  std::string at(const toml::source_region& region) const {
    return has_lines ? fmt::format("{}:{}", name, std::max(region.begin.line, 1U)) : name;
  }
};

Setting convert(std::string_view key, const toml::node& node, const Origin& origin);

void convert_table(const toml::table& table, const Origin& origin, Setting& setting) {
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, child] : table) entries.emplace_back(&key, &child);
  if (entries.size() > kMostKeysInTable) {
    throw InputError(
        fmt::format("{}: the limit is {} keys in a table", setting.origin, kMostKeysInTable));
  }
  std::ranges::stable_sort(
      entries, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
  for (const auto& [key, child] : entries) {
    if (const Setting* earlier = setting.find(key->str())) {
      throw InputError(fmt::format("{}: {} repeats {} of {}; letter case does not tell keys apart",
                                   origin.at(key->source()), quote(key->str()), quote(earlier->key),
                                   earlier->origin));
    }
    setting.children.push_back(convert(key->str(), *child, origin));
  }
}

Setting convert(std::string_view key, const toml::node& node, const Origin& origin) {
  Setting setting{.key = std::string(key), .origin = origin.at(node.source())};
  if (const auto* table = node.as_table()) {
    convert_table(*table, origin, setting);
  } else if (const auto* list = node.as_array()) {
    setting.value = Setting::List{};
    for (const toml::node& element : *list)
      setting.children.push_back(convert("", element, origin));
  } else if (node.is_boolean()) {
    setting.value = node.ref<bool>();
  } else if (node.is_integer()) {
    setting.value = node.ref<std::int64_t>();
  } else if (node.is_floating_point()) {
    setting.value = node.ref<double>();
  } else if (node.is_string()) {
    setting.value = node.ref<std::string>();
  } else {
    throw InputError(
        fmt::format("{}: a date or a time is not a setting; put it in quotes", setting.origin));
  }
  return setting;
}

void check_key_depth(std::string_view line, const std::string& where) {
  if (trim(line).starts_with('#')) return;
  std::ptrdiff_t dots = 0;
  char before = '.';
  for (const char c : line) {
    if (c == '=' || c == ',') dots = 0;
    if (c == '.' && before != '.' && ++dots > kMostDotsInKey) {
      throw InputError(fmt::format("{}: a key has more than {} parts", where, kMostDotsInKey));
    }
    before = c;
  }
}

/// For what a word processor or Windows puts into a line.
std::string_view hint_for_bad_line(std::string_view line) {
  for (const std::string_view curly : {"“", "”", "„", "‘", "’"}) {
    if (line.find(curly) != std::string_view::npos) return "; use straight quotes, not curly ones";
  }
  return line.find('\\') == std::string_view::npos ? "" : "; in a path, write / in place of \\";
}

Setting parse_toml(const std::string& written, const Origin& origin) {
  if (written.size() > kMostTomlBytes) {
    throw InputError(
        fmt::format("{}: larger than the limit of {} bytes", origin.name, kMostTomlBytes));
  }
  std::string text;
  int number = 0;
  for (const std::string_view line : split_lines(written)) {
    check_key_depth(line, fmt::format("{}:{}", origin.name, ++number));
    text.append(line) += '\n';
  }
  try {
    return convert("", toml::parse(text), origin);
  } catch (const toml::parse_error& error) {
    const std::vector<std::string_view> lines = split_lines(text);
    const std::size_t row = error.source().begin.line - 1;
    throw InputError(fmt::format("{}:{}: {}{}", origin.at(error.source()),
                                 error.source().begin.column, error.description(),
                                 row < lines.size() ? hint_for_bad_line(lines[row]) : ""));
  }
}

Setting parse_file(WorldSource& source, const std::string& file) {
  return parse_toml(source.read(file), {source.display_path(file), true});
}

/// A value that is not TOML is plain text, so that a shell user can leave out the quotes.
Setting parse_override(const std::string& assignment) {
  const Origin origin{"--set " + printable(assignment)};
  const std::size_t equals = assignment.find('=');
  const auto path = split(std::string_view(assignment).substr(0, equals), '.');
  if (equals == std::string::npos || !is_valid_utf8(assignment) ||
      std::ranges::any_of(path, [](std::string_view part) { return trim(part).empty(); })) {
    throw InputError(fmt::format("{}: expected key=value", origin.name));
  }
  check_key_depth(assignment, "--set");
  const std::string text(trim(std::string_view(assignment).substr(equals + 1)));
  Setting setting{.origin = origin.name, .value = text};
  try {
    const toml::table parsed = toml::parse("value=" + text);
    if (parsed.size() == 1) setting = convert("", *parsed.get("value"), origin);
  } catch (const toml::parse_error&) {
    if (const auto number = parse_number(text)) setting.value = *number;
  }
  for (auto part = path.rbegin(); part != path.rend(); ++part) {
    setting.key = trim(*part);
    Setting parent{.origin = origin.name};
    parent.children.push_back(std::move(setting));
    setting = std::move(parent);
  }
  return setting;
}

Setting parse_with_includes(WorldSource& source, Faults& faults) {
  Setting main = parse_file(source, source.main_file());
  Setting root{.origin = main.origin};
  if (source.files().contains(kLooksFile)) {
    faults.attempt([&] {
      const Setting file = parse_file(source, kLooksFile);
      if (const Setting* looks = file.find("looks")) root.children.push_back(*looks);
    });
  }
  if (const Setting* include = main.find("include")) {
    for (const Setting& entry : include->is_list() ? include->children : std::vector{*include}) {
      const auto* file = std::get_if<std::string>(&entry.value);
      if (file == nullptr) {
        faults.add(entry.origin + ": include lists file names in quotes");
      } else if (faults.attempt([&] { source.read(*file); }, entry.origin + ": include: ")) {
        faults.attempt([&] { lay_over(root, parse_file(source, *file)); });
      }
    }
    main.children.erase(main.children.begin() + (include - main.children.data()));
  }
  lay_over(root, std::move(main));
  return root;
}

std::string toml_string(std::string_view text) {
  std::string written = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') written += '\\';
    const bool is_control = (c >= 0 && c < ' ') || c == '\x7f';
    written += is_control ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return written + '"';
}

/// On one line.
std::string toml_of(const Setting& setting) {
  std::vector<std::string> parts;
  parts.reserve(setting.children.size());
  for (const Setting& child : setting.children) {
    parts.push_back((setting.is_table() ? toml_string(child.key) + '=' : "") + toml_of(child));
  }
  const auto write = [&]<class Held>(const Held& held) -> std::string {
    if constexpr (std::is_same_v<Held, std::string>) {
      return toml_string(held);
    } else if constexpr (std::is_arithmetic_v<Held>) {
      return fmt::format("{}", held);
    } else {
      return setting.is_table() ? '{' + join(parts, ",") + '}' : '[' + join(parts, ",") + ']';
    }
  };
  return std::visit(write, setting.value);
}

void add_overrides(const std::string& key, const Setting& setting,
                   std::vector<std::string>& overrides) {
  if (!setting.is_table()) return overrides.push_back(key + '=' + toml_of(setting));
  for (const Setting& child : setting.children) {
    add_overrides(key + '.' + child.key, child, overrides);
  }
}

}  // namespace

std::vector<std::string> with_file_read(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view value = trim(std::string_view(assignment).substr(equals + 1));
  if (equals == std::string::npos || !value.starts_with('@') || !lower(value).ends_with(".toml")) {
    return {assignment};
  }
  const std::string path(value.substr(1));
  std::vector<std::string> overrides;
  add_overrides(assignment.substr(0, equals),
                parse_toml(read_text_file(path, kMostTomlBytes), {printable(path), true}),
                overrides);
  if (overrides.empty()) throw InputError(quote(path) + " holds no settings");
  if (overrides.size() > kMostKeysInTable) {
    throw InputError(fmt::format("{}: the limit is {} settings", quote(path), kMostKeysInTable));
  }
  return overrides;
}

const Setting* Setting::find(std::string_view child_key) const {
  for (const Setting& child : children) {
    if (equals_any_case(child.key, child_key)) return &child;
  }
  return nullptr;
}

std::string text_setting(std::string_view key, std::string_view text) {
  return std::string(key) + '=' + toml_string(text);
}

Setting load_settings(WorldSource& source) {
  Setting root{.origin = source.display_path(source.main_file())};
  Faults faults;
  if (is_bare_map(source)) {
    root.children.push_back({.key = "map", .origin = root.origin, .value = source.main_file()});
  } else {
    faults.attempt([&] { root = parse_with_includes(source, faults); });
  }
  for (const std::string& assignment : source.overrides()) {
    faults.attempt([&] { lay_over(root, parse_override(assignment)); });
  }
  faults.throw_any();
  expand_counted_cast(root);
  add_team_seats(root);
  return root;
}

}  // namespace hamlet
