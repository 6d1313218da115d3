#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/client/memory.h"
#include "hamlet/client/proposals.h"
#include "hamlet/client/reporter.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/session.h"

namespace hamlet {

/// What a bot perceives in one tick, and its means to answer. Commands take effect in the next
/// tick, in the order given; one that cannot be done comes back as a `failed` event.
class Turn {
 public:
  static constexpr Tick kDefaultPatience = 5 * kTicksPerSecond;

  Tick tick() const { return batch_->tick; }
  double seconds() const { return seconds_of(tick()); }
  const Body& self() const { return batch_->self; }
  /// The named place that the bot stands in, or nothing.
  const std::string& place() const { return batch_->place; }
  bool moving() const { return batch_->moving; }
  const std::vector<Body>& agents() const { return batch_->agents; }
  /// Null if that agent is not in sight.
  const Body* sees(std::string_view name) const;
  const std::vector<Item>& items() const { return batch_->items; }
  const std::vector<Item>& carried() const { return batch_->carried; }
  const std::vector<Event>& events() const { return batch_->events; }
  /// Speech for the bot and speech overheard, without what was lost.
  const std::vector<Heard>& heard() const { return heard_; }
  const Batch& batch() const { return *batch_; }

  /// The map as the bot knows it now, the places and the bot's name and seed.
  const Welcome& world() const { return welcome_; }
  const Memory& memory() const { return memory_; }
  /// Seeded by the server. A bot that takes all its random numbers from here repeats exactly.
  Random& random() { return random_; }
  Reporter& report() { return reporter_; }

  /// Tells `hamlet why` the reason for the commands given since the last one that has a reason.
  /// If there are none, it is for those that follow in this turn. See `ground` for the grounds.
  void because(std::string text, Attributes grounds = {});
  /// The reason for those of commands() from `first` on that have none yet.
  void explain(std::size_t first, const std::string& text, const Attributes& grounds);
  /// Those given so far in this turn.
  const std::vector<Command>& commands() const { return reply_.commands; }

  void send(Command command);
  void move(Vec3 location) { send(Move{location}); }
  void go_to(std::string place) { send(GoTo{std::move(place)}); }
  void go_to(Vec3 location) { send(GoTo{location}); }
  void follow(std::string name, std::int32_t distance = kCellSize) {
    send(Follow{std::move(name), distance});
  }
  void stop() { send(Stop{}); }
  void turn_to(std::string name) { send(TurnTo{std::move(name)}); }
  void turn_to(Vec3 location) { send(TurnTo{location}); }
  void pick_up(ItemId item) { send(PickUp{item}); }
  void drop(ItemId item) { send(Drop{item}); }
  void give(ItemId item, std::string to) { send(Give{item, std::move(to)}); }

  void say(std::string text) { send(Say{std::move(text)}); }
  void say_to(const std::string& name, std::string_view text);
  /// Says `To:name, ACTION X`.
  void perform(const std::string& name, std::string_view action);
  /// The proposal shows up in proposals().settled() within `patience` ticks. Says nothing, and
  /// returns false, if the same one is still open.
  bool propose(const std::string& name, std::string_view subject, Tick patience = kDefaultPatience);
  void accept(const Heard& proposal);
  void reject(const Heard& proposal);
  const Proposals& proposals() const { return proposals_; }

 private:
  friend class BotDriver;

  explicit Turn(Welcome welcome) : welcome_(std::move(welcome)), random_(welcome_.seed) {}

  void clear_commands();

  Welcome welcome_;
  Random random_;
  const Batch* batch_ = nullptr;
  std::vector<Heard> heard_;
  Memory memory_;
  Proposals proposals_;
  Reporter reporter_;
  Reply reply_;
  std::vector<bool> has_reason_;  ///< By command.
  std::optional<Reason> next_reason_;
};

}  // namespace hamlet
