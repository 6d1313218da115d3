#include "engine/loader/world_spec.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/loader/directions.h"
#include "engine/loader/layout.h"
#include "engine/loader/looks.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

constexpr std::int32_t kRunningSpeed = 440;
constexpr std::int64_t kMostPoints = 1'000'000'000;
constexpr double kAnyFeeling = 1e9;

template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Named& entry : list) names.push_back(entry.name);
  return names;
}

std::int32_t read_int(const Section& section, std::string_view key, std::int32_t least,
                      std::int32_t most, std::optional<std::int64_t> fallback) {
  return static_cast<std::int32_t>(section.integer(key, least, most, fallback));
}

/// Written in cells, kept in units.
std::int32_t read_range(const Section& section, std::string_view key, double fallback) {
  const double cells = section.number(key, 0, 2 * kMostCellsASide, fallback);
  return static_cast<std::int32_t>(std::lround(cells * kCellSize));
}

/// Written in degrees.
std::int32_t read_angle(const Section& section, std::string_view key, double fallback) {
  const double degrees = section.number(key, 0, 360, fallback);
  return static_cast<std::int32_t>(std::lround(degrees / 360 * kFullTurn));
}

std::string checked_name(const Section& section) {
  if (const auto error = check_name(section.name())) section.fault("", error->text);
  return section.name();
}

Senses read_senses(const Section& section) {
  return {.sight = read_range(section, "sight", 25),
          .field_of_view = read_angle(section, "field_of_view", 360),
          .all_round = read_range(section, "all_round", 1.5),
          .hearing = static_cast<Hearing>(section.choice(
              "hearing", {"sight", "range", "global"}, static_cast<std::size_t>(Hearing::kGlobal))),
          .hearing_range = read_range(section, "hearing_range", 8),
          .muffling = read_range(section, "muffling", 0)};
}

Entrance read_entrance(const Section& section, const LayoutReader& layout, Entrance entrance) {
  const bool flies = section.flag("flies", entrance.travel == Travel::kFlying);
  entrance.travel = flies ? Travel::kFlying : Travel::kWalking;
  entrance.starts = layout.read_starts(section, entrance.travel);
  entrance.yaw = read_angle(section, "facing", 0) % kFullTurn;
  entrance.speed = read_int(section, "speed", kTicksPerSecond, 20 * kRunningSpeed, entrance.speed);
  entrance.shown = section.section("shown").attributes();
  if (const auto error = check(entrance.shown)) section.fault("shown", error->text);
  return entrance;
}

/// As read_entrance, with what the team gives to those who do not say otherwise.
Entrance read_team_entrance(const Section& section, const Section& teams, const Team& team,
                            const LayoutReader& layout, const Entrance& usual) {
  Entrance entrance = read_entrance(section, layout, usual);
  entrance.team = team.name;
  if (!section.has("start") && !layout.has_start_named(section.name())) {
    entrance.starts = layout.read_starts(teams.section(team.name), entrance.travel);
  }
  if (text_attribute(entrance.shown, "colour").empty()) {
    set_attribute(entrance.shown, "colour", team.colour);
  }
  return entrance;
}

/// The colour that the name says, or else the next of a palette.
std::string usual_colour(const std::string& team, std::size_t index) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kColours{
      {{"red", "#d0453a"},
       {"blue", "#3a6fd0"},
       {"green", "#3a9d55"},
       {"yellow", "#d9a921"},
       {"purple", "#8a55c4"},
       {"orange", "#e07b28"},
       {"pink", "#d9609f"},
       {"grey", "#7c8591"}}};
  for (const auto& [name, colour] : kColours) {
    if (equals_any_case(name, team)) return std::string(colour);
  }
  return std::string(kColours[index % kColours.size()].second);
}

std::vector<Team> read_teams(const Section& root, const LayoutReader& layout) {
  std::vector<Team> teams;
  for (const Section& section : root.sections("teams")) {
    if (teams.size() == Team::kMostTeams) {
      section.fault("", fmt::format("the limit is {} teams", Team::kMostTeams));
      section.throw_faults();
    }
    teams.push_back(
        {checked_name(section), read_colour(section, usual_colour(section.name(), teams.size()))});
    if (section.integer("seats", 1, Team::kMostSeats, 0) > 0 || section.has("mind")) {
      section.integer("seats", 1, Team::kMostSeats);
      section.text("mind");
    }
    layout.read_starts(section, layout.usual_travel());  // For its faults, if nobody is on it.
  }
  return teams;
}

void read_seats(const Section& root, const LayoutReader& layout, const Entrance& usual,
                WorldSpec& world) {
  world.teams = read_teams(root, layout);
  const Section teams = root.section("teams");
  const Section guests = root.section("guests");
  world.guests = read_entrance(guests, layout, usual);
  for (const std::size_t index : guests.choices("team", world.team_names())) {
    Team& team = world.teams[index];
    team.guests = read_team_entrance(guests, teams, team, layout, usual);
  }
  for (const Section& section : root.sections("cast")) {
    if (!section.has("mind")) {
      const std::string hint = did_you_mean(section.name(), world.cast_names());
      if (!hint.empty()) section.fault("", "this would be a new character" + hint);
    }
    const auto team =
        std::ranges::find(world.teams, read_team_name(section, "team", world), &Team::name);
    const bool has_team = team != world.teams.end();
    world.cast.push_back({checked_name(section), lower(section.text("mind")),
                          has_team ? read_team_entrance(section, teams, *team, layout, usual)
                                   : read_entrance(section, layout, usual)});
    if (has_team) team->members.push_back(section.name());
  }
  if (std::ssize(world.cast) > world.seats) root.fault("seats", "there are fewer than the cast");
}

std::vector<Script> read_scripts(const Setting& rules, const Section& section,
                                 WorldSource& source) {
  std::vector<Script> scripts;
  for (const Setting& table : rules.children) {
    if (table.find("script") == nullptr) continue;
    const Section module = section.section(table.key);
    const std::string file = module.text("script");
    try {
      if (!lower(file).ends_with(".lua")) throw InputError("name a file that ends in .lua");
      if (scripts.size() == Script::kMostScripts) {
        throw InputError(fmt::format("the limit is {} scripts", Script::kMostScripts));
      }
      if (source.read(file).size() > Script::kMostBytes) {
        throw InputError(
            fmt::format("the limit for a script is {} KiB", Script::kMostBytes / 1024));
      }
      scripts.push_back({table.key, file, source.display_path(file), source.read(file)});
    } catch (const InputError& error) {
      module.fault("script", error.what());
    }
  }
  return scripts;
}

std::string read_item_kind(const Section& section, std::string_view key, const WorldSpec& world) {
  std::string kind = section.text(key);
  std::vector<std::string> kinds;
  for (const Item& item : world.items) {
    if (equals_any_case(item.kind, kind)) return kind;
    kinds.push_back(item.kind);
  }
  // A rule module may still make one.
  if (world.rules.children.empty()) {
    section.doubt(section.origin(key),
                  "no item is of the kind " + quote(kind) + did_you_mean(kind, kinds));
  }
  return kind;
}

ScoreRule read_score(const Section& section, const WorldSpec& world) {
  ScoreRule rule{.points = section.integer("points", -kMostPoints, kMostPoints, 1)};
  const Place* place = nullptr;
  if (section.has("pick_up")) {
    rule.item = read_item_kind(section, "pick_up", world);
    rule.consumes = section.flag("consume", false);
  } else if (section.has("deliver")) {
    rule.item = read_item_kind(section, "deliver", world);
    rule.consumes = section.flag("consume", true);
    place = read_place_name(section, "to", world);
  } else if (section.has("reach")) {
    place = read_place_name(section, "reach", world);
    rule.first_only = section.flag("first_only", false);
  }
  if (place != nullptr) rule.place = *place;
  rule.team = read_team_name(section, "team", world);
  if (rule.item.empty() && !section.has("reach")) {
    section.fault("", "say what scores: pick_up = KIND, deliver = KIND, or reach = PLACE");
  }
  return rule;
}

EndingRule read_ending(const Section& section, const WorldSpec& world) {
  EndingRule ending{.figures = section.section("figures").attributes()};
  if (section.has("score")) ending.score = section.integer("score", 1, kMostPoints);
  if (section.has("team_score")) {
    ending.team_score = section.integer("team_score", 1, kMostPoints);
    if (world.teams.empty()) section.fault("team_score", "this world has no [teams]");
  }
  const bool needs_points = ending.score || ending.team_score;
  if (world.rules.children.empty() &&
      (!ending.figures.empty() || (needs_points && world.scores.empty()))) {
    section.doubt(section.origin(),
                  "this ending cannot come: a score needs [[scores]] or a rule module, and a "
                  "figure needs a rule module");
  }
  return ending;
}

OutcomeSpec read_outcome(const Section& section, const WorldSpec& world) {
  OutcomeSpec outcome{.name = checked_name(section)};
  for (const std::string& action : section.texts("actions")) {
    outcome.actions.push_back(upper(action));
  }
  if (!outcome.actions.empty()) return outcome;
  // `between` becomes a chain, in which each one's feeling for the next must hold.
  const bool mutual = !section.has("of");
  for (const char* key : mutual ? std::vector{"between"} : std::vector{"of", "towards"}) {
    for (const std::size_t index : section.choices(key, world.cast_names())) {
      outcome.between.push_back(world.cast[index].name);
    }
  }
  if (outcome.between.size() != 2) {
    section.fault(mutual ? "between" : "towards",
                  mutual ? "name two of the cast here, or list actions to count"
                         : "name one of the cast in `of`, and one in `towards`");
  } else if (mutual) {
    outcome.between.push_back(outcome.between.front());
  }
  outcome.above = section.number("above", -kAnyFeeling, kAnyFeeling, -kAnyFeeling);
  outcome.below = section.number("below", -kAnyFeeling, kAnyFeeling, kAnyFeeling);
  return outcome;
}

}  // namespace

const Place* WorldSpec::find_place(std::string_view place) const {
  return find_named(places, place);
}

const CastMember* WorldSpec::find_member(std::string_view member) const {
  return find_named(cast, member);
}

const Team* WorldSpec::find_team(std::string_view team) const { return find_named(teams, team); }

const Place* WorldSpec::place_at(Vec3 location) const {
  for (const Place& place : places) {
    if (place.contains(location)) return &place;
  }
  return nullptr;
}

std::vector<std::string> WorldSpec::place_names() const { return names_in(places); }

std::vector<std::string> WorldSpec::cast_names() const { return names_in(cast); }

std::vector<std::string> WorldSpec::team_names() const { return names_in(teams); }
std::vector<std::string> WorldSpec::door_names() const { return names_in(doors); }

std::string read_team_name(const Section& section, std::string_view key, const WorldSpec& world) {
  if (!section.has(key)) return {};
  const Team* team = world.find_team(section.text(key));
  if (team != nullptr) return team->name;
  if (world.teams.empty()) {
    section.fault(key, "this world has no [teams]");
  } else {
    section.choice(key, world.team_names());
  }
  return {};
}

WorldSpec read_world_spec(const Section& root, WorldSource& source) {
  WorldSpec world;
  world.name = printable(root.text("name", source.name()));
  world.ticks = root.integer("ticks", 0, WorldSpec::kMostTicks, 0);
  world.seats = read_int(root, "seats", 1, WorldSpec::kMostSeats, 1000);
  world.secret_seed = root.flag("secret_seed", false);
  const LayoutReader layout(root, source, world);
  world.senses = read_senses(root.section("senses"));
  world.network = read_network_spec(root.section("network"));
  world.reach = read_range(root, "reach", 1.5);
  world.search_budget = read_int(root, "search_budget", 1, 100'000'000, 200'000);
  const Entrance usual{
      .speed = read_int(root, "speed", kTicksPerSecond, 20 * kRunningSpeed, kRunningSpeed),
      .travel = layout.usual_travel()};
  read_seats(root, layout, usual, world);
  for (const Section& section : root.sections("outcome")) {
    world.outcomes.push_back(read_outcome(section, world));
  }
  if (const Setting* rules = root.raw("rules")) {
    world.rules.children.push_back(*rules);
    world.scripts = read_scripts(*rules, root.section("rules"), source);
  }
  for (const Section& section : root.sections("scores")) {
    world.scores.push_back(read_score(section, world));
  }
  world.ending = read_ending(root.section("ending"), world);
  world.directions = std::make_shared<const Directions>(read_directions(root, world));
  read_looks(root, source);
  layout.check();
  return world;
}

WorldSpec load_world_spec(WorldSource& source) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  WorldSpec world = read_world_spec(reader.root(), source);
  reader.throw_faults();
  return world;
}

}  // namespace hamlet
