#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/session/director.h"
#include "engine/session/frame.h"
#include "engine/session/resumption.h"
#include "engine/session/seats.h"
#include "engine/session/simulation.h"

namespace hamlet {

struct SessionOptions {
  std::uint64_t seed = 1;
  Tick ticks = 0;  ///< 0 is no time limit.
  LossRates loss;
  bool keeps_hash = true;
  std::vector<std::string> without;  ///< Cast members who stay away.
  std::vector<std::string> invited;  ///< Guests with seats of their own, after the cast's.
  /// How long the seat of a resumable agent is held after a drop.
  std::chrono::milliseconds grace = std::chrono::seconds(30);
  std::shared_ptr<const Resumption> resumes;  ///< Null starts from the beginning.
};

/// All that a Session remembers from one tick to the next.
struct SessionState {
  SimulationState simulation;
  DirectorState director;
  Seats seats;  ///< Their links only tell who is connected.
  Frame frame;
  std::vector<Intervention> interventions;
  std::deque<AgentId> held;
};

/// Sees what the agents are sent, as they are sent it. Callbacks must not call `Session::leave()`.
class Onlooker {
 public:
  virtual ~Onlooker() = default;

  virtual void see(const Batch& batch) = 0;
  /// After the tick's batches. The frame has no reports or misses yet.
  virtual void see(const Frame& frame) = 0;
};

/// The one door to a world: it turns what agents send into a tick's inputs, and the tick into
/// batches and a frame. It has no socket, thread or clock; its owner says when to advance.
class Session {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// A resumable agent that owes this many answers is sent no batch until it has given one.
  static constexpr int kMostUnanswered = 40;

  /// The spec must outlive the session.
  Session(const WorldSpec& spec, SessionOptions options);
  /// Goes on from what save() gave, with a link for each agent who was connected then.
  Session(const WorldSpec& spec, SessionOptions options, SessionState saved,
          const std::function<Link&(AgentId)>& link_of);

  /// Without its sinks, its onlooker and its deadline, which are the owner's.
  SessionState save() const;

  /// The sink gets each frame once its tick is answered, and must outlive the last one.
  void watch(FrameSink& sink) { sinks_.push_back(&sink); }
  /// Replaces any earlier one. It must outlive the last tick.
  void show_to(Onlooker& onlooker) { onlooker_ = &onlooker; }
  /// What agents are told of the owner's clock: how long a tick waits for their answers.
  void set_deadline(std::optional<std::chrono::milliseconds> deadline) { deadline_ = deadline; }
  /// Gives the sinks a frame of the past that the session resumes.
  void retell(const Frame& frame) const;

  /// Welcomes the agent, whose body arrives in the next tick. With a seat's secret, it takes
  /// that seat over instead. Throws ProtocolError.
  AgentId join(Link& link, const Join& join);
  /// Moves from the reply. An error in one part is sent to the link, and the other parts still
  /// apply.
  void submit(AgentId agent, Reply& reply);
  /// Detaches the link, without calling it. What the agent has sent still takes effect.
  void leave(AgentId agent);
  /// As leave, but holds the seat and its body if it can be resumed. Returns whether it does.
  bool drop(AgentId agent, Instant now);
  /// Gives up the seats whose grace time is over, and returns their names.
  std::vector<std::string> expire(Instant now);
  /// Sends the agent away with that reason. False if no seat is taken under that name.
  bool kick(std::string_view name, const std::string& reason);
  /// It takes effect in the next tick. Throws ProtocolError if it names what is not there.
  void intervene(Intervention intervention);

  /// Closes the open tick, steps the world and sends the batches. Do not call it once
  /// at_last_tick().
  void advance();
  /// Closes the open tick and every link.
  void finish(const std::string& reason);

  /// The seat's welcome without its secret, which observers may have too.
  Welcome welcome_of(const Seat& seat) const;
  const WorldSpec& spec() const { return spec_; }
  const SessionOptions& options() const { return options_; }
  const Seats& seats() const { return seats_; }
  const Simulation& simulation() const { return simulation_; }
  const WorldState& state() const { return simulation_.state(); }
  /// Of the last tick.
  const Results& results() const { return frame_.results; }
  Tick tick() const { return state().tick; }
  /// Whether it has played a tick of its own.
  bool has_begun() const { return tick() > (options_.resumes ? options_.resumes->world.tick : 0); }
  bool at_last_tick() const { return timed_out() || !state().display.ending.empty(); }
  /// Whether the time limit ends it with this tick, and the world's rules do not.
  bool timed_out() const {
    return options_.ticks != 0 && tick() >= options_.ticks && state().display.ending.empty();
  }
  /// How it ends, once at_last_tick(). An error in a script leaves it incomplete.
  Ending ending() const {
    if (!state().error.empty()) return {false, state().error};
    return {true, timed_out() ? "time is up" : state().display.ending};
  }
  int connected() const { return connected_; }
  bool has_free_runners() const { return free_runners_ > 0; }
  bool answered() const { return awaited_ == 0; }
  /// Nobody is here, and nothing waits to happen.
  bool deserted() const { return connected_ == 0 && !someone_departs_ && interventions_.empty(); }
  /// The seats that are held, the oldest drop first.
  const std::deque<AgentId>& held() const { return held_; }
  /// Those who have not answered the open tick.
  std::vector<std::string> awaited_names() const;
  /// The cast members and invited guests who are not connected.
  std::vector<std::string> absent_names() const;

 private:
  Seat& claim(const Join& join);
  Seat& reclaim(const Join& join);
  void detach(Seat& seat);
  void accept(Seat& seat, Command& command);
  void accept(Seat& seat, Report& report);
  void accept_done(Seat& seat, Tick done);
  void set_awaited(Seat& seat, bool awaited);
  void count_misses();
  void close_frame();
  void gather_inputs(Seat& seat);
  bool keeps_up(const Seat& seat) const;
  void note_untold_cells(Seat& seat) const;
  void add_untold_cells(Seat& seat, Batch& batch) const;
  void send_batch(Seat& seat, Batch& batch);
  void lose_batch(Seat& seat, const Batch& batch);

  const WorldSpec& spec_;
  SessionOptions options_;
  std::optional<std::chrono::milliseconds> deadline_;
  Simulation simulation_;
  Director director_;
  Seats seats_;
  std::vector<FrameSink*> sinks_;
  Onlooker* onlooker_ = nullptr;
  Frame frame_;  ///< The open tick's; its tick is 0 while none is open.
  std::vector<Intervention> interventions_;
  std::deque<AgentId> held_;
  int connected_ = 0;
  int free_runners_ = 0;
  int awaited_ = 0;
  bool someone_departs_ = false;
};

}  // namespace hamlet
