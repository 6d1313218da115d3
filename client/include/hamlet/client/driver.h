#pragma once

#include <memory>
#include <optional>

#include "hamlet/client/bot.h"

namespace hamlet {

struct DriverOptions {
  /// Replaces the rates that the server asks for.
  std::optional<LossRates> loss;
  /// Ticks between reports of levels.
  Tick level_period = kTicksPerSecond;
};

/// Takes a bot through its batches, on any transport or none: applies loss, reads the chat and
/// keeps its map, memory and proposals.
class BotDriver {
 public:
  BotDriver(Bot& bot, Welcome welcome, const DriverOptions& options = {});

  /// Goes on under another welcome, with all that the bot knows. A new seed reseeds its random
  /// numbers.
  void change_terms(Welcome welcome, const DriverOptions& options = {});

  /// Lost speech is taken out of the batch, as are `cell` events that tell the bot nothing new.
  /// The reply is valid until the next call.
  Reply& answer(Batch& batch);

 private:
  /// Made at the first change, since others may share the welcome's. A copy has its own.
  struct OwnMap {
    OwnMap() = default;
    OwnMap(const OwnMap& other)
        : first(other.first), grid(other.grid ? std::make_shared<Grid>(*other.grid) : nullptr) {}
    OwnMap& operator=(const OwnMap&) = delete;

    std::shared_ptr<const Grid> first;  ///< The bot may still have a reference to it.
    std::shared_ptr<Grid> grid;
  };

  void hear(Batch& batch);
  void follow_map(Batch& batch);

  Bot& bot_;
  Turn turn_;
  OwnMap map_;
  LossRates loss_;
  Tick level_period_;
  Tick levels_due_at_ = 0;
};

}  // namespace hamlet
