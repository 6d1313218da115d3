#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/embed/bot_seat.h"
#include "engine/record/recording.h"
#include "hamlet/agents/cast/language_model.h"
#include "lab/replay/resimulator.h"
#include "lab/run/loaded_world.h"
#include "lab/run/plan.h"

namespace hamlet::lab {

/// A recording's world and the cast's built-in minds, brought up to some tick so that a session
/// can go on from there. The minds get the recorded batches, and nothing that they do counts.
class RelivedPast {
 public:
  /// `loaded` makes the minds. It and `model`, which may be null, must outlive this. The cast
  /// members in `mindless` get no mind. Throws InputError.
  RelivedPast(const std::string& path, const LoadedWorld& loaded, const ModelOptions* model,
              std::vector<std::string> mindless);

  /// Goes on to that tick, and shows `sink` the recorded frames. Throws std::runtime_error if the
  /// file is damaged, or today's rules do not give it again.
  void live_to(Tick tick, FrameSink* sink = nullptr);

  Tick tick() const { return world_.state().tick; }
  Resimulator& world() { return world_; }
  /// Before the first tick, those who come with it.
  std::vector<std::string> present_names();

  /// Keeps a seat for each mind that the plan does not leave out, and for each of its castings.
  /// All others leave. Throws InputError if no seat is free.
  void keep_seats(Resumption& start, const RunPlan& plan);
  /// Gives the minds those seats, in a session that resumes `start`.
  void take_seats(Session& session, const Resumption& start);

 private:
  struct Mind {
    explicit Mind(std::unique_ptr<Bot> bot) : seat(std::move(bot)) {}

    BotSeat seat;
    std::vector<Command> last_commands;
  };

  bool has_mind(const std::string& name) const;
  void add_mind(AgentId agent, const std::string& name);
  void welcome(AgentId agent, const std::string& name);
  /// Returns how the world did otherwise, or nothing.
  std::string live(Frame& frame);

  std::string path_;
  const LoadedWorld& loaded_;
  const ModelOptions* model_;
  std::vector<std::string> mindless_;
  Recording recording_;
  Resimulator world_;
  Scene recorded_;
  Scene rebuilt_;  ///< With these minds' reports in place of the recorded ones.
  std::map<AgentId, Mind> minds_;
};

}  // namespace hamlet::lab
