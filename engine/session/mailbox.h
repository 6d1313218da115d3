#pragma once

#include <vector>

#include "engine/session/frame.h"

namespace hamlet {

/// Tracks the speech that one agent may still report as lost.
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

}  // namespace hamlet
