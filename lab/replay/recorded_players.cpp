#include "lab/replay/recorded_players.h"

#include <map>

#include "engine/embed/bot_seat.h"
#include "engine/record/recording.h"
#include "hamlet/agents/cast/language_model.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/resimulator.h"
#include "proto/limits.h"

namespace hamlet::lab {
namespace {

/// A built-in mind that follows a seat's recorded batches.
struct Shadow {
  std::string name;
  BotSeat mind;
  std::vector<Command> commands;  ///< Its answer to the latest batch.
};

class PlayerFinder {
 public:
  PlayerFinder(const RecordingHeader& header, const Era& era)
      : loaded_(load_world(header.source(era))), past_(header) {}

  /// `counts` is whether the frame's commands were given in the era. False once nothing more can
  /// be learned.
  bool take(const Frame& frame, bool counts) {
    if (past_.follow_fork()) {
      for (auto& [agent, shadow] : shadows_) {
        shadow.mind.welcome_to_past(past_.welcome(agent, shadow.name));
      }
    }
    if (!past_.step(frame).empty()) return false;
    for (const AgentId agent : frame.inputs.departures) shadows_.erase(agent);
    if (counts) compare(frame.inputs);
    for (const Arrival& arrival : frame.inputs.arrivals) admit(arrival);
    // A late answer lands in a later tick, whoever gave it.
    for (const AgentId agent : frame.misses) shadows_.erase(agent);
    past_.hand_out(frame, [&](Batch& batch) {
      const auto shadow = shadows_.find(batch.self.id);
      if (shadow == shadows_.end()) return;
      shadow->second.commands = shadow->second.mind.relive(batch).commands;
    });
    return !counts || !shadows_.empty() || found_.size() < loaded_.spec.cast.size();
  }

  bool has_cast() const { return !loaded_.spec.cast.empty(); }

  std::vector<Player> players() const {
    std::vector<Player> players;
    players.reserve(found_.size());
    for (const auto& [name, program] : found_) players.push_back({name, program});
    return players;
  }

 private:
  void admit(const Arrival& arrival) {
    if (loaded_.spec.find_member(arrival.name) == nullptr) return;
    if (shadows_.contains(arrival.agent) || found_.contains(arrival.name)) return;
    const ModelOptions no_model{.checked = true};
    Shadow shadow{arrival.name, BotSeat(loaded_.cast.make_bot(arrival.name, &no_model))};
    shadow.mind.welcome_to_past(past_.welcome(arrival.agent, arrival.name));
    shadows_.emplace(arrival.agent, std::move(shadow));
  }

  void compare(const Inputs& inputs) {
    std::map<AgentId, std::vector<Command>> recorded;
    for (const Order& order : inputs.orders) recorded[order.agent].push_back(order.command);
    for (auto at = shadows_.begin(); at != shadows_.end();) {
      auto& [agent, shadow] = *at;
      // The session refused these, so they were never recorded.
      std::erase_if(shadow.commands, [](const Command& each) { return check(each).has_value(); });
      const bool agrees = shadow.commands == recorded[agent];
      found_[shadow.name] = agrees ? "" : "another mind";
      at = agrees ? std::next(at) : shadows_.erase(at);
    }
  }

  LoadedWorld loaded_;
  Resimulator past_;
  std::map<AgentId, Shadow> shadows_;
  std::map<std::string, std::string> found_;  ///< Each seat's program, by its name.
};

}  // namespace

std::vector<Player> recorded_players(const std::string& path, Tick tick) {
  Recording recording(path);
  const RecordingHeader& header = recording.header();
  const Era era = header.era_at(tick);
  if (era.players) return *era.players;
  Tick first = 1;
  for (const Era& earlier : header.past) {
    if (earlier.last_tick < tick) first = earlier.last_tick + 1;
  }
  try {
    PlayerFinder finder(header, era);
    for (Frame frame; finder.has_cast() && recording.next(frame);) {
      // A program that takes over at a fork gives its first commands a tick later.
      if (!finder.take(frame, frame.tick > first) || frame.tick == era.last_tick) break;
    }
    return finder.players();
  } catch (const InputError&) {
    return {};
  }
}

std::string other_player(const std::string& name, const std::vector<Player>& players,
                         const LoadedWorld& loaded) {
  const Player* player = find_named(players, name);
  if (player != nullptr && !player->is_built_in()) return name + ", played by " + player->program;
  if (loaded.spec.find_member(name) == nullptr) return name + ", a guest";
  return loaded.cast.asks_a_model(name) ? name + ", played by a language model" : "";
}

}  // namespace hamlet::lab
