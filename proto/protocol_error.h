#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "hamlet/proto/session.h"

namespace hamlet {

/// A line or a message that cannot be decoded.
class ProtocolError : public std::runtime_error {
 public:
  /// `code` is one of the constants in error_code.
  ProtocolError(std::string_view code, const std::string& cause)
      : std::runtime_error(cause), code_(code) {}

  Error error() const { return {code_, what()}; }

 private:
  std::string_view code_;
};

}  // namespace hamlet
