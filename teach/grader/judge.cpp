#include "teach/grader/judge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <span>

#include <fmt/core.h>

#include "engine/loader/doors.h"
#include "hamlet/proto/terrain.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

using Moments = std::span<const Moment>;

constexpr double kLateSeconds = 20;

Tick ticks_in(double seconds) { return static_cast<Tick>(std::ceil(seconds * kTicksPerSecond)); }

/// What the closing star stood for, in the first of the choices that the text fits.
std::string rest_of(std::string_view choices, const std::string& text) {
  for (std::string_view choice : split(choices, '|')) {
    if (choice.empty() || !TextPattern::from_choices(choice).matches(text)) continue;
    if (!choice.ends_with('*')) break;
    choice.remove_suffix(1);
    if (choice.starts_with('*')) choice.remove_prefix(1);
    return text.substr(lower(text).find(lower(choice)) + choice.size());
  }
  return {};
}

/// A lesson's pattern, ready to be tried on many moments.
auto filter_of(const Pattern& pattern) {
  return [compiled = pattern.compiled()](const Moment& moment) { return compiled.matches(moment); };
}

struct KindWording {
  std::string_view kind;
  std::string_view verb;
  std::string_view before_other = "to";
};

constexpr std::array kKindWordings{KindWording{"say", "says"},
                                   KindWording{"action", "performs", "on"},
                                   KindWording{"proposal", "proposes"},
                                   KindWording{"accepted", "accepts", "from"},
                                   KindWording{"rejected", "rejects", "from"},
                                   KindWording{"lost", "says unheard"},
                                   KindWording{"heard", "hears", "from"},
                                   KindWording{"command", "sends the command"},
                                   KindWording{"enter", "enters"},
                                   KindWording{"at", "stands in"},
                                   KindWording{"show", "shows"},
                                   KindWording{"looks", "has the look"},
                                   KindWording{"apart", "stands", "from"},
                                   KindWording{"join", "joins"},
                                   KindWording{"pick_up", "picks up"},
                                   KindWording{"give", "gives"}};

std::string any_of(std::string_view choices) {
  const auto pieces = split(choices, '|');
  return join(std::vector<std::string>(pieces.begin(), pieces.end()), " or ");
}

/// Such as "Ada says '4821' to Sphinx".
std::string describe(Pattern pattern, const std::string& own_seat) {
  for (std::string* name : {&pattern.by, &pattern.to}) {
    if (!own_seat.empty() && equals_any_case(*name, own_seat)) *name = "your bot";
  }
  std::vector<std::string> verbs;
  std::string before_other = "to";
  for (const std::string_view kind : split(pattern.kind, '|')) {
    const auto* wording = std::ranges::find(kKindWordings, kind, &KindWording::kind);
    verbs.push_back(wording != kKindWordings.end() ? std::string(wording->verb)
                                                   : "has the event " + quote(kind));
    if (wording != kKindWordings.end()) before_other = wording->before_other;
  }
  std::string text =
      (pattern.by.empty() ? "someone" : any_of(pattern.by)) + ' ' + join(verbs, " or ");
  if (!pattern.text.empty()) {
    verbs.clear();
    for (const std::string_view choice : split(pattern.text, '|')) verbs.push_back(quote(choice));
    text += ' ' + join(verbs, " or ");
  }
  if (pattern.kind == "at" && pattern.text.empty()) text += " no named place";
  if (pattern.nearer > 0 && pattern.nearer != pattern.farther) {
    text += fmt::format(" {:g} to {:g} cells", pattern.farther, pattern.nearer);
  } else if (pattern.farther > 0) {
    text += fmt::format(" {}{:.2f} cells", pattern.nearer > 0 ? "" : "at least ", pattern.farther);
  }
  if (!pattern.to.empty()) text += fmt::format(" {} {}", before_other, any_of(pattern.to));
  if (!pattern.in.empty()) text += " in " + any_of(pattern.in);
  return printable(text);
}

std::string times(std::int64_t count) {
  return count == 1 ? "once" : fmt::format("{} times", count);
}

std::string describe(const Quota& quota, const std::string& own_seat) {
  std::string what = describe(quota.pattern, own_seat);
  if (quota.at_most == 0) return "it never happens that " + what;
  if (quota.at_least == 0) return what + " at most " + times(quota.at_most);
  return quota.at_least == 1 ? what : what + " at least " + times(quota.at_least);
}

/// In cells, to the nearest cell of the place; 0 if no path leads there.
double shortest_walk(const Grid& map, Cell from, const Place& place) {
  using Entry = std::pair<double, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  std::vector<bool> done(map.cells.size());
  if (map.contains(from)) open.emplace(0, map.index_of(from));
  while (!open.empty()) {
    const auto [length, index] = open.top();
    open.pop();
    if (done[index]) continue;
    done[index] = true;
    const Cell cell = map.cell_at(index);
    if (place.contains(centre_of(cell))) return length;
    for (const Cell next : steps_from(map, cell, Travel::kWalking)) {
      const double units = distance(centre_of(cell), centre_of(next));
      open.emplace(length + units / kCellSize, map.index_of(next));
    }
  }
  return 0;
}

class Judge {
 public:
  Judge(const Check& check, const Chronicle& chronicle, const std::string& own_seat)
      : check_(check), chronicle_(chronicle), own_seat_(own_seat) {}

  Verdict verdict() const {
    if (!check_.each)
      return count_against(check_.expect, chronicle_.moments(), chronicle_.last_tick());
    Verdict first_miss;
    int occasions = 0;
    int met = 0;
    const auto is_occasion = filter_of(*check_.each);
    for (const Moment& moment : chronicle_.moments()) {
      if (!is_occasion(moment)) continue;
      std::optional<Verdict> outcome = follow(moment);
      if (!outcome) continue;
      ++occasions;
      if (outcome->share == 1) {
        ++met;
      } else if (first_miss.share == 1) {
        first_miss = std::move(*outcome);
      }
    }
    if (occasions == 0 && check_.points > 0) {
      return {0, chronicle_.last_tick(), describe(*check_.each, own_seat_),
              "it never came to that"};
    }
    if (met >= check_.enough * occasions) return {};
    first_miss.share = met / (check_.enough * occasions);
    first_miss.happened += fmt::format(" (right {} of {} times)", met, occasions);
    return first_miss;
  }

 private:
  Moments between(Tick first, Tick last) const {
    const auto& all = chronicle_.moments();
    const auto begin = std::ranges::lower_bound(all, first, {}, &Moment::tick);
    return {begin, std::ranges::upper_bound(begin, all.end(), last, {}, &Moment::tick)};
  }

  Pattern filled(const Pattern& written, const Moment& cause) const {
    Pattern pattern = written.following(cause);
    const std::string rest = rest_of(check_.each->text, cause.text);
    const std::array<std::pair<std::string_view, std::string>, 2> values{
        {{"$place", chronicle_.place_of(rest, cause.tick)}, {"$rest", rest}}};
    for (std::string* field : {&pattern.by, &pattern.to, &pattern.text, &pattern.in}) {
      for (const auto& [name, value] : values) {
        const std::size_t at = field->find(name);
        if (at != std::string::npos) field->replace(at, name.size(), value);
      }
    }
    return pattern;
  }

  std::string tell(const Moment& moment, bool with_place = false) const {
    const std::string place = with_place ? moment.place : "";
    const Pattern exactly{moment.kind, moment.by,     moment.to,    moment.text,
                          place,       moment.amount, moment.amount};
    return fmt::format("{} at {:g} s", describe(exactly, own_seat_), seconds_of(moment.tick));
  }

  /// Nothing if this moment asks for nothing.
  std::optional<Verdict> follow(const Moment& cause) const {
    if (check_.given) {
      Quota given = *check_.given;
      given.pattern = filled(given.pattern, cause);
      const Moments before = between(cause.tick - ticks_in(check_.given_seconds), cause.tick - 1);
      const auto count = count_in(before, given.pattern);
      if (count < given.at_least || count > given.at_most) return std::nullopt;
    }
    Quota expect = check_.expect;
    expect.pattern = filled(expect.pattern, cause);
    const Tick last =
        std::min(chronicle_.last_tick(),
                 cause.tick + ticks_in(check_.within + walking_time(expect.pattern, cause.tick)));
    const Moments window = between(cause.tick + ticks_in(check_.after), last);
    if (check_.unless && count_in(window, filled(*check_.unless, cause)) > 0) return std::nullopt;
    Verdict outcome = count_against(expect, window, last);
    if (outcome.share == 0 && expect.at_least > 0 && count_in(window, expect.pattern) == 0) {
      outcome.happened += what_followed(expect.pattern, last);
    }
    if (check_.after != 0 || last > cause.tick) {
      outcome.expected += fmt::format(" between {:g} s and {:g} s, since {}",
                                      std::max(0.0, seconds_of(cause.tick) + check_.after),
                                      seconds_of(last), tell(cause));
    }
    return outcome;
  }

  /// Whether what was missed came late, or else where the one who should have arrived was.
  std::string what_followed(const Pattern& missed, Tick last) const {
    if (missed.kind == "apart") return {};
    const Moments later = between(last + 1, last + ticks_in(kLateSeconds));
    const auto late = std::ranges::find_if(later, filter_of(missed));
    if (late != later.end()) return "; only later, " + tell(*late);
    const Vec3 location = chronicle_.location_of(missed.by, last);
    if (missed.kind != "enter" || location.x < 0) return {};
    const Cell cell = cell_of(location);
    return fmt::format("; at {:g} s {} was in the cell {},{}", seconds_of(last),
                       equals_any_case(missed.by, own_seat_) ? "your bot" : printable(missed.by),
                       cell.x, cell.y);
  }

  double walking_time(const Pattern& entering, Tick tick) const {
    const WorldSpec& world = chronicle_.world();
    const Place* place = world.find_place(entering.text);
    if (check_.detour == 0 || place == nullptr) return 0;
    const Cell from = cell_of(chronicle_.location_of(entering.by, tick));
    return check_.detour * shortest_walk(with_open_doors(world), from, *place) * kCellSize /
           world.guests.speed;
  }

  static std::int64_t count_in(Moments moments, const Pattern& pattern) {
    return std::ranges::count_if(moments, filter_of(pattern));
  }

  Verdict count_against(const Quota& quota, Moments moments, Tick last) const {
    const auto is_alike = filter_of({quota.pattern.kind, quota.pattern.by});
    const auto is_wanted = filter_of(quota.pattern);
    const Moment* instead = nullptr;
    std::int64_t count = 0;
    for (const Moment& moment : moments) {
      if (!is_alike(moment)) continue;
      if (!is_wanted(moment)) {
        if (instead == nullptr) instead = &moment;
      } else if (++count > quota.at_most) {
        const auto total = count_in(moments, quota.pattern);
        return {0, moment.tick, describe(quota, own_seat_),
                fmt::format("{}; {} in all", tell(moment), times(total))};
      }
      if (check_.first) break;
    }
    if (count >= quota.at_least) return {};
    if (count > 0) {
      return {static_cast<double>(count) / static_cast<double>(quota.at_least), last,
              describe(quota, own_seat_), "only " + times(count)};
    }
    if (instead == nullptr) return {0, last, describe(quota, own_seat_), "nothing of the kind"};
    return {0, instead->tick, describe(quota, own_seat_),
            tell(*instead, !quota.pattern.in.empty())};
  }

  const Check& check_;
  const Chronicle& chronicle_;
  const std::string& own_seat_;
};

}  // namespace

Verdict judge(const Check& check, const Chronicle& chronicle, const std::string& own_seat) {
  return Judge(check, chronicle, own_seat).verdict();
}

}  // namespace hamlet::course
