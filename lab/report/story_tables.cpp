#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

using namespace analysis;
using Point = std::pair<Tick, double>;

// A page holds all of a run of up to kMostMomentsWhole, and kMostMomentsOfPart of a longer one.
constexpr std::size_t kMostMomentsWhole = 100'000;
constexpr std::size_t kMostMomentsOfPart = 20'000;
constexpr std::size_t kMostLevelRanges = 10'000;
constexpr std::size_t kMostRangesOfALevel = 100;

/// A stretch begins as its first tick does.
double start_of(Tick tick) { return seconds_of(tick - 1); }

/// Of a list that is sorted by tick.
template <class Moment, class Member>
std::span<const Moment> during(const std::vector<Moment>& moments, TickRange range, Member tick) {
  return {std::ranges::lower_bound(moments, range.first, {}, tick),
          std::ranges::upper_bound(moments, range.last, {}, tick)};
}

/// The start and the end of what lies in the range; nothing if none of it does.
std::optional<Row> clipped(Tick from, Tick to, TickRange range) {
  from = std::max(from, range.first + 1);
  to = std::min(to, range.last + 1);
  return from < to ? std::optional(Row{start_of(from), start_of(to)}) : std::nullopt;
}

/// Each level that is worth drawing, with the cells that name it.
void for_each_level(const RunHistory& history,
                    const std::function<void(const Row&, const LevelCurve&)>& visit) {
  for (const Life& life : history.lives) {
    for (const auto& [group, levels] : life.levels) {
      if (group == level_group::kPersonality) continue;
      for (const auto& [name, curve] : levels) {
        const bool stays_zero = curve.points.size() == 1 && curve.points[0].second == 0;
        if (!stays_zero || group == level_group::kFeeling) visit({life.name, group, name}, curve);
      }
    }
  }
}

void write_levels(const Spec&, const Story& story, TickRange range, const RowSink& write) {
  for_each_level(story.history, [&](const Row& level, const LevelCurve& curve) {
    const auto write_at = [&](Tick tick, double value) {
      write(level + Row{seconds_of(tick), value});
    };
    const auto points = during(curve.points, range, &Point::first);
    if (points.empty() || points.front().first > range.first) {
      write_at(range.first, curve.at(range.first));
    }
    for (const auto& [tick, value] : points) write_at(tick, value);
    if (points.empty() || points.back().first < range.last) {
      write_at(range.last, curve.at(range.last));
    }
  });
}

void write_events(const Spec&, const Story& story, TickRange range, const RowSink& write) {
  for (const Life& life : story.history.lives) {
    for (const StoredAppraisal& felt : during(life.appraisals, range, &StoredAppraisal::tick)) {
      const bool has_feeling = life.feelings().contains(std::string(felt.cause));
      write({life.name, seconds_of(felt.tick), felt.event, felt.cause, felt.target,
             has_feeling ? life.feeling(felt.cause, felt.tick + kTicksPerSecond) : Datum(),
             felt.variables, felt.emotions});
    }
  }
}

void write_timeline(const Life& life, const std::string& fact, TickRange range,
                    const RowSink& write) {
  for (auto next = life.stretches.begin(); next != life.stretches.end();) {
    const Stretch& first = *next++;
    const std::string value = fact_of(*first.facts, fact);
    Tick to = first.to;
    while (next != life.stretches.end() && next->from == to &&
           fact_of(*next->facts, fact) == value) {
      to = (next++)->to;
    }
    const auto times = clipped(first.from, to, range);
    if (times && !value.empty()) write(Row{life.name, fact, value} + *times);
  }
}

void write_timelines(const Spec& spec, const Story& story, TickRange range, const RowSink& write) {
  for (const Life& life : story.history.lives) {
    for (const std::string& fact : spec.timelines) write_timeline(life, fact, range, write);
  }
}

std::string feeling_changes(const Life& life, const SubScene& scene) {
  std::vector<std::string> changes;
  for (const auto& [whom, curve] : life.feelings()) {
    const double change = curve.at(scene.to - 1) - curve.at(scene.from - 1);
    if (std::abs(change) >= 0.005) changes.push_back(fmt::format("{} {:+.2f}", whom, change));
  }
  return join(changes, ", ");
}

void write_scenes(const Spec& spec, const Story& story, TickRange range, const RowSink& write) {
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    const Life& life = story.history.lives[i];
    for (const SubScene& scene : story.scenes[i]) {
      const auto times = clipped(scene.from, scene.to, range);
      if (!times) continue;
      write(Row{life.name, scene.name} + *times +
            Row{feeling_changes(life, scene), retell(spec, story.history, life, scene)});
    }
  }
}

void write_deeds(const Spec&, const Story& story, TickRange range, const RowSink& write) {
  for (const Interaction& deed : during(story.history.deeds, range, &Interaction::tick)) {
    const Life* life = story.history.find(deed.who);
    if (deed.kind == InteractionKind::kTalk || life == nullptr) continue;
    const char* fate = deed.heard ? "" : "out of earshot";
    write({deed.who, seconds_of(deed.tick), deed.name, deed.subject, deed.whom,
           life->feelings().contains(deed.whom) ? life->feeling(deed.whom, deed.tick - 1) : Datum(),
           deed.lost ? "lost" : fate});
  }
}

/// The least, the mean and the most, over the ticks after `from` and up to `to`.
Row range_of(const LevelCurve& curve, Tick from, Tick to) {
  Point held{from + 1, curve.at(from + 1)};
  double least = held.second;
  double most = held.second;
  double sum = 0;
  for (const Point& point : during(curve.points, {from + 2, to}, &Point::first)) {
    sum += held.second * static_cast<double>(point.first - held.first);
    held = point;
    least = std::min(least, held.second);
    most = std::max(most, held.second);
  }
  sum += held.second * static_cast<double>(to + 1 - held.first);
  return {least, sum / static_cast<double>(to - from), most};
}

std::vector<Row> level_ranges(const RunHistory& history) {
  std::size_t levels = 0;
  for_each_level(history, [&](const Row&, const LevelCurve&) { ++levels; });
  const auto count = static_cast<Tick>(
      std::clamp<std::size_t>(kMostLevelRanges / (levels + 1), 2, kMostRangesOfALevel));
  const Tick step = (history.ticks + count - 1) / count;
  std::vector<Row> rows;
  for_each_level(history, [&](const Row& level, const LevelCurve& curve) {
    for (Tick from = 0; from < history.ticks; from += step) {
      const Tick to = std::min(from + step, history.ticks);
      rows.push_back(level + Row{seconds_of(from), seconds_of(to)} + range_of(curve, from, to));
    }
  });
  return rows;
}

std::size_t moments_in(const RunHistory& history, TickRange range) {
  std::size_t count = during(history.deeds, range, &Interaction::tick).size();
  for_each_level(history, [&](const Row&, const LevelCurve& curve) {
    count += during(curve.points, range, &Point::first).size();
  });
  for (const Life& life : history.lives) {
    count += during(life.appraisals, range, &StoredAppraisal::tick).size() +
             during(life.stretches, range, &Stretch::from).size();
  }
  return count;
}

}  // namespace

TickRange range_for_page(const RunHistory& history, Tick first) {
  constexpr Tick kMinute = 60 * kTicksPerSecond;
  TickRange range{first, history.ticks};
  if (moments_in(history, range) <= kMostMomentsWhole) return range;
  range.last = first + kMinute;
  while (moments_in(history, {first, range.last + kMinute}) <= kMostMomentsOfPart) {
    range.last += kMinute;
  }
  range.last = std::min(range.last, history.ticks);
  return range;
}

std::vector<Table> story_tables(std::shared_ptr<const Spec> spec,
                                std::shared_ptr<const Story> story, TickRange on_page) {
  const TickRange whole{0, story->history.ticks};
  const auto table = [&](const std::string& name, const Columns& columns, auto write_rows) {
    const auto source = [&](TickRange range) -> RowSource {
      return [=](const RowSink& write) { write_rows(*spec, *story, range, write); };
    };
    return Table{.name = name,
                 .columns = columns,
                 .make_rows = source(whole),
                 .make_page_rows = on_page == whole ? RowSource() : source(on_page)};
  };
  return {
      table("levels", {"who", "group", "name", "time", "value"}, write_levels),
      table("events",
            {"who", "time", "event", "cause", "target", "feeling", "variables", "emotions"},
            write_events),
      table("timelines", {"who", "fact", "value", "from", "to"}, write_timelines),
      table("scenes", {"who", "scene", "from", "to", "feeling_changes", "story"}, write_scenes),
      table("deeds", {"who", "time", "action", "subject", "whom", "feeling", "fate"}, write_deeds),
      {"level_ranges",
       {"who", "group", "name", "from", "to", "least", "mean", "most"},
       on_page == whole ? std::vector<Row>() : level_ranges(story->history)}};
}

}  // namespace hamlet::report
