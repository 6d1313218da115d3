#include "hamlet/tests/cast/findings.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

constexpr std::array<std::string_view, 3> kPeople{"Bruno", "Anne", "Clementine"};
constexpr Tick kActionPair = 15 * kTicksPerSecond;
constexpr Tick kShortestScene = 5 * kTicksPerSecond;
constexpr Tick kHalfMinute = 30 * kTicksPerSecond;
constexpr Tick kLongestAtHome = 180 * kTicksPerSecond;

bool is_farewell(const Chat& chat) { return chat.subject == "BYE" || chat.subject == "LEAVE"; }
bool is_hostile(const Chat& chat) {
  return chat.subject == "INSULT" || chat.subject == "SLAP" || chat.subject == "LEAVE";
}
bool is_kind(const Chat& chat) {
  return chat.subject == "COMPLIMENT" || chat.subject == "KISS" || chat.subject == "EMBRACE" ||
         chat.kind == ChatKind::kProposal;
}
bool is_home(std::string_view place) { return place.ends_with("_home"); }

/// A sub-scene (section 6.2.4). `place` is where the two are going, if they are `on_the_way`.
struct Scene {
  std::string activity;
  std::string companion;
  std::string place;
  bool on_the_way = false;

  bool operator==(const Scene&) const = default;
};

Scene scene_of(const Moment& moment) {
  Scene scene{.activity = moment.state, .companion = moment.companion};
  if (!scene.companion.empty() && scene.activity != "interrupted") scene.activity = "with";
  scene.on_the_way = !scene.companion.empty() && !moment.destination.empty();
  if (scene.on_the_way) {
    scene.place = moment.destination;
  } else if (is_home(moment.place) || moment.place == "cinema" || moment.place == "park") {
    scene.place = moment.place;
  }
  return scene;
}

/// The four kinds of pair that section 7.3.10 gives as suspicious.
bool is_suspicious(const Scene& first, const Scene& second) {
  if (first.activity == "with" && second.activity == "interrupted") {
    if (second.companion.empty()) return true;
  }
  if (first.on_the_way && first.place != second.place) {
    return second.on_the_way || (second.activity == "agent_alone" && is_home(second.place));
  }
  return first.activity == "agent_alone" && second.activity == "approach_boys" &&
         !is_home(first.place);
}

class Examiner {
 public:
  explicit Examiner(const Story& story) : story_(story) {}

  Findings examine() && {
    endings();
    for (const std::string_view name : kPeople) {
      const Role& role = story_.role(name);
      feelings(role);
      deeds(role);
      appraisals(role);
      scenes(role);
      whereabouts(role);
    }
    return std::move(findings_);
  }

 private:
  void note_if(bool holds, const std::string& finding) {
    if (holds) findings_.try_emplace(finding);
  }
  void note(const std::string& finding, const Role& role, Tick tick, std::string_view what = "") {
    findings_.try_emplace(finding, fmt::format("{} at {} s {}", role.name, seconds_of(tick), what));
  }

  void endings() {
    std::array<bool, 2> loved{};
    std::array<bool, 2> couple{};
    for (std::size_t i = 0; i < 2; ++i) {
      const std::string_view woman = kPeople[i + 1];
      const double his = story_.end_feeling("Bruno", woman);
      const double hers = story_.end_feeling(woman, "Bruno");
      loved[i] = his > 2;
      couple[i] = his > 2 && hers > 2;
      note_if(his > 2, fmt::format("Bruno loves {}", woman));
      note_if(hers > 2, fmt::format("{} loves Bruno", woman));
      if (std::max(his, hers) > 1 && std::min(his, hers) <= 0) {
        findings_["strong asymmetry"] = fmt::format("Bruno {}, {} {}", his, woman, hers);
      }
      note_if((his > 0) != (hers > 0) || (his > 1 && hers < 1), "weak asymmetry");
    }
    note_if(couple[0] && couple[1], "ends with both");
    note_if(couple[0] && !loved[1], "ends with Anne");
    note_if(couple[1] && !loved[0], "ends with Clementine");
    note_if(!loved[0] && !loved[1], "Bruno loves neither");
    const double warmer = std::max(story_.end_feeling("Anne", "Clementine"),
                                   story_.end_feeling("Clementine", "Anne"));
    note_if(warmer <= 0, "women at or below zero");
    note_if(warmer < -1, "women hate each other");
  }

  void feelings(const Role& role) {
    for (const std::string_view other : kPeople) {
      const std::size_t seat = story_.seat_of(other);
      std::optional<Tick> low_at;
      Tick tick = 0;
      for (const Moment& moment : role.moments) {
        ++tick;
        if (moment.feelings[seat] <= -1) {
          if (!low_at) note("conflict for " + role.name, role, tick, other);
          low_at = tick;
        } else if (low_at && moment.feelings[seat] > 1) {
          note("recovery", role, tick, other);
          if (tick - *low_at <= kHalfMinute) note("instant forgiveness", role, tick, other);
          low_at.reset();
        }
      }
    }
  }

  void deeds(const Role& role) {
    std::map<std::string, const Dated<Chat>*> last_deed;
    for (const Dated<Chat>& line : role.lines) {
      if (line.kind != ChatKind::kAction && line.kind != ChatKind::kProposal) continue;
      const std::string& target = line.to.value().at(0);
      note(fmt::format("{} {} {}", role.name, line.subject, target), role, line.tick);
      const Dated<Chat>* last = std::exchange(last_deed[target], &line);
      if (last == nullptr || line.tick - last->tick > kActionPair) continue;
      if (is_farewell(*last)) note("deed after goodbye", role, line.tick, line.subject);
      if (is_hostile(*last) && is_kind(line)) note("kind after hostile", role, line.tick);
    }
  }

  void appraisals(const Role& role) {
    for (const Dated<Appraisal>& appraisal : role.appraisals) {
      const auto took_leave = [&](const Dated<Chat>& line) {
        return line.tick <= appraisal.tick && appraisal.tick - line.tick <= kHalfMinute &&
               is_farewell(line) && line.is_for(appraisal.cause);
      };
      const auto pleasant = [](const Attribute& emotion) {
        return emotion.name != "distress" && emotion.name != "disliking" &&
               emotion.name != "anger" && emotion.name != "hate" && emotion.name != "reproach";
      };
      if (appraisal.event == "interrupted" && std::ranges::any_of(role.lines, took_leave)) {
        note("double interruption", role, appraisal.tick, appraisal.cause);
      } else if (appraisal.event == "action_leave_by" &&
                 std::ranges::any_of(appraisal.emotions, pleasant)) {
        note("pleasant leaving", role, appraisal.tick, appraisal.cause);
      } else if (appraisal.event.starts_with("wait_agent") || appraisal.event == "received_item") {
        note(role.name + " " + appraisal.event, role, appraisal.tick);
      }
    }
  }

  void scenes(const Role& role) {
    std::optional<Scene> last;
    Scene present;
    Tick since = 0;
    Tick tick = 0;
    for (const Moment& moment : role.moments) {
      ++tick;
      if (Scene scene = scene_of(moment); scene != present) {
        present = std::move(scene);
        since = tick;
      }
      if (tick - since + 1 != kShortestScene) continue;
      if (last && is_suspicious(*last, present)) {
        note("suspicious sub-scenes", role, since,
             fmt::format("{} {} then {} {}", last->activity, last->place, present.activity,
                         present.place));
      }
      last = present;
    }
  }

  void whereabouts(const Role& role) {
    const std::string own_home = lower(role.name) + "_home";
    Tick standing = 0;
    Vec3 stood_at;
    Tick housebound = 0;
    for (std::size_t i = 1; i < role.moments.size(); ++i) {
      const Moment& before = role.moments[i - 1];
      const Moment& now = role.moments[i];
      const auto tick = static_cast<Tick>(i + 1);
      const bool bound = !now.destination.empty() && now.state != "interrupted";
      standing = bound && within(now.location, stood_at, kCellSize) ? standing + 1 : 0;
      if (standing == 0) stood_at = now.location;
      if (standing == kHalfMinute) note("stuck walker", role, tick);
      housebound = now.place == own_home && now.companion.empty() ? housebound + 1 : 0;
      if (housebound == kLongestAtHome) note("never leaves home", role, tick);
      if (is_home(now.place) && now.place != before.place && now.place != own_home &&
          lower(before.companion) + "_home" != now.place) {
        note("uninvited", role, tick, now.place);
      }
    }
    for (const auto& failure : role.failures) {
      note("failed command", role, failure.tick, failure.detail);
    }
  }

  const Story& story_;
  Findings findings_;
};

}  // namespace

Findings examine(const Story& story) { return Examiner(story).examine(); }

Survey::Survey(const Loaded& town, std::uint64_t first_seed, int count, const LossRates& loss) {
  for (std::uint64_t seed = first_seed; runs < count; ++runs, ++seed) {
    for (const auto& [finding, evidence] : examine(play(town, seed, loss))) {
      cases[finding].push_back(fmt::format("seed {}: {}", seed, evidence));
    }
  }
}

double Survey::percent(const std::string& finding) const {
  const auto found = cases.find(finding);
  return found == cases.end() ? 0 : 100.0 * static_cast<double>(found->second.size()) / runs;
}

}  // namespace hamlet::cast
