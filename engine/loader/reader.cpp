#include "engine/loader/reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/commands.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

const Setting& empty_table() {
  static const Setting kEmpty;
  return kEmpty;
}

std::string describe(const Setting& setting) {
  return std::visit(Overloaded{[](Setting::Table) { return std::string("a table"); },
                               [](Setting::List) { return std::string("a list"); },
                               [](const std::string& text) { return quote(text); },
                               [](auto plain) { return fmt::format("{}", plain); }},
                    setting.value);
}

}  // namespace

std::string Section::path_of(std::string_view key) const {
  return path_ + (path_.empty() || key.empty() ? "" : ".") + std::string(key);
}

const std::string& Section::origin(std::string_view key) const {
  const Setting* setting = key.empty() ? nullptr : table_->find(key);
  const Setting& nearest = setting != nullptr ? *setting : *table_;
  return nearest.origin.empty() ? reader_->root_.origin : nearest.origin;
}

void Section::fault(std::string_view key, std::string_view cause) const {
  const std::string path = path_of(key);
  add_located_faults(
      printable(fmt::format("{}: {}{}{}", origin(key), path, path.empty() ? "" : ": ", cause)));
}

void Section::add_located_faults(std::string_view faults) const {
  constexpr std::size_t kMostFaults = 200;
  std::vector<std::string>& noted = reader_->faults_;
  if (noted.size() < kMostFaults && std::ranges::find(noted, faults) == noted.end()) {
    noted.emplace_back(faults);
  }
}

void Section::doubt(const std::string& origin, std::string_view cause) const {
  reader_->doubts_.push_back(printable(fmt::format("{}: {}", origin, cause)));
}

void Section::throw_faults() const { reader_->throw_faults(); }

void Section::expected(std::string_view key, const Setting& setting, std::string_view what) const {
  const auto* text = std::get_if<std::string>(&setting.value);
  const bool is_quoted_number =
      text != nullptr && parse_number(*text) && what.find("number") != std::string_view::npos;
  fault(key, fmt::format("expected {}, got {}{}", what, describe(setting),
                         is_quoted_number ? "; leave out the quotes" : ""));
}

bool Section::has(std::string_view key) const {
  reader_->asked_[table_].emplace_back(key);
  return table_->find(key) != nullptr;
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> keys;
  keys.reserve(table_->children.size());
  for (const Setting& child : table_->children) keys.push_back(child.key);
  return keys;
}

const Setting* Section::value_of(std::string_view key, bool required) const {
  if (!has(key)) {
    if (required) fault(key, "this setting is missing");
    return nullptr;
  }
  const Setting* setting = table_->find(key);
  reader_->read_.insert(setting);
  return setting;
}

const Setting* Section::raw(std::string_view key) const { return value_of(key, false); }

std::vector<const Setting*> Section::elements_of(std::string_view key) const {
  const Setting* setting = raw(key);
  if (setting == nullptr) return {};
  if (!setting->is_list()) return {setting};
  std::vector<const Setting*> elements;
  elements.reserve(setting->children.size());
  for (const Setting& element : setting->children) elements.push_back(&element);
  return elements;
}

bool Section::flag(std::string_view key, std::optional<bool> fallback) const {
  const Setting* setting = value_of(key, !fallback);
  if (setting == nullptr) return fallback.value_or(false);
  if (const auto* value = std::get_if<bool>(&setting->value)) return *value;
  const auto* word = std::get_if<std::string>(&setting->value);
  if (word != nullptr && equals_any_case(*word, "true")) return true;
  if (word == nullptr || !equals_any_case(*word, "false")) expected(key, *setting, "true or false");
  return false;
}

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most,
                              std::optional<std::int64_t> fallback) const {
  const Setting* setting = value_of(key, !fallback);
  if (setting == nullptr) return fallback.value_or(least);
  const auto* value = std::get_if<std::int64_t>(&setting->value);
  if (value != nullptr && *value >= least && *value <= most) return *value;
  expected(key, *setting, fmt::format("a whole number from {} to {}", least, most));
  return fallback.value_or(least);
}

double Section::as_number(std::string_view key, const Setting& setting, double least,
                          double most) const {
  std::optional<double> value;
  if (const auto* real = std::get_if<double>(&setting.value)) value = *real;
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value)) {
    value = static_cast<double>(*whole);
  }
  if (value && *value >= least && *value <= most) return *value;
  expected(key, setting, fmt::format("a number from {} to {}", least, most));
  return least;
}

double Section::number(std::string_view key, double least, double most,
                       std::optional<double> fallback) const {
  const Setting* setting = value_of(key, !fallback);
  return setting == nullptr ? fallback.value_or(least) : as_number(key, *setting, least, most);
}

std::string Section::as_text(std::string_view key, const Setting& setting) const {
  if (const auto* value = std::get_if<std::string>(&setting.value)) return *value;
  expected(key, setting, "text in quotes");
  return {};
}

std::string Section::text(std::string_view key, std::optional<std::string_view> fallback) const {
  const Setting* setting = value_of(key, !fallback);
  return setting == nullptr ? std::string(fallback.value_or("")) : as_text(key, *setting);
}

std::size_t Section::as_choice(std::string_view key, const Setting& setting,
                               const std::vector<std::string>& words) const {
  const auto* word = std::get_if<std::string>(&setting.value);
  for (std::size_t i = 0; word != nullptr && i < words.size(); ++i) {
    if (equals_any_case(words[i], *word)) return i;
  }
  fault(key, fmt::format("expected one of [{}], got {}{}", join(words, ", "), describe(setting),
                         word != nullptr ? did_you_mean(*word, words) : ""));
  return 0;
}

std::size_t Section::choice(std::string_view key, const std::vector<std::string>& words,
                            std::optional<std::size_t> fallback) const {
  const Setting* setting = value_of(key, !fallback);
  return setting == nullptr ? fallback.value_or(0) : as_choice(key, *setting, words);
}

std::vector<std::string> Section::texts(std::string_view key) const {
  std::vector<std::string> values;
  for (const Setting* element : elements_of(key)) values.push_back(as_text(key, *element));
  return values;
}

std::vector<std::size_t> Section::choices(std::string_view key,
                                          const std::vector<std::string>& words) const {
  std::vector<std::size_t> values;
  for (const Setting* element : elements_of(key)) {
    const std::size_t index = as_choice(key, *element, words);
    if (index < words.size()) values.push_back(index);
  }
  return values;
}

std::vector<double> Section::numbers(std::string_view key, double least, double most) const {
  std::vector<double> values;
  for (const Setting* element : elements_of(key)) {
    values.push_back(as_number(key, *element, least, most));
  }
  return values;
}

Section Section::section(std::string_view key) const {
  const Setting* setting = raw(key);
  if (setting != nullptr && !setting->is_table()) expected(key, *setting, "a table");
  if (setting == nullptr || !setting->is_table()) return {*reader_, empty_table(), path_of(key)};
  reader_->asked_.try_emplace(setting);
  return {*reader_, *setting, path_of(key)};
}

std::vector<Section> Section::sections(std::string_view key) const {
  std::vector<Section> tables;
  if (const Setting* setting = raw(key); setting != nullptr && setting->is_list()) {
    for (const Setting& element : setting->children) {
      if (element.is_table()) {
        tables.push_back({*reader_, element, path_of(key)});
      } else {
        expected(key, element, "a table");
      }
    }
    return tables;
  }
  const Section parent = section(key);
  for (const Setting& child : parent.table_->children) {
    Section table = parent.section(child.key);
    if (child.is_table()) tables.push_back(std::move(table));
  }
  return tables;
}

Attributes Section::attributes() const {
  Attributes result;
  for (const std::string& key : keys()) {
    const auto add_inner = [&](Setting::Table) {
      for (Attribute& inner : section(key).attributes()) {
        result.push_back({key + '.' + inner.name, std::move(inner.value)});
      }
    };
    std::visit(Overloaded{add_inner, [&](Setting::List) { fault(key, "a list cannot stand here"); },
                          [&](const auto& plain) { result.push_back({key, plain}); }},
               raw(key)->value);
  }
  return result;
}

void SettingsReader::refuse_unknown_keys() { refuse_unknown_keys(root()); }

void SettingsReader::refuse_unknown_keys(const Section& section) {
  for (const Setting& child : section.table_->children) {
    if (section.table_->is_table() && !read_.contains(&child)) {
      const bool is_flag = section.path_.empty() && (child.key == "seed" || child.key == "loss");
      section.fault(child.key, "no such setting" +
                                   (is_flag ? "; use the flag --" + child.key
                                            : did_you_mean(child.key, asked_[section.table_])));
    } else if (child.is_list() || asked_.contains(&child)) {
      refuse_unknown_keys({*this, child, section.path_of(child.key)});
    }
  }
}

void SettingsReader::throw_faults() const {
  if (faults_.empty()) return;
  std::vector<std::string> lines = faults_;
  lines.insert(lines.end(), doubts_.begin(), doubts_.end());
  throw InputError(join(lines, "\n"));
}

}  // namespace hamlet
