#include "hamlet/lessons/grader/tournament.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hamlet/lab/output/files.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/lessons/grader/parallel.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

struct Entrant {
  static constexpr int kMostTimeouts = 2;

  std::string name;
  Arguments command;
  std::string fault;  ///< Why it plays no more.
  int timeouts = 0;

  void count_timeout() {
    if (++timeouts == kMostTimeouts) fault = "it ran out of time twice";
  }
};

struct Fixture {
  Entrant* red = nullptr;
  Entrant* blue = nullptr;
  std::uint64_t seed = 0;

  bool is_off() const { return !red->fault.empty() || !blue->fault.empty(); }
};

bool is_red(const std::string& seat) { return seat.starts_with("Red"); }

bool blames(const TrialResult& result, bool red) {
  return std::ranges::any_of(result.culprits,
                             [&](const std::string& seat) { return is_red(seat) == red; });
}

std::vector<Entrant> entrants_of(const std::vector<Submission>& entries, const fs::path& folder) {
  std::vector<Entrant> entrants;
  for (const Submission& entry : entries) {
    entrants.push_back({entry.name});
    try {
      entrants.back().command = command_of(entry.path);
    } catch (const InputError& error) {
      const fs::path account = fs::path("broken") / (entry.name + ".txt");
      entrants.back().fault = "it cannot be started; see " + account.string();
      lab::write_in_place(folder / account, error.what() + std::string("\n"));
    }
  }
  return entrants;
}

/// Seats are locked, so that no entry can take its rival's. A side that fails to join may be a raw
/// bot that gives no token, so it gets another try with its own seats open.
TrialResult hold_match(const lab::Production& world, Trial trial) {
  for (;;) {
    TrialResult result = hold_trial(world, trial);
    bool unlocked = false;
    for (Player& player : trial.players) {
      if (result.summary.ticks == 0 && !result.timed_out && blames(result, is_red(player.seat))) {
        unlocked = std::exchange(player.locked, false) || unlocked;
      }
    }
    if (!unlocked) return result;
  }
}

std::string recording_of(std::size_t number) {
  return fmt::format("matches/{}.hamlet", number + 1);
}

lab::Json play_fixture(const lab::Production& world, const TournamentOptions& options,
                       const Fixture& fixture, std::size_t number) {
  Trial trial{fixture.seed, {}, {}, options.folder / recording_of(number), options.patience};
  for (const CastMember& member : world.spec.cast) {
    trial.players.push_back(
        {member.name, (is_red(member.name) ? fixture.red : fixture.blue)->command,
         options.folder / fmt::format("matches/{}-{}.log", number + 1, member.name), true});
  }
  const TrialResult result = hold_match(world, trial);
  const auto figure = [&](std::string_view side) {
    const auto* points = find_attribute<std::int64_t>(result.summary.ending.outcome, side);
    return points != nullptr ? *points : 0;
  };
  return {{"red", figure("red")},
          {"blue", figure("blue")},
          {"red_forfeits", blames(result, true)},
          {"blue_forfeits", blames(result, false)},
          {"fault", result.fault},
          {"timed_out", result.timed_out}};
}

/// It is called in order, so how many matches were played at once changes no result.
Match settle(const Fixture& fixture, std::size_t number, const std::optional<std::string>& played) {
  Match match{fixture.red->name, fixture.blue->name, fixture.seed};
  if (fixture.is_off()) {
    match.red_forfeits = !fixture.red->fault.empty();
    match.blue_forfeits = !fixture.blue->fault.empty();
    match.fault = (match.red_forfeits ? fixture.red : fixture.blue)->fault;
    return match;
  }
  if (!played) {
    match.fault = "the match's server was killed";
    return match;
  }
  const lab::Json result = lab::Json::parse(*played);
  result.at("red").get_to(match.red_points);
  result.at("blue").get_to(match.blue_points);
  result.at("red_forfeits").get_to(match.red_forfeits);
  result.at("blue_forfeits").get_to(match.blue_forfeits);
  result.at("fault").get_to(match.fault);
  match.recording = recording_of(number);
  if (result.at("timed_out").get<bool>()) {
    if (match.red_forfeits) fixture.red->count_timeout();
    if (match.blue_forfeits) fixture.blue->count_timeout();
  }
  return match;
}

}  // namespace

void play_tournament(const lab::Production& world, const std::vector<Submission>& entries,
                     const TournamentOptions& options,
                     const std::function<void(const Match&)>& on_match) {
  std::vector<Entrant> entrants = entrants_of(entries, options.folder);
  std::vector<Fixture> fixtures;
  for (std::size_t one = 0; one < entrants.size(); ++one) {
    for (std::size_t other = one + 1; other < entrants.size(); ++other) {
      fixtures.push_back({&entrants[one], &entrants[other]});
      fixtures.push_back({&entrants[other], &entrants[one]});
    }
  }
  const auto fixture_of = [&](std::size_t number) {
    Fixture fixture = fixtures[number % fixtures.size()];
    fixture.seed = options.seed + number / fixtures.size();
    return fixture;
  };
  in_parallel(
      fixtures.size() * static_cast<std::size_t>(options.rounds), options.jobs,
      [&](std::size_t number) {
        const Fixture fixture = fixture_of(number);
        return fixture.is_off() ? "" : lab::line_of(play_fixture(world, options, fixture, number));
      },
      [&](std::size_t number, const std::optional<std::string>& played) {
        on_match(settle(fixture_of(number), number, played));
      });
}

}  // namespace hamlet::course
