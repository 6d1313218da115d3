#pragma once

#include <string>

#include "engine/record/recorder.h"
#include "engine/world/world.h"
#include "hamlet/proto/random.h"

namespace hamlet::testing {

/// Makes frames without a cast: guests come and go in a real world, and do and report things at
/// random.
class RandomFrames {
 public:
  static constexpr AgentId kSeats = 4;

  explicit RandomFrames(std::uint64_t seed)
      : source_(WorldSource::open("sandbox")),
        spec_(small_room(source_)),
        world_(spec_, seed),
        random_(seed) {}

  RecordingHeader header() const { return describe_session(source_, spec_, state().seed, {}); }
  const WorldState& state() const { return world_.state(); }

  Frame next() {
    Frame frame{.tick = state().tick + 1};
    for (AgentId agent = 1; agent <= kSeats; ++agent) {
      if (!state().is_present(agent)) {
        if (!one_in(3)) continue;
        frame.inputs.arrivals.push_back(
            {agent, "Guest" + std::to_string(agent) + word(), {{"hat", word()}}});
      }
      if (one_in(3)) frame.inputs.orders.push_back({agent, command()});
      if (one_in(4)) frame.reports.push_back({agent, report()});
      if (one_in(100)) frame.misses.push_back(agent);
      if (one_in(100)) frame.losses.push_back({frame.tick, agent, MessageKind::kProposal, true});
      if (one_in(300)) frame.inputs.departures.push_back(agent);
    }
    frame.results = world_.step(frame.inputs);
    return frame;
  }

 private:
  static WorldSpec small_room(WorldSource& source) {
    WorldSpec spec = load_world_spec(source);
    spec.map = std::make_shared<Grid>(Grid{{3, 3, 1}, "........#"});
    spec.places.clear();
    spec.doors = {{"gate", {{2, 2}}, "rose"}};
    spec.walking = spec.flying = std::make_shared<Regions>(*spec.map, Travel::kWalking);
    spec.guests.starts.clear();
    spec.items = {{1, "rose", {100, 100, 100}}, {2, "ring", {300, 300, 100}}};
    return spec;
  }

  bool one_in(int times) { return random_.between(1, times) == 1; }
  std::string word() { return {static_cast<char>(random_.between('a', 'f'))}; }
  std::string word_or_nothing() { return one_in(3) ? "" : word(); }

  Command command() {
    const ItemId item = random_.between(1, 2);
    const AgentId other = random_.between(1, kSeats);
    switch (random_.between(1, 7)) {
      case 1:
        return Say{"To:Guest1a, " + word()};
      case 2:
        return PickUp{item};
      case 3:
        return Drop{item};
      case 4:
        return Give{item, state().is_present(other) ? state().actor(other).body.name : "Nobody"};
      case 5:
        return Show{{{word(), word_or_nothing()}}};
      default:
        return Move{{random_.between(0, 599), random_.between(0, 599), 100}};
    }
  }

  Report report() {
    Report report;
    if (one_in(20)) report.transitions.push_back({word(), word(), word()});
    if (one_in(10)) report.appraisals.push_back({word(), word(), "", {{"x", 0.5}}, {{"joy", 1.0}}});
    if (one_in(10)) report.notes.push_back({word(), word_or_nothing()});
    for (int left = random_.between(1, 10); left > 0; --left) {
      const double thousandths = random_.between(-1000, 1000) / 1000.0;
      report.levels.push_back({word(), word(), one_in(200) ? thousandths / 7 : thousandths});
    }
    return report;
  }

  WorldSource source_;
  WorldSpec spec_;
  World world_;
  Random random_;
};

}  // namespace hamlet::testing
