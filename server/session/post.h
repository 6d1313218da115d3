#pragma once

#include <cstdint>
#include <vector>

#include "hamlet/proto/chat.h"
#include "hamlet/server/session/frame.h"

namespace hamlet {

/// Keeps account of the speech that one agent may lose.
class Mailbox {
 public:
  /// Past this many, an agent that never finishes a tick can no longer report the oldest.
  static constexpr std::size_t kMostUnanswered = 1U << 16U;

  void expect(const Loss& delivery);
  /// Moves a delivery to `losses`. False if there is no such delivery, or it is lost already.
  bool report_lost(MessageId message, std::vector<Loss>& losses);
  void clear() { deliveries_.clear(); }

 private:
  std::vector<Loss> deliveries_;  ///< In order of id. One that was reported has no receiver.
};

/// Decides, for one tick, which speech each receiver loses.
class Post {
 public:
  explicit Post(const LossRates& rates) : rates_(rates) {}

  /// The speech must stay as it is for the rest of the tick.
  void sort(const std::vector<Utterance>& speech);
  /// For an agent that applies loss itself: notes what it may report.
  void hand_over(const Batch& batch, Mailbox& mailbox) const;
  /// For any other: takes what it loses out of the batch.
  void drop(Batch& batch, std::uint64_t seed, std::vector<Loss>& losses) const;

 private:
  struct Letter {
    MessageId id;
    Chat chat;
  };

  Loss delivery(const Speech& speech, const Body& receiver) const;

  LossRates rates_;
  std::vector<Letter> letters_;  ///< In order of id.
};

}  // namespace hamlet
