#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/turn.h"

namespace hamlet::asl {

/// Defines an agent's actions on the world, sends their commands, and tells it how they ended.
class Effectors {
 public:
  explicit Effectors(bdi::Agent& agent);

  /// At the start of a tick: ends the actions that the world has answered.
  void settle(Turn& turn);
  /// At its end: sends what the agent has asked for, as far as a tick allows.
  void flush();

  // From inside an action. Each makes the intention wait, and returns true or throws Failure.
  /// Succeeds in the next tick, unless the world refuses.
  bool command(Command command);
  /// A Move or a GoTo, which succeeds on arrival.
  bool travel(Command command);

  /// Hears of each `perform`.
  std::function<void(const std::string& name, const std::string& action)> on_perform;
  /// For the reason that each command is reported with.
  std::function<Attributes(const bdi::StepView&)> grounds_of;

 private:
  static constexpr std::size_t kMostProposals = 8;
  /// In a tick, to keep a report under its limit.
  static constexpr std::size_t kMostReasons = 12;

  struct Order {
    bdi::Ticket ticket = 0;  ///< 0 if nobody waits for it.
    Command command;
    Reason reason;
  };
  /// A walk ends on arrival, and a chase within `distance` of its quarry.
  struct Journey {
    bdi::Ticket ticket = 0;
    std::string quarry;
    std::int32_t distance = 0;
    bool begun = false;
  };
  struct Question {
    bdi::Ticket ticket = 0;
    std::string to;
    std::string subject;
  };

  void define_movement();
  void define_handling();
  void define_speech();
  bool approach(bdi::Call& call);
  bool propose(bdi::Call& call);
  void set_out(Command command, Journey journey);
  Reason running_reason() const;
  /// Of the command that was given last.
  void report_reason(const Reason& reason);
  void give_up_journey();
  void settle_journey();
  /// Where an agent was last seen, or where an item in sight or a place is.
  std::optional<Vec3> location_of(const bdi::Term& target) const;
  /// In the letter case that its owner uses, if known.
  std::string name_at(const bdi::Call& call, std::size_t index) const;
  std::string spelled(const std::string& name) const;
  /// Why the world refused such a command in this tick, or nothing.
  std::optional<std::string> refusal_of(const Command& command) const;

  bdi::Agent& agent_;
  Turn* turn_ = nullptr;
  std::deque<Order> unsent_;
  std::vector<Order> sent_;
  std::optional<Journey> journey_;
  Command journey_command_;
  Reason journey_reason_;
  std::size_t reasons_given_ = 0;
  std::vector<bdi::Ticket> superseded_;
  std::vector<Question> questions_;
};

}  // namespace hamlet::asl
