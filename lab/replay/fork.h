#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/run/players.h"
#include "lab/run/run.h"

namespace hamlet::lab {

/// With a message's id, the key of the setting that fixes its fate.
inline constexpr std::string_view kFateSetting = "network.messages.";
std::string fate_setting(MessageId message, bool is_lost);

/// A recorded message that a branch is to deliver or to lose.
struct FatedMessage {
  Tick tick = 0;
  Speech speech;
  bool is_lost = false;
};

/// Where a branch leaves its recording, and what it changes. The rest stays as it was.
struct ForkPoint {
  Tick tick = 0;  ///< The last that it keeps.
  std::optional<std::uint64_t> seed;
  std::optional<LossRates> loss;
  std::vector<std::string> settings;
  std::vector<FatedMessage> fated;  ///< As fix_fates() gives them.
};

/// Adds the settings that deliver and lose those messages. A fork at a message's own tick is moved
/// to the tick before. Throws InputError for one that was said sooner, or has that fate already.
void fix_fates(const std::string& path, const std::vector<MessageId>& delivered,
               const std::vector<MessageId>& lost, ForkPoint& point);

/// A recording, lived again up to a tick and ready to go on live.
class Fork {
 public:
  /// The plan's `without` and `castings` count from the fork on. Throws InputError for a bad
  /// request, std::runtime_error if the past is damaged or today's rules do not give it again.
  Fork(const std::string& path, const ForkPoint& point, RunPlan plan);
  ~Fork();

  /// Where to mark, in a story that is being told, the tick at which the branch begins.
  void mark_story(std::FILE* story);

  /// The seats that the branch gives to someone else.
  const std::vector<Handover>& handovers() const;

  // For one call of play(), which the fork must outlive.
  const LoadedWorld& loaded() const;
  const RunPlan& plan() const;

 private:
  class Branch;

  std::unique_ptr<Branch> branch_;
};

}  // namespace hamlet::lab
