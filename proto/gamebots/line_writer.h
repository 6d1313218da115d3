#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/space.h"

namespace hamlet::gamebots {

inline constexpr std::string_view kAttributePrefix = "@";

/// Appends one line, `TYPE {Key value} ...`, to a string. The line ends when the writer does.
class LineWriter {
 public:
  LineWriter(std::string& out, std::string_view type) : out_(out) { out_ += type; }
  ~LineWriter() { out_ += "\r\n"; }
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;

  /// With the native dialect's backslash escapes.
  LineWriter& text(std::string_view key, std::string_view value);
  /// For the classic dialect, which has no escapes: `}`, CR and LF become `_`.
  LineWriter& plain(std::string_view key, std::string_view value);
  /// Left out if empty.
  LineWriter& optional_text(std::string_view key, std::string_view value);
  LineWriter& integer(std::string_view key, std::int64_t value);
  /// In the fewest digits that read back exactly.
  LineWriter& number(std::string_view key, double value);
  LineWriter& flag(std::string_view key, bool value);
  LineWriter& triple(std::string_view key, Vec3 value);
  LineWriter& attribute(const Attribute& attribute, std::string_view prefix = kAttributePrefix);
  LineWriter& attributes(const Attributes& values, std::string_view prefix = kAttributePrefix);

 private:
  void open(std::string_view key);
  void append_escaped(std::string_view value);

  std::string& out_;
};

/// A line with no keys.
inline void write_word(std::string_view type, std::string& out) {
  const LineWriter line(out, type);
}

}  // namespace hamlet::gamebots
