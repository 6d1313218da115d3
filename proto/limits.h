#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "hamlet/proto/session.h"
#include "proto/interventions.h"

namespace hamlet {

namespace limits {
inline constexpr std::size_t kNameBytes = 64;
inline constexpr std::size_t kTextBytes = 1024;
inline constexpr std::size_t kAttributeNameBytes = 256;
inline constexpr std::size_t kAttributes = 32;  ///< On a body, an act or an appraisal.
inline constexpr std::size_t kAttributeBytes = 4096;
inline constexpr std::size_t kLineBytes = 128 * 1024;
inline constexpr std::size_t kMessageBytes = 1024 * 1024;
inline constexpr std::int32_t kCoordinate = 100'000'000;
inline constexpr std::size_t kInterventions = 1024;  ///< In one tick.

// For one agent in one tick.
inline constexpr std::size_t kCommands = 128;
inline constexpr std::size_t kSpeeches = 32;
inline constexpr std::size_t kReportBytes = 64 * 1024;
}  // namespace limits

/// Letters of any script, digits, `_`, `-` and `.`: what can stand in a `To:` list.
constexpr bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-' || c == '.' || static_cast<unsigned char>(c) >= 0x80;
}

// The same checks stand behind every transport. Each gives the first error, or nothing.
std::optional<Error> check_name(std::string_view name);
std::optional<Error> check(const Attributes& attributes);
std::optional<Error> check(const Join& join);
std::optional<Error> check(const Command& command);
std::optional<Error> check(const Intervention& intervention);
std::optional<Error> check(const Report& report);

/// What counts against kAttributeBytes and kReportBytes: text, plus 8 a number and 8 an entry.
std::size_t weight(const Attributes& attributes);
std::size_t weight(const Report& report);

}  // namespace hamlet
