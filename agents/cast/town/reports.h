#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agents/cast/town/self.h"

namespace hamlet::cast {

/// A note of the mind report that costs nothing while it stays the same.
class Note {
 public:
  explicit Note(std::string_view name) : name_(name) {}

  void set(Turn& turn, std::string_view text) {
    if (text_ == text) return;
    text_ = text;
    turn.report().note(name_, *text_);
  }
  void set(Turn& turn, const Acquaintance* other) {
    set(turn, other != nullptr ? other->name : std::string_view());
  }

 private:
  std::string_view name_;
  std::optional<std::string> text_;
};

}  // namespace hamlet::cast
