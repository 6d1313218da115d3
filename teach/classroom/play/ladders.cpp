#include "teach/classroom/play/ladders.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "base/log.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/play/glicko.h"
#include "teach/grader/result_folder.h"

namespace hamlet::classroom {
namespace {

Rating rating_of(const Json& entry) { return {entry["rating"], entry["deviation"]}; }

/// A forfeit loses to any result, and two forfeits draw.
double score_against(const Json& own, const Json& rival) {
  const auto rank = [](const Json& team) {
    return team["forfeit"] == true ? INT64_MIN : team["points"].get<std::int64_t>();
  };
  return rank(own) == rank(rival) ? 0.5 : (rank(own) > rank(rival) ? 1 : 0);
}

}  // namespace

Id Ladders::enter(const Activity& ladder, Id student, const std::string& language,
                  const std::string& code) {
  constexpr std::int64_t kDay = 24 * 3600;
  const Json earlier = store_.row(
      "SELECT count(*) AS versions, total(entered > ?) AS today, total(is_current AND code = ? "
      "AND language = ? AND forfeits_in_a_row < ?) AS same FROM entries WHERE activity = ? AND "
      "student = ?",
      now() - kDay, code, language, kMostForfeitsInARow, ladder.id, student);
  if (earlier["same"] > 0) throw InputError("that is your entry already");
  if (earlier["today"] >= kMostEntriesADay) {
    throw InputError(
        fmt::format("you have entered {} bots in 24 hours, which is the limit", kMostEntriesADay));
  }
  Id id = 0;
  store_.transaction([&] {
    store_.rows("UPDATE entries SET is_current = 0 WHERE activity = ? AND student = ?", ladder.id,
                student);
    id = store_.insert(
        "INSERT INTO entries (activity, student, version, entered, rating, deviation, language, "
        "code) "
        "VALUES (?, ?, ? + 1, ?, ?, ?, ?, ?)",
        ladder.id, student, earlier["versions"], now(), Rating().value, Rating().deviation,
        language, code);
  });
  resume(ladder.id);
  return id;
}

void Ladders::enter_references(const Activity& ladder) {
  for (const std::string& reference : ladder.references) {
    if (!store_
             .row("SELECT 1 FROM entries WHERE activity = ? AND reference = ?", ladder.id,
                  reference)
             .is_null())
      continue;
    store_.insert(
        "INSERT INTO entries (activity, reference, entered, rating, deviation) VALUES (?, ?, ?, ?, "
        "?)",
        ladder.id, reference, now(), Rating().value, Rating().deviation);
  }
}

Json Ladders::current_entries(const Activity& ladder) {
  Json entries = Json::array();
  for (Json& entry : store_.rows("SELECT entries.id, student, reference, version, entered, rating, "
                                 "deviation, matches, won, "
                                 "drawn, lost, forfeits_in_a_row FROM entries LEFT JOIN students "
                                 "ON student = students.id "
                                 "WHERE activity = ? AND is_current AND removed IS NOT 1 "
                                 "ORDER BY rating - 2 * deviation DESC, entries.id",
                                 ladder.id)) {
    if (entry["student"].is_null() &&
        !is_listed(ladder.references, entry["reference"].get<std::string>()))
      continue;
    entries.push_back(std::move(entry));
  }
  return entries;
}

/// The entry with fewest matches, against those nearest in rating whom it has met least.
std::vector<Json> Ladders::draw(const Activity& ladder) {
  constexpr double kCostOfAMeeting = 150;  // In points of rating.
  std::vector<Json> entries = current_entries(ladder);
  std::erase_if(
      entries, [](const Json& entry) { return entry["forfeits_in_a_row"] >= kMostForfeitsInARow; });
  const auto is_by_student = [](const Json& entry) { return !entry["student"].is_null(); };
  if (entries.size() < ladder.teams.size() || std::ranges::none_of(entries, is_by_student))
    return {};
  std::iter_swap(entries.begin(), std::ranges::min_element(entries, {}, [](const Json& entry) {
                   return entry["matches"].get<int>();
                 }));
  const Json& first = entries[0];
  if (first["matches"] >= kMatchesToSettle) return {};
  std::map<Id, double> meetings;
  for (const Json& row : store_.rows(
           "SELECT other.entry, count(*) AS n FROM sides own JOIN sides other USING (match) "
           "WHERE own.entry = ? GROUP BY other.entry",
           first["id"])) {
    meetings[row["entry"]] = row["n"];
  }
  std::ranges::sort(entries.begin() + 1, entries.end(), {}, [&](const Json& entry) {
    return std::abs(rating_of(entry).value - rating_of(first).value) +
           kCostOfAMeeting * meetings[entry["id"]];
  });
  entries.resize(ladder.teams.size());
  std::ranges::shuffle(entries, std::mt19937_64(course::fresh_seed()));
  return entries;
}

std::optional<Job> Ladders::next_match() {
  const std::vector<const Activity*> all = activities_.all();
  for (std::size_t tried = 0; tried < all.size(); ++tried) {
    const Activity& ladder = *all[++turn_ % all.size()];
    // One that has closed plays on, until its last entries are settled.
    if (ladder.kind != activity_kind::kLadder || !ladder.has_opened() || !ladder.fault.empty() ||
        failures_.contains(ladder.id)) {
      continue;
    }
    const auto fail = [this, &ladder](const std::string& why) {
      log::error("the {} rests, since a match could not be played: {}", ladder.name, why);
      failures_[ladder.id] = why;
    };
    try {
      enter_references(ladder);
    } catch (const StoreError& error) {
      fail(error.what());
      continue;
    }
    const std::vector<Json> entries = draw(ladder);
    if (entries.empty()) continue;
    const Id match = store_.row("SELECT coalesce(max(id), 0) + 1 AS id FROM matches")["id"];
    Json bots = Json::array();
    for (const Json& entry : entries) {
      Json bot = store_.row("SELECT language, code FROM entries WHERE id = ?", entry["id"]);
      bot["slot"] = fmt::format("entry-{}-{}", ladder.id, entry["student"].dump());
      bots.push_back(entry["student"].is_null() ? Json{{"reference", entry["reference"]}} : bot);
    }
    const std::string out = fmt::format("matches/{}", match);
    return Job{out,
               Job::kServer,
               {{"kind", "match"},
                {"source", ladder.source},
                {"seed", course::fresh_seed()},
                {"out", out},
                {"bots", bots}},
               [this, &ladder, match, entries, fail](const Json& result) {
                 if (result.contains("failure")) return fail(result["failure"]);
                 try {
                   store_.transaction([&] { rate(ladder, match, entries, result); });
                 } catch (const StoreError& error) {
                   fail(error.what());
                 }
               }};
  }
  return std::nullopt;
}

void Ladders::rate(const Activity& ladder, Id match, const std::vector<Json>& entries,
                   Json result) {
  Json& teams = result["teams"];
  const bool has_forfeit = std::any_of(teams.begin(), teams.end(),
                                       [](const Json& team) { return team["forfeit"] == true; });
  for (std::size_t own = 0; own < entries.size(); ++own) {
    std::vector<RatedGame> games;
    for (std::size_t rival = 0; rival < entries.size(); ++rival) {
      // A match that a third entry has cut short says nothing of these two.
      const bool counts =
          !has_forfeit || teams[own]["forfeit"] == true || teams[rival]["forfeit"] == true;
      if (rival != own && counts)
        games.push_back({rating_of(entries[rival]), score_against(teams[own], teams[rival])});
    }
    const Rating rating = rating_after(rating_of(entries[own]), games);
    const auto with_score = [&](double score) {
      return std::ranges::count(games, score, &RatedGame::score);
    };
    store_.rows(
        "UPDATE entries SET rating = ?, deviation = ?, matches = matches + 1, won = won + ?, "
        "drawn = drawn + ?, lost = lost + ?, forfeits_in_a_row = (forfeits_in_a_row + 1) * ? "
        "WHERE id = ?",
        rating.value, rating.deviation, with_score(1), with_score(0.5), with_score(0),
        teams[own]["forfeit"], entries[own]["id"]);
    store_.rows("INSERT INTO sides VALUES (?, ?, ?, ?, ?)", match, own, entries[own]["id"],
                teams[own]["points"], teams[own]["forfeit"]);
    teams[own]["entry"] = entries[own]["id"];
  }
  store_.rows("INSERT INTO matches VALUES (?, ?, ?, ?)", match, ladder.id, now(), result);
}

std::string Ladders::player_of(const Json& entry) {
  return entry["student"].is_null() ? entry["reference"]
                                    : students_.find(entry["student"])["label"];
}

Json Ladders::standings(const Activity& ladder) {
  Json entries = current_entries(ladder);
  for (Json& entry : entries) {
    entry["player"] = player_of(entry);
    entry["is_out"] = entry["forfeits_in_a_row"] >= kMostForfeitsInARow;
    entry["is_settled"] = entry["matches"] >= kMatchesToSettle;
  }
  return entries;
}

Json Ladders::matches_of(Id entry) {
  Json matches = store_.rows(
      "SELECT id, played FROM sides JOIN matches ON id = match WHERE entry = ? ORDER BY id DESC "
      "LIMIT 200",
      entry);
  for (Json& match : matches) {
    match["sides"] = Json::array();
    for (const Json& side : store_.rows("SELECT entry, student, reference, points, forfeit FROM "
                                        "sides JOIN entries ON entries.id = entry "
                                        "WHERE match = ? ORDER BY entry != ?, team",
                                        match["id"], entry)) {
      match["sides"].push_back(
          {{"player", player_of(side)}, {"points", side["points"]}, {"forfeit", side["forfeit"]}});
    }
  }
  return matches;
}

}  // namespace hamlet::classroom
