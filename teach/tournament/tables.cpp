#include "teach/tournament/tables.h"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/output/csv.h"
#include "hamlet/proto/text.h"
#include "lab/run/json.h"
#include "server/http/visit.h"
#include "teach/tournament/match.h"
#include "web/pages.h"

namespace hamlet::course {
namespace {

using lab::Json;
using Row = std::vector<std::string>;

std::string fixed(double number, int decimals) { return fmt::format("{:.{}f}", number, decimals); }

Row cells_of(const Measure& measure, int decimals) {
  if (!measure.interval) return {fixed(measure.value, decimals), "", ""};
  return {fixed(measure.value, decimals), fixed(measure.interval->first, decimals),
          fixed(measure.interval->second, decimals)};
}

std::string interval_text(const Measure& measure, int decimals) {
  const Row cells = cells_of(measure, decimals);
  return measure.interval ? cells[1] + " to " + cells[2] : "";
}

Row heading_of_matches(const Results& results) {
  const Row last{"forfeit", "fault", "recording", "round", "replay"};
  Row heading;
  for (const Results::Team& team : results.teams) {
    const bool is_taken = equals_any_case(team.name, "seed") || is_listed(last, team.name);
    heading.push_back((is_taken ? "team." : "") + team.name);
  }
  heading.emplace_back("seed");
  for (const Results::Team& team : results.teams) heading.push_back(team.name + "_points");
  heading.insert(heading.end(), last.begin(), last.end());
  return heading;
}

Row row_of_match(const Results& results, std::size_t number) {
  const Match& match = results.matches[number];
  Row row;
  for (const Side& side : match.sides) row.push_back(results.entrants[side.entry].name);
  row.push_back(std::to_string(match.seed));
  Row forfeits;
  for (std::size_t team = 0; team < match.sides.size(); ++team) {
    const Side& side = match.sides[team];
    row.push_back(match.state == Match::State::kPending ? "" : std::to_string(side.points));
    if (side.forfeits) forfeits.push_back(results.teams[team].name);
  }
  const auto file = [&](const char* extension) {
    return match.state == Match::State::kPlayed ? stem_of_match(number) + extension : "";
  };
  row.insert(row.end(), {join(forfeits, " "), match.fault, file(".hamlet"),
                         std::to_string(match.round + 1), file(".html")});
  return row;
}

// web/standings/data.ts has the types of what the page is given.

Json page_data_of(const Measure& measure) {
  Json object{{"value", measure.value}};
  if (measure.interval) object["interval"] = *measure.interval;
  return object;
}

Json page_data_of(const Standing& s) {
  return {{"entry", s.entry},
          {"rank", s.rank},
          {"won", s.won},
          {"drawn", s.drawn},
          {"lost", s.lost},
          {"forfeited", s.forfeited},
          {"winShare", page_data_of(s.win_share)},
          {"points", page_data_of(s.mean_points)},
          {"score", s.score},
          {"buchholz", s.buchholz},
          {"headToHead", s.head_to_head}};
}

/// As a list, since there may be a million.
Json page_data_of(const Match& match) {
  constexpr std::array kStates{"pending", "played", "off"};
  Json sides = Json::array();
  for (const Side& side : match.sides) sides.push_back({side.entry, side.points, side.forfeits});
  return Json::array({kStates.at(static_cast<std::size_t>(match.state)), match.round + 1,
                      std::move(sides), match.fault, match.account});
}

Json page_data_of(const Results& results) {
  constexpr std::array kRankings{"points", "wins", "swiss"};
  Json teams = Json::array();
  for (const auto& [name, colour] : results.teams) {
    teams.push_back({{"name", name}, {"colour", colour}});
  }
  Json entries = Json::array();
  for (const Entrant& entrant : results.entrants) {
    entries.push_back({{"name", entrant.name},
                       {"fault", entrant.fault},
                       {"account", entrant.account},
                       {"byes", entrant.byes}});
  }
  Json standings = Json::array();
  for (const Standing& each : standings_of(results)) standings.push_back(page_data_of(each));
  Json matches = Json::array();
  for (const Match& match : results.matches) matches.push_back(page_data_of(match));
  return {{"world", results.world},
          {"ranking", kRankings.at(static_cast<std::size_t>(results.ranking))},
          {"unplayed", unplayed_text(results)},
          {"teams", std::move(teams)},
          {"entries", std::move(entries)},
          {"standings", std::move(standings)},
          {"matches", std::move(matches)}};
}

}  // namespace

std::string unplayed_text(const Results& results) {
  const std::size_t planned = planned_matches(results);
  const std::size_t count = planned - results.matches.size() +
                            static_cast<std::size_t>(std::ranges::count(
                                results.matches, Match::State::kPending, &Match::state));
  return count == 0 ? "" : fmt::format("{} of {} matches are not played yet", count, planned);
}

std::string match_text(const Results& results, const Match& match) {
  const auto name = [&](const Side& side) { return results.entrants[side.entry].name; };
  Row sides;
  for (const Side& side : match.sides) {
    sides.push_back(match.sides.size() == 2 && !sides.empty()
                        ? fmt::format("{} {}", side.points, name(side))
                        : fmt::format("{} {}", name(side), side.points));
  }
  return printable(join(sides, " - ") + (match.fault.empty() ? "" : " (" + match.fault + ')'));
}

std::string standings_text(const Results& results) {
  const bool is_swiss = results.ranking == Ranking::kSwiss;
  const auto line = [&](const Row& start, const Row& figures) {
    const std::string middle = is_swiss ? fmt::format("{:>6} {:>8} {:>6} {:>4}", figures[0],
                                                      figures[1], figures[2], figures[3])
                                        : fmt::format("{:>6} {:<16} {:>5} {:<13}", figures[0],
                                                      figures[1], figures[2], figures[3]);
    return fmt::format("{:>3} {:<24} {} {:>4} {:>5} {:>4}\n", start[0], start[1], middle, start[2],
                       start[3], start[4]);
  };
  const std::string unplayed = unplayed_text(results);
  std::string text = unplayed.empty() ? "" : "Partial: " + unplayed + '\n';
  text += line({"", "entry", "won", "drawn", "lost"},
               is_swiss ? Row{"score", "Buchholz", "points", "byes"}
                        : Row{"points", "95% interval", "wins", "95% interval"});
  for (const Standing& s : standings_of(results)) {
    const Entrant& entrant = results.entrants[s.entry];
    const std::string points = fixed(s.mean_points.value, 1);
    text += line({std::to_string(s.rank), printable(entrant.name), std::to_string(s.won),
                  std::to_string(s.drawn), std::to_string(s.lost)},
                 is_swiss ? Row{fixed(s.score, 1), fixed(s.buchholz, 1), points,
                                std::to_string(entrant.byes)}
                          : Row{points, interval_text(s.mean_points, 1),
                                fixed(s.win_share.value, 2), interval_text(s.win_share, 2)});
  }
  return text;
}

std::string standings_csv(const Results& results) {
  const bool is_swiss = results.ranking == Ranking::kSwiss;
  Row heading{"rank", "entry",     "win_share", "low",         "high",     "won",       "drawn",
              "lost", "forfeited", "points",    "mean_points", "mean_low", "mean_high", "unplayed"};
  if (is_swiss) heading.insert(heading.end(), {"score", "buchholz", "byes"});
  std::string text = std::string(kByteOrderMark) + csv_line(heading);
  for (const Standing& s : standings_of(results)) {
    const Entrant& entrant = results.entrants[s.entry];
    const Row share = cells_of(s.win_share, 3);
    const Row mean = cells_of(s.mean_points, 1);
    Row row{std::to_string(s.rank), entrant.name};
    row.insert(row.end(), share.begin(), share.end());
    for (const int count : {s.won, s.drawn, s.lost, s.forfeited}) {
      row.push_back(std::to_string(count));
    }
    row.push_back(std::to_string(s.points));
    row.insert(row.end(), mean.begin(), mean.end());
    row.push_back(std::to_string(s.unplayed));
    if (is_swiss) {
      row.insert(row.end(),
                 {fixed(s.score, 1), fixed(s.buchholz, 1), std::to_string(entrant.byes)});
    }
    text += csv_line(row);
  }
  return text;
}

std::string matches_csv(const Results& results) {
  std::string text = std::string(kByteOrderMark) + csv_line(heading_of_matches(results));
  for (std::size_t number = 0; number < results.matches.size(); ++number) {
    text += csv_line(row_of_match(results, number));
  }
  return text;
}

std::string standings_page(const Results& results) {
  // With no `<`, no text inside the data can close its element.
  const std::string data =
      absl::StrReplaceAll(lab::line_of(page_data_of(results)), {{"<", "\\u003c"}});
  return fmt::format(
      "{}<style>{}</style>\n<body>\n"
      "<noscript>This page draws itself with JavaScript. standings.csv has its "
      "figures.</noscript>\n"
      "<script id=\"results\" type=\"application/json\">{}</script>\n<script>{}</script>\n",
      web::kPageStart, pages::standings_style(), data, pages::standings_script());
}

}  // namespace hamlet::course
