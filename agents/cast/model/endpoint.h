#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "agents/cast/model/answers.h"

namespace hamlet::cast {

/// An OpenAI-compatible `/chat/completions`, within the caps. Its calls block, and one thread at a
/// time may make them. No result holds the address or the key, since results are recorded.
class Endpoint {
 public:
  explicit Endpoint(ModelOptions options) : options_(std::move(options)) {}

  /// Tries again after a failure, a few times. It returns soon after `stop` is set.
  ModelResult ask(const ModelQuestion& question, const std::atomic<bool>& stop);
  /// See ModelOptions::check.
  void check();

 private:
  struct Response;

  Response call(const ModelQuestion& question, const ModelAnswer& rejected,
                const std::atomic<bool>& stop) const;
  /// Whether the server refused a member of the request that it can do without.
  bool adapts_to(const Response& response);
  std::string cap_reached(const ModelQuestion& question) const;
  std::string without_key(std::string text) const;

  ModelOptions options_;
  std::int64_t calls_ = 0;
  std::int64_t tokens_ = 0;
  int unanswered_questions_ = 0;  ///< In a row.
  int questions_to_skip_ = 0;
  std::string last_failure_;
  bool sends_schema_ = true;
  std::string length_limit_ = "max_tokens";
};

}  // namespace hamlet::cast
