#include "lab/replay/diff.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "lab/replay/fork.h"
#include "lab/replay/recorded_players.h"
#include "lab/replay/resimulator.h"
#include "lab/run/players.h"
#include "lab/run/story.h"

namespace hamlet::lab {
namespace {

using Facts = std::map<std::string, std::string>;

constexpr const char* kAbsent = "(none)";
constexpr Tick kLatest = std::numeric_limits<Tick>::max();

/// The cast members who are absent from the first tick after the latest fork, or else from tick 1.
/// A header does not hold `--without`, so this is how it shows.
std::vector<std::string> absent_cast(Recording& recording) {
  const RecordingHeader& header = recording.header();
  const std::optional<WorldSpec> spec = recorded_spec(header);
  const Tick first = header.past.empty() ? 1 : header.past.back().last_tick + 1;
  const Scene scene = recording.seek(first);
  if (!spec || scene.tick() < first) return {};
  std::vector<std::string> names = spec->cast_names();
  std::erase_if(names, [&](const std::string& name) { return scene.find(name) != nullptr; });
  return names;
}

Facts terms_of(const Era& era) {
  Facts facts{{"seed", std::to_string(era.seed)}, {"loss", to_string(era.loss)}};
  for (const std::string& setting : era.overrides) {
    const std::size_t equals = setting.find('=');
    const std::string key = setting.substr(0, equals);
    facts[key.starts_with(kFateSetting) ? "message " + key.substr(kFateSetting.size())
                                        : "--set " + key] = setting.substr(equals + 1);
  }
  return facts;
}

Facts setup_of(const std::string& file) {
  Recording recording(file);
  const RecordingHeader& header = recording.header();
  Facts facts{{"world", header.world},
              {"time limit", header.ticks == 0 ? kAbsent : std::to_string(header.ticks)},
              {"version", header.hamlet_version},
              {"rules version", std::to_string(header.rules_version)}};
  for (const auto& [path, contents] : header.files) {
    facts["file " + path] =
        fmt::format("{} bytes, hash {:08x}", contents.size(), mix(0, contents) >> 32U);
  }
  std::vector<std::string> forks;
  forks.reserve(header.past.size());
  for (const Era& era : header.past) forks.push_back(std::to_string(era.last_tick));
  if (!forks.empty()) facts["forked after tick"] = join(forks, ", ");
  if (const auto absent = absent_cast(recording); !absent.empty()) {
    facts["without"] = join(absent, ", ");
  }
  return facts;
}

Facts outcome_of(const Extent& extent) {
  if (!extent.ending) return {{"ending", "the recording is incomplete"}};
  Facts facts{{"ending", extent.ending->reason}};
  for (const auto& [name, value] : extent.ending->outcome) facts[name] = value_text(value);
  return facts;
}

std::vector<Contrast> contrasts(Facts first, Facts second) {
  for (const auto& [name, value] : first) second.try_emplace(name, kAbsent);
  std::vector<Contrast> found;
  for (const auto& [name, value] : second) {
    const std::string& other = first.try_emplace(name, kAbsent).first->second;
    if (other != value) found.push_back({name, {other, value}});
  }
  return found;
}

struct Side {
  explicit Side(const std::string& file) : path(file), recording(file) {}

  bool advance() {
    const bool more = recording.next(frame);
    if (!recording.damage().empty()) throw InputError(printable(path + ": " + recording.damage()));
    if (more) seat_names.update(frame);
    return more;
  }

  std::string path;
  Recording recording;
  SeatNames seat_names;
  Frame frame;
};

/// How the terms and the players of that tick differ.
std::vector<Contrast> contrasts_at(Tick tick, const Side& a, const Side& b) {
  Era first = a.recording.header().era_at(tick);
  Era second = b.recording.header().era_at(tick);
  std::vector<Contrast> found = contrasts(terms_of(first), terms_of(second));
  // Finding players that were not stored takes a whole replay, so it is done only once.
  if (tick == kLatest) {
    first.players = recorded_players(a.path, tick);
    second.players = recorded_players(b.path, tick);
  }
  if (!first.players || !second.players) return found;
  for (const auto& [name, from, to] : handovers(*first.players, *second.players)) {
    found.push_back({"--cast " + name, {from, to}});
  }
  return found;
}

/// The latest terms, and then those of earlier eras where they differ in another way.
std::vector<Contrast> setup_contrasts(const Side& a, const Side& b) {
  std::vector<Contrast> found = contrasts(setup_of(a.path), setup_of(b.path));
  std::set<Tick> forks;
  for (const Side* side : {&a, &b}) {
    for (const Era& era : side->recording.header().past) forks.insert(era.last_tick);
  }
  std::vector<Contrast> later = contrasts_at(kLatest, a, b);
  found.insert(found.end(), later.begin(), later.end());
  for (const Tick fork : forks | std::views::reverse) {
    std::vector<Contrast> earlier = contrasts_at(fork, a, b);
    for (const Contrast& contrast : earlier) {
      if (std::ranges::count(later, contrast) != 0) continue;
      found.push_back({fmt::format("{} up to tick {}", contrast.name, fork), contrast.values});
    }
    later = std::move(earlier);
  }
  return found;
}

std::string contrasts_text(std::string_view title, const std::vector<Contrast>& contrasts) {
  if (contrasts.empty()) return {};
  std::string text = fmt::format("\n{}:\n", title);
  for (const auto& [name, values] : contrasts) {
    text += printable(fmt::format("  {}: {} | {}", name, values[0], values[1])) + '\n';
  }
  return text;
}

std::string rows_text(char side, const std::vector<std::string>& rows) {
  constexpr std::size_t kMostShown = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(rows.size(), kMostShown); ++i) {
    text += fmt::format("  {} {}\n", side, printable(rows[i]));
  }
  if (rows.size() > kMostShown) {
    text += fmt::format("  {} and {} more\n", side, rows.size() - kMostShown);
  }
  return text;
}

std::string parting_text(std::string_view title, const Parting& parting) {
  return fmt::format("\n{} at tick {} ({}):\n", title, parting.tick, clock_time(parting.tick)) +
         (parting.rows.empty() ? "  in nothing that is shown: the order of seats or events, or "
                                 "what a rule module remembers\n"
                               : "") +
         rows_text('<', parting.rows.only_first) + rows_text('>', parting.rows.only_second);
}

}  // namespace

Comparison compare_recordings(const std::array<std::string, 2>& paths) {
  Side a(paths[0]);
  Side b(paths[1]);
  const std::array extents{a.recording.extent(), b.recording.extent()};
  Comparison result{.setup = setup_contrasts(a, b),
                    .ticks = {extents[0].last_tick, extents[1].last_tick},
                    .outcome = contrasts(outcome_of(extents[0]), outcome_of(extents[1]))};
  while (!result.world) {
    const std::array more{a.advance(), b.advance()};
    if (!more[0] || !more[1]) break;
    const bool worlds_part = a.frame.results.hash != b.frame.results.hash;
    if (!worlds_part && (result.first || a.frame == b.frame)) continue;
    const auto compare = [&] {
      return Parting{a.frame.tick, compare_events(a.frame, a.seat_names, b.frame, b.seat_names)};
    };
    const Parting parting = compare();
    if (!result.first && (worlds_part || !parting.rows.empty())) result.first = parting;
    if (!worlds_part) continue;
    a.frame.reports.clear();
    b.frame.reports.clear();
    result.world = compare();
  }
  return result;
}

std::string comparison_text(const Comparison& comparison, const std::array<std::string, 2>& paths) {
  const auto& [setup, first, world, ticks, outcome] = comparison;
  std::string text = fmt::format("< {} ({} ticks)\n> {} ({} ticks)\n", printable(paths[0]),
                                 ticks[0], printable(paths[1]), ticks[1]);
  text += contrasts_text("Set up differently", setup);
  if (first && (!world || first->tick < world->tick)) {
    text += parting_text("They first differ, out of sight,", *first);
  }
  if (world) {
    text += parting_text("The worlds part", *world);
  } else if (comparison.same()) {
    text += "\nThe two runs are the same in every tick.\n";
  } else {
    text += fmt::format("\nThe worlds are the same in all the {} ticks that both have.\n",
                        std::min(ticks[0], ticks[1]));
  }
  return text + contrasts_text("They end differently", outcome);
}

}  // namespace hamlet::lab
