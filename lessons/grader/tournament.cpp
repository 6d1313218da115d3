#include "hamlet/lessons/grader/tournament.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

using Rows = std::vector<std::vector<std::string>>;

struct Entrant {
  static constexpr int kMostTimeouts = 2;

  std::string name;
  Arguments command;
  std::string fault;  ///< Why it plays no more.
  int timeouts = 0;
};

void count_timeout(Entrant& entrant) {
  if (++entrant.timeouts == Entrant::kMostTimeouts) entrant.fault = "it ran out of time twice";
}

void play_match(const lab::Production& world, const TournamentOptions& options, std::size_t number,
                std::pair<Entrant*, Entrant*> sides, Match& match) {
  const auto [red, blue] = sides;
  match.recording = fmt::format("matches/{}.hamlet", number);
  Trial trial{match.seed, {}, {}, options.folder / match.recording, options.patience};
  for (const CastMember& member : world.spec.cast) {
    trial.players.push_back(
        {member.name, (member.name.starts_with("Red") ? red : blue)->command,
         options.folder / fmt::format("matches/{}-{}.log", number, member.name)});
  }
  const TrialResult result = hold_trial(world, trial);
  const auto figure = [&](std::string_view side) {
    const auto* points = find_attribute<std::int64_t>(result.summary.ending.outcome, side);
    return points != nullptr ? *points : 0;
  };
  match.red_points = figure("red");
  match.blue_points = figure("blue");
  match.fault = result.fault;
  for (const std::string& seat : result.culprits) {
    (seat.starts_with("Red") ? match.red_forfeits : match.blue_forfeits) = true;
  }
  if (result.timed_out && match.red_forfeits) count_timeout(*red);
  if (result.timed_out && match.blue_forfeits) count_timeout(*blue);
}

/// Wilson's interval. The two matches of a seed are alike, so they count as one observation.
void estimate(Standing& standing) {
  constexpr double kZ = 1.96;
  const double p = (standing.won + standing.drawn / 2.0) / standing.played();
  const double n = standing.played() / 2.0;
  const double scale = 1 + kZ * kZ / n;
  const double centre = (p + kZ * kZ / (2 * n)) / scale;
  const double reach = kZ * std::sqrt(p * (1 - p) / n + kZ * kZ / (4 * n * n)) / scale;
  standing.share = p;
  standing.low = std::max(0.0, centre - reach);
  standing.high = std::min(1.0, centre + reach);
}

Rows standing_rows(const std::vector<Standing>& standings) {
  Rows rows{
      {"rank", "entry", "win_share", "low", "high", "won", "drawn", "lost", "forfeited", "points"}};
  std::size_t rank = 0;
  for (std::size_t i = 0; i < standings.size(); ++i) {
    const Standing& s = standings[i];
    if (i == 0 || s.share != standings[i - 1].share || s.points != standings[i - 1].points) {
      rank = i + 1;
    }
    rows.push_back({std::to_string(rank), s.name, fmt::format("{:.3f}", s.share),
                    fmt::format("{:.3f}", s.low), fmt::format("{:.3f}", s.high),
                    std::to_string(s.won), std::to_string(s.drawn), std::to_string(s.lost),
                    std::to_string(s.forfeited), std::to_string(s.points)});
  }
  return rows;
}

Rows match_rows(const std::vector<Match>& matches) {
  Rows rows{{"red", "blue", "seed", "red_points", "blue_points", "forfeit", "fault", "recording"}};
  for (const Match& m : matches) {
    std::vector<std::string> forfeits;
    if (m.red_forfeits) forfeits.emplace_back("red");
    if (m.blue_forfeits) forfeits.emplace_back("blue");
    rows.push_back({m.red, m.blue, std::to_string(m.seed), std::to_string(m.red_points),
                    std::to_string(m.blue_points), join(forfeits, " "), m.fault, m.recording});
  }
  return rows;
}

pugi::xml_node add_table(pugi::xml_node body, const Rows& rows) {
  pugi::xml_node table = body.append_child("table");
  for (const auto& cells : rows) {
    const bool is_heading = &cells == rows.data();
    pugi::xml_node row = table.append_child("tr");
    for (std::string cell : cells) {
      if (is_heading) std::ranges::replace(cell, '_', ' ');
      row.append_child(is_heading ? "th" : "td").text() = printable(cell).c_str();
    }
  }
  return table;
}

std::string standings_page(const std::vector<Standing>& standings, const Rows& matches) {
  pugi::xml_document document;
  pugi::xml_node body = document.append_child("body");
  body.append_child("h1").text() = "Standings";
  body.append_child("p").text() =
      "A draw is half a win. Each bar is a 95% interval, from 0 to 1: where two overlap, more "
      "rounds could change the order.";
  pugi::xml_node row = add_table(body, standing_rows(standings)).first_child();
  for (const Standing& standing : standings) {
    row = row.next_sibling();
    pugi::xml_node bar = row.append_child("td").append_child("div").append_child("div");
    bar.append_attribute("style") =
        fmt::format("margin-left:{:.1f}%;width:{:.1f}%", standing.low * 100,
                    (standing.high - standing.low) * 100)
            .c_str();
  }
  body.append_child("h2").text() = "Matches";
  body.append_child("p").text() = "To see one: hamlet replay RECORDING --watch";
  add_table(body, matches);
  std::ostringstream out;
  out << "<!doctype html><html lang=en><meta charset=utf-8><title>Standings</title><style>"
         "body{font:15px system-ui;margin:2em}table{border-collapse:collapse}"
         "td,th{padding:.3em .8em;text-align:left;border-bottom:1px solid #ddd}"
         "td>div{width:14em;background:#eee}div div{height:.8em;background:#3a6fd0}</style>\n";
  document.save(out, "", pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  return out.str();
}

std::string csv_of(const Rows& rows) {
  std::string text;
  for (const auto& row : rows) text += lab::csv_line(row);
  return text;
}

}  // namespace

std::vector<Match> play_tournament(const lab::Production& world,
                                   const std::vector<Submission>& entries,
                                   const TournamentOptions& options,
                                   const std::function<void(const Match&)>& on_match) {
  std::vector<Entrant> entrants;
  for (const Submission& entry : entries) {
    entrants.push_back({entry.name});
    try {
      entrants.back().command = command_of(entry);
    } catch (const InputError& error) {
      entrants.back().fault = split_lines(error.what()).at(0);
      write_file(options.folder / "broken" / (entry.name + ".txt"), error.what());
    }
  }
  std::vector<Match> matches;
  for (int round = 0; round < options.rounds; ++round) {
    for (Entrant& red : entrants) {
      for (Entrant& blue : entrants) {
        if (&red == &blue) continue;
        Match match{red.name, blue.name, options.seed + static_cast<std::uint64_t>(round)};
        match.red_forfeits = !red.fault.empty();
        match.blue_forfeits = !blue.fault.empty();
        match.fault = match.red_forfeits ? red.fault : blue.fault;
        if (match.fault.empty())
          play_match(world, options, matches.size() + 1, {&red, &blue}, match);
        matches.push_back(match);
        on_match(match);
      }
    }
  }
  return matches;
}

std::vector<Standing> standings_of(const std::vector<Match>& matches) {
  std::map<std::string, Standing> by_name;
  for (const Match& match : matches) {
    const auto count = [&](const std::string& name, std::int64_t points, std::int64_t against,
                           bool forfeits, bool other_forfeits) {
      Standing& standing = by_name.try_emplace(name, Standing{name}).first->second;
      if (forfeits || other_forfeits) points = against = 0;
      standing.points += points;
      if (forfeits) ++standing.forfeited;
      if (forfeits || points < against) {
        ++standing.lost;
      } else {
        ++(other_forfeits || points > against ? standing.won : standing.drawn);
      }
    };
    count(match.red, match.red_points, match.blue_points, match.red_forfeits, match.blue_forfeits);
    count(match.blue, match.blue_points, match.red_points, match.blue_forfeits, match.red_forfeits);
  }
  std::vector<Standing> standings;
  for (auto& [name, standing] : by_name) {
    estimate(standing);
    standings.push_back(standing);
  }
  std::ranges::stable_sort(standings, std::greater<>(),
                           [](const Standing& s) { return std::pair(s.share, s.points); });
  return standings;
}

void write_results(const fs::path& folder, const std::vector<Match>& matches) {
  const std::vector<Standing> standings = standings_of(matches);
  write_file(folder / "standings.csv", csv_of(standing_rows(standings)));
  write_file(folder / "matches.csv", csv_of(match_rows(matches)));
  write_file(folder / "standings.html", standings_page(standings, match_rows(matches)));
}

}  // namespace hamlet::course
