#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "hamlet/proto/session.h"

namespace hamlet {

/// A line or a message that cannot be decoded, or must be refused.
class ProtocolError : public std::runtime_error {
 public:
  ProtocolError(std::string_view code, const std::string& cause)
      : std::runtime_error(cause), code_(code) {}
  explicit ProtocolError(const Error& error) : ProtocolError(error.code, error.text) {}

  Error error() const { return {code_, what()}; }

 private:
  std::string code_;
};

}  // namespace hamlet
