#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loader/settings.h"
#include "hamlet/proto/attributes.h"

namespace hamlet {

class SettingsReader;

/// A table of settings, read with types and ranges. A fault is noted and a harmless value is
/// returned, so that one pass finds every fault. A key without a fallback is required.
class Section {
 public:
  /// The table's own key, such as "Bruno" for `[cast.Bruno]`.
  const std::string& name() const { return table_->key; }
  bool has(std::string_view key) const;
  /// In the order written.
  std::vector<std::string> keys() const;

  bool flag(std::string_view key, std::optional<bool> fallback = {}) const;
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most,
                       std::optional<std::int64_t> fallback = {}) const;
  double number(std::string_view key, double least, double most,
                std::optional<double> fallback = {}) const;
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  /// The index of the chosen word, matched in any letter case.
  std::size_t choice(std::string_view key, const std::vector<std::string>& words,
                     std::optional<std::size_t> fallback = {}) const;

  // A missing list is empty, and a single value is a list of one.
  std::vector<std::string> texts(std::string_view key) const;
  std::vector<std::size_t> choices(std::string_view key,
                                   const std::vector<std::string>& words) const;
  std::vector<double> numbers(std::string_view key, double least, double most) const;

  /// A missing table is empty.
  Section section(std::string_view key) const;
  /// The tables inside a table (`[key.name]`) or a list (`[[key]]`), in the order written.
  std::vector<Section> sections(std::string_view key) const;
  /// This table's plain values, with those of inner tables under dotted names.
  Attributes attributes() const;
  /// The setting as it was written, or null, for values that may take several forms.
  const Setting* raw(std::string_view key) const;

  /// Notes a fault at that key, or at this table if the key is empty or missing.
  void fault(std::string_view key, std::string_view cause) const;
  /// Notes faults whose lines already name their file and line.
  void add_located_faults(std::string_view faults) const;
  /// Notes a likely mistake that does not keep the world from running. `hamlet check` reports it.
  void doubt(const std::string& origin, std::string_view cause) const;
  /// Where that key was written, or this table if the key is empty or missing.
  const std::string& origin(std::string_view key = {}) const;
  /// For when there is no use in reading on.
  void throw_faults() const;

 private:
  friend class SettingsReader;

  Section(SettingsReader& reader, const Setting& table, std::string path)
      : reader_(&reader), table_(&table), path_(std::move(path)) {}

  std::string path_of(std::string_view key) const;
  const Setting* value_of(std::string_view key, bool required) const;
  std::vector<const Setting*> elements_of(std::string_view key) const;
  void expected(std::string_view key, const Setting& setting, std::string_view what) const;
  double as_number(std::string_view key, const Setting& setting, double least, double most) const;
  std::string as_text(std::string_view key, const Setting& setting) const;
  std::size_t as_choice(std::string_view key, const Setting& setting,
                        const std::vector<std::string>& words) const;

  SettingsReader* reader_;
  const Setting* table_;
  std::string path_;
};

/// One pass over a world's settings, by the server's loader and the cast's alike.
class SettingsReader {
 public:
  explicit SettingsReader(const Setting& root) : root_(root) {}

  Section root() { return {*this, root_, ""}; }

  /// Notes a fault for each key that nobody has asked for. Call it when all have read their parts.
  void refuse_unknown_keys();
  /// Throws one InputError with every fault noted, a line each, if there are any. The doubts
  /// follow them.
  void throw_faults() const;
  const std::vector<std::string>& doubts() const { return doubts_; }

 private:
  friend class Section;

  void refuse_unknown_keys(const Section& section);

  const Setting& root_;
  std::set<const Setting*> read_;
  std::map<const Setting*, std::vector<std::string>> asked_;
  std::vector<std::string> faults_;
  std::vector<std::string> doubts_;
};

}  // namespace hamlet
