#include "hamlet/client/reporter.h"

#include <cmath>
#include <utility>

namespace hamlet {

void Reporter::transition(std::string from, std::string to, std::string reason) {
  pending_.transitions.push_back({std::move(from), std::move(to), std::move(reason)});
}

void Reporter::appraisal(Appraisal appraisal) {
  pending_.appraisals.push_back(std::move(appraisal));
}

void Reporter::reason(Reason reason) { pending_.reasons.push_back(std::move(reason)); }

void Reporter::level(std::string_view group, std::string_view name, double value) {
  // Adding zero turns -0 into 0.
  const double rounded = std::round(value * 1000) / 1000 + 0.0;
  // Minds report in the same order each time, so the search starts where the last one ended.
  for (std::size_t tried = 0; tried < gauges_.size(); ++tried) {
    if (next_gauge_ >= gauges_.size()) next_gauge_ = 0;
    Gauge& gauge = gauges_[next_gauge_++];
    if (gauge.level.name == name && gauge.level.group == group) {
      gauge.changed |= gauge.level.value != rounded;
      gauge.level.value = rounded;
      return;
    }
  }
  gauges_.push_back({{std::string(group), std::string(name), rounded}});
}

void Reporter::note(std::string_view name, const Value& value) {
  if (set_attribute(notes_, name, value)) set_attribute(pending_.notes, name, value);
}

void Reporter::flush(Report& report) {
  if (levels_due_) {
    for (Gauge& gauge : gauges_) {
      if (std::exchange(gauge.changed, false)) pending_.levels.push_back(gauge.level);
    }
    if (gauges_.size() > kMostRemembered) gauges_.clear();
  }
  if (notes_.size() > kMostRemembered) notes_.clear();
  std::swap(report, pending_);
  pending_.transitions.clear();
  pending_.appraisals.clear();
  pending_.levels.clear();
  pending_.notes.clear();
  pending_.reasons.clear();
}

}  // namespace hamlet
