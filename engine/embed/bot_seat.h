#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/session/session.h"
#include "hamlet/client/driver.h"

namespace hamlet {

/// A bot in the session's own process. It answers each batch as it gets it, and what the session
/// refuses is logged. A copy shares the bot, but has its own copy of what a Turn remembers.
class BotSeat final : public Link {
 public:
  explicit BotSeat(std::shared_ptr<Bot> bot) : bot_(std::move(bot)) {}
  /// Joins at once.
  BotSeat(Session& session, const std::string& name, std::shared_ptr<Bot> bot)
      : BotSeat(std::move(bot)) {
    join(session, name);
  }

  /// From now on it must stay where it is in memory. Throws ProtocolError.
  AgentId join(Session& session, const std::string& name, Attributes shown = {});
  const Bot& bot() const { return *bot_; }
  /// For a copy, whose seat is in a session that was restored.
  void move_to(Session& session) { session_ = &session; }

  // Before it joins, it may be fed a recorded past to rebuild its state. Its replies are ignored.
  /// Recorded batches already lack the lost speech, so it applies no loss itself.
  void welcome_to_past(Welcome welcome) { drive(std::move(welcome), {.loss = LossRates{}}); }
  const Reply& relive(Batch& batch) { return driver_->answer(batch); }

  void send(const Welcome& welcome) override { drive(welcome, {}); }
  void send(Batch& batch) override { session_->submit(id_, driver_->answer(batch)); }
  void send(const Error& error) override;
  void close(const Farewell&) override {}

 private:
  void drive(Welcome welcome, const DriverOptions& options);

  std::shared_ptr<Bot> bot_;
  std::optional<BotDriver> driver_;
  Session* session_ = nullptr;
  AgentId id_ = 0;
};

}  // namespace hamlet
