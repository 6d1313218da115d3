#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/client/bot.h"
#include "hamlet/engine/world_definition.h"
#include "hamlet/proto/input_error.h"

namespace hamlet {

struct EngineOptions {
  std::uint64_t seed = 1;
  std::optional<Tick> ticks;  ///< Replaces the world's own time limit. 0 is none.
  LossRates loss;
  bool keeps_hash = true;  ///< Without it, ticks are quicker, but hash() and record() throw.
};

/// A bot whose own members matter to its story, as the built-in minds' do. While one is seated,
/// Engine::save() refuses.
class UnsavableBot : public Bot {};

/// One session of a world inside your program, with no socket and no clock: it moves when you call
/// step(). A seed gives the history and the hash that it gives on a server.
///
/// A wrong argument throws InputError, and a call at the wrong time std::logic_error; neither
/// changes anything. Use an engine from one thread at a time, and never from one of its own bots.
class Engine {
 public:
  /// A moment of an engine, in memory. Copies are cheap, and may outlive the engine.
  class Snapshot {
    friend class Engine;
    struct Data;
    explicit Snapshot(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    std::shared_ptr<const Data> data_;
  };

  /// At tick 0, with nobody in the world.
  explicit Engine(WorldDefinition world, const EngineOptions& options = {});
  /// Goes on from that moment, as restore() does.
  explicit Engine(const Snapshot& snapshot);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  /// A recording that is still open is closed, and marked as cut short.
  ~Engine();

  /// Seats a bot, whose body arrives in the next tick. A name from the world's cast takes that
  /// character's body, and any other is a guest's. `shown` is laid over the body's looks.
  AgentId seat(const std::string& name, std::shared_ptr<Bot> bot, Attributes shown = {});
  /// As seat(), for an agent that you steer yourself with batch() and send().
  AgentId join(const std::string& name, Attributes shown = {});
  /// The body leaves in the next tick. After that, a guest's id may go to someone else.
  void leave(AgentId agent);

  /// What a server would tell the agent on joining: its seed, the places, and the map at the start.
  Welcome welcome(AgentId agent) const;
  /// What an agent of join() perceived in the last tick. Valid until a call changes the
  /// engine. Before the agent's first tick it is empty.
  const Batch& batch(AgentId agent) const;
  /// Gives an agent of join() a command for the next tick.
  void send(AgentId agent, Command command);

  /// Plays one tick: the commands take effect, and each bot thinks, in order of seat. Returns
  /// whether there is a next one. After a bot has thrown, only restore() gives a sound history.
  /// An error in a world's script ends the session, closes its recording, and throws InputError.
  ///
  /// Given more ticks, it plays so many, or to the end. batch() is then the last one's, with the
  /// speech and the events of them all, which is quicker than a batch for each.
  bool step(Tick ticks = 1);
  /// Steps until the time limit or the world's rules end it.
  void run();
  /// Ends it now, unless it is over already.
  void end(const std::string& reason);

  /// Saves the world, the seats, the commands that wait, and all that each bot's Turn remembers.
  /// A bot's own members are not saved: the snapshot shares the bot with this engine. So it
  /// throws std::logic_error while an UnsavableBot is seated.
  Snapshot save() const;
  /// Becomes what an engine was at that moment. Not while recording.
  void restore(const Snapshot& snapshot);

  /// Records the session, for `hamlet replay`. Call it before the first step. The file is whole
  /// once the session is over; if it is not, that step() or end() throws std::runtime_error.
  void record(const std::string& path, bool overwrite = false);

  // The whole truth, which no agent perceives.
  Tick tick() const;
  /// Of the history so far.
  std::uint64_t hash() const;
  /// Of all who are in the world, in order of seat.
  std::vector<Body> bodies() const;
  /// 0 for an agent whose body has yet to arrive.
  std::int64_t score(AgentId agent) const;
  /// What happened in the last tick.
  const std::vector<Event>& events() const;
  /// What was said in the last tick, before any loss.
  std::vector<Speech> speech() const;
  bool is_over() const;
  /// Whether it ended at the time limit, and not by the world's rules or by end().
  bool timed_out() const;
  /// Why it is over. Empty until then.
  const std::string& ending() const;
  /// The world's figures and the scores, as in a run's summary. Empty until it is over.
  const Attributes& outcome() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hamlet
