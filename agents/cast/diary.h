#pragma once

#include <algorithm>
#include <vector>

#include "hamlet/agents/cast/self.h"

namespace hamlet::cast {

/// A person's appointments, each with its times drawn for this run.
class Diary {
 public:
  struct Entry {
    const Appointment* appointment = nullptr;
    Tick sets_out = 0;
    Tick breaks_off = kNever;
    Tick gives_up = kNever;  ///< Set when the waiting begins.

    bool waiting() const { return gives_up != kNever; }
  };

  void open(const std::vector<Appointment>& appointments, Random& random) {
    for (const Appointment& appointment : appointments) {
      entries_.push_back({&appointment, appointment.sets_out.draw(random),
                          appointment.breaks_off ? appointment.breaks_off->draw(random) : kNever});
    }
  }

  /// The first one whose time has come, or null.
  Entry* due(Tick now) {
    for (Entry& entry : entries_) {
      if (now >= std::min(entry.sets_out, entry.breaks_off)) return &entry;
    }
    return nullptr;
  }

  void strike_out(const Entry& entry) {
    entries_.erase(entries_.begin() + (&entry - entries_.data()));
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace hamlet::cast
