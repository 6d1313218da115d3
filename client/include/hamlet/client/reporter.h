#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "hamlet/proto/report.h"

namespace hamlet {

/// Collects a bot's mind report. Events go out at once; levels and notes only when they change.
class Reporter {
 public:
  void transition(std::string from, std::string to, std::string reason);
  void appraisal(Appraisal appraisal);
  /// Turn::because is the short way.
  void reason(Reason reason);
  /// Sent to 0.001, when levels are next due. See level_group for the usual groups.
  void level(std::string_view group, std::string_view name, double value);
  void note(std::string_view name, const Value& value);

  /// Whether levels go out this tick; a mind may skip working them out otherwise.
  bool levels_due() const { return levels_due_; }

 private:
  friend class BotDriver;

  struct Gauge {
    Level level;
    bool changed = true;
  };

  /// Past this many names, a bot starts afresh and sends unchanged ones again.
  static constexpr std::size_t kMostRemembered = 4096;

  /// Leaves the tick's report in `report`, reusing its memory.
  void flush(Report& report);

  Report pending_;
  std::vector<Gauge> gauges_;
  std::size_t next_gauge_ = 0;
  Attributes notes_;
  bool levels_due_ = true;
};

}  // namespace hamlet
