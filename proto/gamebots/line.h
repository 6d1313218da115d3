#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/space.h"
#include "proto/gamebots/line_writer.h"

namespace hamlet::gamebots {

/// One line, `TYPE {Key value} ...`, taken apart. Types and keys match in any letter case. Errors
/// throw ProtocolError. A key without a fallback is required.
class Line {
 public:
  /// The text must outlive the reading of its values.
  void parse(std::string_view text);
  /// As the original server reads: no escapes, a value ends at the first `}`, and what stands
  /// between pairs is passed over. It never fails.
  void parse_classic(std::string_view text);

  /// Empty for a blank line.
  std::string_view type() const { return type_; }
  bool is(std::string_view type) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Refuses any other key. An entry that ends in `@` or `.` allows all keys that start with it.
  void allow_only(std::span<const std::string_view> keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const {
    allow_only(std::span(keys.begin(), keys.size()));
  }

  /// Exactly as written, less its escapes.
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  /// As text, without blanks at its ends.
  std::string word(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  std::int64_t integer(std::string_view key, std::optional<std::int64_t> fallback = {}) const;
  std::int32_t integer32(std::string_view key, std::optional<std::int32_t> fallback = {}) const;
  std::vector<std::int64_t> integers(std::string_view key) const;
  double number(std::string_view key) const;
  /// False if missing.
  bool flag(std::string_view key) const;
  /// `x,y,z` or `x,y`, rounded to whole numbers.
  Vec3 triple(std::string_view key) const;
  Attributes attributes(std::string_view prefix = kAttributePrefix) const;

 private:
  struct Pair {
    std::string_view key;
    std::string_view value;
  };

  const Pair* find(std::string_view key) const;
  std::string_view value_of(std::string_view key) const;
  std::string read_text(std::string_view value) const;
  [[noreturn]] void bad_value(std::string_view key, std::string_view wanted) const;

  std::string_view type_;
  std::vector<Pair> pairs_;
  bool escapes_ = true;
};

/// Cuts a stream of bytes into lines, ended by LF or CR LF.
class LineSplitter {
 public:
  explicit LineSplitter(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// The bytes must stay valid until next() has returned nothing.
  void feed(std::string_view bytes) { input_ = bytes; }
  /// The next whole line. Throws ProtocolError once for a line past the limit, and skips it.
  std::optional<std::string_view> next();
  /// What was fed, and follows the last line.
  std::string_view unread() const { return input_; }

 private:
  std::size_t most_bytes_;
  std::string_view input_;
  std::string partial_;
  bool partial_taken_ = false;
  bool skipping_ = false;
};

}  // namespace hamlet::gamebots
