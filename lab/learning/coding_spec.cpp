#include "lab/learning/coding_spec.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/loader/world_spec.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::learning {
namespace {

enum class Subject { kNone, kOptional, kRequired };

struct Word {
  std::string_view text;
  Subject subject = Subject::kNone;
};

// In the order of the kinds.
constexpr auto kPlaneWords = std::to_array<Word>({{"wall"},
                                                  {"air"},
                                                  {"climb"},
                                                  {"agent"},
                                                  {"teammate"},
                                                  {"opponent"},
                                                  {"shown", Subject::kRequired},
                                                  {"item", Subject::kOptional},
                                                  {"carrying", Subject::kOptional},
                                                  {"place", Subject::kRequired},
                                                  {"column"},
                                                  {"row"},
                                                  {"percept", Subject::kRequired},
                                                  {"cells", Subject::kRequired}});
constexpr auto kActionWords = std::to_array<Word>({{"wait"},
                                                   {"north"},
                                                   {"east"},
                                                   {"south"},
                                                   {"west"},
                                                   {"up"},
                                                   {"down"},
                                                   {"pick_up", Subject::kOptional},
                                                   {"drop", Subject::kOptional},
                                                   {"give", Subject::kOptional},
                                                   {"go_to", Subject::kRequired},
                                                   {"approach", Subject::kOptional},
                                                   {"act", Subject::kRequired},
                                                   {"act_on", Subject::kRequired},
                                                   {"say", Subject::kRequired}});

/// Reads `WORD` or `WORD.SUBJECT`.
template <class Parsed>
Parsed parse_name(std::string_view name, const auto& words, std::string_view what) {
  const std::size_t dot = name.find('.');
  const bool has_dot = dot != std::string_view::npos;
  const auto word = std::ranges::find(words, name.substr(0, dot), &Word::text);
  if (word == words.end()) {
    std::vector<std::string> known;
    known.reserve(words.size());
    for (const Word& each : words) known.emplace_back(each.text);
    throw InputError(fmt::format("the {} {} starts with none of [{}]{}", what, quote(name),
                                 join(known, ", "), did_you_mean(name.substr(0, dot), known)));
  }
  const std::string_view subject = has_dot ? name.substr(dot + 1) : "";
  if (has_dot && word->subject == Subject::kNone) {
    throw InputError(fmt::format("the {} {} should be just '{}'", what, quote(name), word->text));
  }
  if (subject.empty() && (has_dot || word->subject == Subject::kRequired)) {
    throw InputError(fmt::format("the {} {} should be '{}.NAME'", what, quote(name), word->text));
  }
  return {static_cast<typename Parsed::Kind>(word - words.begin()), std::string(subject)};
}

void require_place(const std::string& name, const WorldSpec& world) {
  std::vector<std::string> meant{name};
  if (const std::size_t at = name.find(kOwnTeam); at != std::string::npos) {
    meant = world.team_names();
    for (std::string& team : meant) team = std::string(name).replace(at, kOwnTeam.size(), team);
  }
  for (const std::string& place : meant) {
    if (world.find_place(place) != nullptr) continue;
    throw InputError("there is no place " + quote(place) +
                     did_you_mean(place, world.place_names()));
  }
}

template <class Check>
void read_names(const Section& table, std::string_view key, std::vector<std::string>& names,
                Check check) {
  if (!table.has(key)) return;
  names = table.texts(key);
  if (names.empty() || names.size() > CodingSpec::kMostNames) {
    return table.fault(key, fmt::format("list from 1 to {} names", CodingSpec::kMostNames));
  }
  for (const std::string& name : names) {
    try {
      check(name);
    } catch (const InputError& error) {
      table.fault(key, error.what());
    }
  }
}

}  // namespace

Plane parse_plane(std::string_view name) {
  using enum Plane::Kind;
  auto plane = parse_name<Plane>(name, kPlaneWords, "plane");
  if (plane.kind != kShown && plane.kind != kPercept && plane.kind != kCells) return plane;
  const std::size_t sign = plane.subject.find_first_of(plane.kind == kCells ? "/" : "=/");
  if (sign == std::string::npos) return plane;
  const std::string rest = plane.subject.substr(sign + 1);
  if (plane.subject[sign] == '=') {
    plane.equals = rest;
  } else {
    plane.most = parse_number(rest).value_or(0);
    if (!std::isnormal(plane.most)) {
      throw InputError("the plane " + quote(name) + " needs a number other than 0 after '/'");
    }
  }
  plane.subject.resize(sign);
  return plane;
}

Action parse_action(std::string_view name) {
  return parse_name<Action>(name, kActionWords, "action");
}

CodingSpec read_coding(const Section& root, const WorldSpec& world) {
  const Section table = root.section("learning");
  CodingSpec spec;
  spec.radius =
      static_cast<std::int32_t>(table.integer("radius", 0, CodingSpec::kMostRadius, spec.radius));
  read_names(table, "planes", spec.planes, [&](const std::string& name) {
    const Plane plane = parse_plane(name);
    if (plane.kind == Plane::Kind::kPlace) require_place(plane.subject, world);
  });
  read_names(table, "actions", spec.actions, [&](const std::string& name) {
    const Action action = parse_action(name);
    if (action.kind == Action::Kind::kGoTo) require_place(action.subject, world);
  });
  return spec;
}

}  // namespace hamlet::learning
