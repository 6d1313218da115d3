#include "proto/limits.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/unseen.h"
#include "hamlet/proto/text.h"
#include "proto/command_fields.h"

namespace hamlet {
namespace {

constexpr std::size_t kEntryWeight = 8;

/// Runs checks in a row and keeps the first error.
struct Checker {
  std::optional<Error> error;

  void fail(std::string_view code, std::string cause) {
    if (!error) error.emplace(code, std::move(cause));
  }

  void text(std::string_view what, std::string_view value, std::size_t most = limits::kTextBytes) {
    if (value.size() > most) {
      fail(error_code::kLimit,
           fmt::format("{} has {} bytes; the limit is {}", what, value.size(), most));
    } else if (!is_valid_utf8(value)) {
      fail(error_code::kBadValue, fmt::format("{} is not valid UTF-8: {}", what, quote(value)));
    }
  }

  void name(std::string_view what, std::string_view value, std::size_t most = limits::kNameBytes) {
    text(what, value, most);
    const auto starts_c1_control = [](char lead, unsigned char next) {
      return lead == '\xC2' && next < 0xA0;
    };
    const bool has_c1_control = std::ranges::adjacent_find(value, starts_c1_control) != value.end();
    if (value.empty() || !std::ranges::all_of(value, is_name_character) || has_c1_control) {
      fail(error_code::kBadValue,
           fmt::format("{} must be letters, digits, '_', '-' or '.', not {}", what, quote(value)));
    }
  }

  void number(std::string_view what, double value) {
    if (!std::isfinite(value)) {
      fail(error_code::kBadValue, fmt::format("{} is not a finite number", quote(what)));
    }
  }

  void location(Vec3 value) {
    for (const std::int32_t part : {value.x, value.y, value.z}) {
      if (part < -limits::kCoordinate || part > limits::kCoordinate) {
        fail(error_code::kBadValue,
             fmt::format("the coordinate {} is beyond the limit of {}", part, limits::kCoordinate));
      }
    }
  }

  void spot(const Spot& value) {
    if (const auto* place = std::get_if<std::string>(&value)) name("a place's name", *place);
    if (const auto* point = std::get_if<Vec3>(&value)) location(*point);
  }

  void each_attribute(const Attributes& values) {
    for (const Attribute& attribute : values) {
      name("an attribute's name", attribute.name, limits::kAttributeNameBytes);
      if (const auto* words = std::get_if<std::string>(&attribute.value)) {
        text("an attribute", *words);
      }
      if (const auto* real = std::get_if<double>(&attribute.value)) number(attribute.name, *real);
    }
  }

  void attributes(const Attributes& values) {
    if (values.size() > limits::kAttributes || weight(values) > limits::kAttributeBytes) {
      fail(error_code::kLimit, fmt::format("the limit is {} attributes, of {} bytes in all",
                                           limits::kAttributes, limits::kAttributeBytes));
    }
    each_attribute(values);
  }

  void field(Vec3 value, const CommandField& /*field*/) { location(value); }
  void field(const Attributes& values, const CommandField& /*field*/) { attributes(values); }
  void field(const std::string& value, const CommandField& field) {
    if (field.kind == CommandField::kText) return text(field.what, value);
    if (!field.optional || !value.empty()) name(field.what, value);
  }
  void field(std::int32_t value, const CommandField& field) {
    if (field.kind != CommandField::kLength || (value >= 0 && value <= limits::kCoordinate)) return;
    fail(error_code::kBadValue,
         fmt::format("{} must be from 0 to {}, not {}", field.what, limits::kCoordinate, value));
  }

  void deed(const std::string& name) {
    if (name.empty() || name == Reason::kState || std::ranges::count(kCommandNames, name) > 0)
      return;
    const std::vector<std::string> names(kCommandNames.begin(), kCommandNames.end());
    fail(error_code::kBadValue, fmt::format("a reason's deed must be {} or state, not {}",
                                            join(names, ", "), quote(name)));
  }

  void operator()(const Cue& cue) {
    name("a name", cue.agent);
    name("a cue's name", cue.name);
    attributes(cue.attributes);
  }
  void operator()(const Respawn& respawn) {
    name("a name", respawn.agent);
    if (respawn.spot) spot(*respawn.spot);
  }
  void operator()(const SpawnItem& spawn) {
    name("an item's kind", spawn.kind);
    spot(spawn.spot);
  }
  void operator()(const Announce& announce) { text("the message", announce.text); }
  void operator()(const EndScene& end) { text("the reason", end.reason); }
};

}  // namespace

std::optional<Error> check_name(std::string_view name) {
  Checker checker;
  checker.name("a name", name);
  return checker.error;
}

std::optional<Error> check(const Attributes& attributes) {
  Checker checker;
  checker.attributes(attributes);
  return checker.error;
}

std::optional<Error> check(const Join& join) {
  Checker checker;
  if (join.protocol != kProtocolVersion) {
    checker.fail(
        error_code::kVersion,
        fmt::format("this server speaks protocol {}, not {}; use the SDK that came with it",
                    kProtocolVersion, join.protocol));
  }
  if (!join.name.empty()) checker.name("a name", join.name);
  if (const std::string seen = without_hidden_characters(join.name, '?'); seen != join.name) {
    checker.fail(error_code::kBadValue,
                 "a name may have no blank or invisible character, as at the ? in " + quote(seen));
  }
  checker.attributes(join.shown);
  return checker.error;
}

std::optional<Error> check(const Command& command) {
  Checker checker;
  walk_fields(command, [&](const auto& value, const CommandField& field, std::size_t /*position*/) {
    checker.field(value, field);
  });
  return checker.error;
}

std::optional<Error> check(const Intervention& intervention) {
  Checker checker;
  std::visit(checker, intervention);
  return checker.error;
}

std::optional<Error> check(const Report& report) {
  Checker checker;
  for (const Transition& transition : report.transitions) {
    checker.text("a state", transition.from);
    checker.text("a state", transition.to);
    checker.text("a reason", transition.reason);
  }
  for (const Appraisal& appraisal : report.appraisals) {
    checker.text("an appraised event", appraisal.event);
    checker.text("a cause", appraisal.cause);
    checker.text("a target", appraisal.target);
    checker.attributes(appraisal.variables);
    checker.attributes(appraisal.emotions);
    checker.attributes(appraisal.grounds);
  }
  for (const Reason& reason : report.reasons) {
    checker.deed(reason.deed);
    checker.text("a reason's detail", reason.detail);
    checker.text("a reason", reason.text);
    checker.attributes(reason.grounds);
  }
  for (const Level& level : report.levels) {
    checker.name("a level's group", level.group);
    checker.name("a level's name", level.name, limits::kAttributeNameBytes);
    checker.number(level.name, level.value);
  }
  checker.each_attribute(report.notes);
  return checker.error;
}

std::size_t weight(const Attributes& attributes) {
  const Overloaded size_of{[](const std::string& text) { return text.size(); },
                           [](const Field& field) { return field.size() * kEntryWeight; },
                           [](const auto&) { return kEntryWeight; }};
  std::size_t total = 0;
  for (const Attribute& attribute : attributes) {
    total += kEntryWeight + attribute.name.size() + std::visit(size_of, attribute.value);
  }
  return total;
}

std::size_t weight(const Report& report) {
  std::size_t total = weight(report.notes);
  for (const Transition& transition : report.transitions) {
    total +=
        kEntryWeight + transition.from.size() + transition.to.size() + transition.reason.size();
  }
  for (const Appraisal& appraisal : report.appraisals) {
    total += kEntryWeight + appraisal.event.size() + appraisal.cause.size() +
             appraisal.target.size() + weight(appraisal.variables) + weight(appraisal.emotions) +
             weight(appraisal.grounds);
  }
  for (const Reason& reason : report.reasons) {
    total += kEntryWeight + reason.deed.size() + reason.detail.size() + reason.text.size() +
             weight(reason.grounds);
  }
  for (const Level& level : report.levels) {
    total += 2 * kEntryWeight + level.group.size() + level.name.size();
  }
  return total;
}

}  // namespace hamlet
