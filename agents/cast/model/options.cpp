#include <algorithm>

#include <fmt/core.h>

#include "agents/cast/model/endpoint.h"
#include "agents/cast/model/recorded_calls.h"
#include "base/files.h"
#include "base/secrets.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr double kShortestTimeout = 0.01;
constexpr double kLongestTimeout = 3600;

void read_count(const char* variable, std::int64_t& count) {
  const std::string text = token_from_environment(variable);
  if (text.empty()) return;
  const std::optional<std::int64_t> number = parse_integer(text);
  if (!number) {
    throw InputError(fmt::format("{}: expected a whole number, got {}", variable, quote(text)));
  }
  count = *number;
}

void check_limits(const ModelOptions& options) {
  constexpr std::int64_t kMostAnswerTokens = 1'000'000;
  if (options.most_calls < 0 || options.most_tokens < 0) {
    throw InputError("the caps on a model's calls and tokens cannot be negative");
  }
  if (options.answer_tokens < 1 || options.answer_tokens > kMostAnswerTokens) {
    throw InputError(fmt::format("an answer's tokens must be from 1 to {}", kMostAnswerTokens));
  }
  if (!(options.timeout >= kShortestTimeout) || options.timeout > kLongestTimeout) {
    throw InputError(fmt::format("a model's timeout must be from {} to {} seconds",
                                 kShortestTimeout, kLongestTimeout));
  }
  if (options.latency < 1) throw InputError("a model's latency must be at least a tick");
  if (!std::ranges::all_of(options.key, [](char c) { return c > ' ' && c <= '~'; })) {
    throw InputError("HAMLET_MODEL_KEY must be printable ASCII, with no blank");
  }
  // Neither error quotes the address, since a key may be what is wrong with it.
  const std::string url = lower(options.url);
  if (!url.empty() && !url.starts_with("http://") && !url.starts_with("https://")) {
    throw InputError("--model-url must start with http:// or https://");
  }
  if (url.find_first_of("@?#") != std::string::npos) {
    throw InputError("--model-url may hold no @, ? or #; a key goes in HAMLET_MODEL_KEY");
  }
}

}  // namespace

ModelOptions ModelOptions::from_environment() {
  ModelOptions options;
  options.url = token_from_environment("HAMLET_MODEL_URL");
  options.model = token_from_environment("HAMLET_MODEL");
  options.key = token_from_environment("HAMLET_MODEL_KEY");
  read_count("HAMLET_MODEL_CALLS", options.most_calls);
  read_count("HAMLET_MODEL_TOKENS", options.most_tokens);
  read_count("HAMLET_MODEL_ANSWER_TOKENS", options.answer_tokens);
  if (const std::string text = token_from_environment("HAMLET_MODEL_TIMEOUT"); !text.empty()) {
    options.timeout = parse_number(text).value_or(0);
  }
  options.waits = token_from_environment("HAMLET_MODEL_WAITS") != "no";
  if (const std::string path = token_from_environment("HAMLET_MODEL_ANSWERS"); !path.empty()) {
    options.recorded =
        cast::RecordedCalls::from_text(read_file(path, 8 * cast::RecordedCalls::kMostBytes));
    options.checked = true;
  }
  return options;
}

void ModelOptions::check() {
  check_limits(*this);
  if (checked) return;
  if (url.empty()) {
    throw InputError(
        "a mind asks a language model, but none is named; give --model-url or set "
        "HAMLET_MODEL_URL, as in http://127.0.0.1:8080/v1");
  }
  cast::Endpoint(*this).check();
  checked = true;
}

}  // namespace hamlet
