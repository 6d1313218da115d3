#include "agents/cast/model/endpoint.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <thread>

#include <curl/curl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

using Document = nlohmann::ordered_json;

constexpr int kMostCallsPerQuestion = 3;
constexpr double kFirstPause = 0.25;
constexpr int kStopPollMs = 50;
constexpr std::size_t kMostResponseBytes = 1024 * 1024;
constexpr std::int64_t kBytesInAToken = 4;
/// A shorter key is a placeholder such as `ollama`, which an answer may hold by chance.
constexpr std::size_t kShortestSecret = 8;

struct HttpResponse {
  CURLcode error = CURLE_OK;
  bool was_sent = false;
  long status = 0;
  double retry_after = 0;
  std::string body;
};

std::size_t keep_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  auto& body = *static_cast<std::string*>(target);
  if (body.size() + count > kMostResponseBytes) return 0;
  body.append(bytes, count);
  return count;
}

/// Follows no redirection, which could take the key elsewhere.
HttpResponse post(const std::string& url, const std::string& key, const std::string& body,
                  double timeout, const std::atomic<bool>& stop) {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  const auto add_header = [&](const std::string& line) {
    headers.reset(curl_slist_append(headers.release(), line.c_str()));
  };
  add_header("Content-Type: application/json");
  add_header("Expect:");
  if (!key.empty()) add_header("Authorization: Bearer " + key);

  HttpResponse response{.error = CURLE_FAILED_INIT};
  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(),
                                                                    curl_multi_cleanup);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* const easy = owner.get();
  if (kStarted != CURLE_OK || !multi || easy == nullptr) return response;
  curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, keep_bytes);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, std::lround(timeout * 1000));
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  // What is meant for this machine must not go to the environment's proxy.
  if (const std::string host = lower(url.substr(url.find("//") + 2));
      host.starts_with("127.") || host.starts_with("[::1]") || host.starts_with("localhost:") ||
      host.starts_with("localhost/")) {
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
  }
  curl_multi_add_handle(multi.get(), easy);
  int running = 0;
  while (curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0 && !stop) {
    curl_multi_poll(multi.get(), nullptr, 0, kStopPollMs, nullptr);
  }
  const CURLMsg* ending = curl_multi_info_read(multi.get(), &running);
  response.error = ending != nullptr ? ending->data.result : CURLE_ABORTED_BY_CALLBACK;
  curl_off_t retry_after = 0;
  long request_bytes = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &retry_after);
  curl_easy_getinfo(easy, CURLINFO_REQUEST_SIZE, &request_bytes);
  response.retry_after = static_cast<double>(retry_after);
  response.was_sent = request_bytes > 0;
  curl_multi_remove_handle(multi.get(), easy);
  return response;
}

void pause_for(double seconds, const std::atomic<bool>& stop) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (!stop && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(std::chrono::milliseconds(kStopPollMs));
  }
}

/// Null if there is no such member. An empty name takes a list's first.
const Document& member_of(const Document& value, std::initializer_list<const char*> path) {
  static const Document kNothing;
  const Document* at = &value;
  for (const std::string name : path) {
    if (name.empty() ? !at->is_array() || at->empty() : !at->contains(name)) return kNothing;
    at = name.empty() ? &at->front() : &at->at(name);
  }
  return *at;
}

std::string text_or_nothing(const Document& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

std::int64_t guessed_tokens(const std::string& text) {
  return (std::ssize(text) + kBytesInAToken - 1) / kBytesInAToken;
}

std::int64_t counted_tokens(const Document& count, const std::string& text) {
  constexpr double kMost = 1e9;
  return count.is_number() ? std::llround(std::clamp(count.get<double>(), 0.0, kMost))
                           : guessed_tokens(text);
}

std::string completions_url(std::string url) {
  constexpr std::string_view kPath = "/chat/completions";
  while (url.ends_with('/')) url.pop_back();
  return url.ends_with(kPath) ? url : url.append(kPath);
}

}  // namespace

struct Endpoint::Response {
  HttpResponse http;
  std::string failure;  ///< Empty if the model has answered, however badly.
  bool is_completion = false;
  std::string content;
  std::int64_t prompt_tokens = 0;
  std::int64_t answer_tokens = 0;

  bool is_busy() const { return http.status == 408 || http.status == 429 || http.status >= 500; }
  bool is_worth_retrying() const {
    return http.error != CURLE_OK || http.status == 200 || is_busy();
  }
};

std::string Endpoint::without_key(std::string text) const {
  const std::string& key = options_.key;
  for (std::size_t at = 0; key.size() >= kShortestSecret && (at = text.find(key)) != text.npos;) {
    text.replace(at, key.size(), "(key)");
  }
  return text;
}

Endpoint::Response Endpoint::call(const ModelQuestion& question, const ModelAnswer& rejected,
                                  const std::atomic<bool>& stop) const {
  Document request = Document::object();
  if (!options_.model.empty()) request["model"] = options_.model;
  const auto add_message = [&](const char* role, const std::string& content) {
    if (!content.empty()) request["messages"].push_back({{"role", role}, {"content", content}});
  };
  add_message("system", question.system);
  add_message("user", question.prompt);
  if (!rejected.text.empty()) {
    add_message("assistant", rejected.text);
    add_message("user", "That cannot be used: " + rejected.failure + ". Answer again.");
  }
  request[length_limit_] = options_.answer_tokens;
  if (sends_schema_ && !question.schema.empty()) {
    request["response_format"] = {
        {"type", "json_schema"},
        {"json_schema",
         {{"name", "answer"}, {"strict", true}, {"schema", Document::parse(question.schema)}}}};
  }
  const std::string body = request.dump(-1, ' ', false, Document::error_handler_t::replace);
  Response response{
      .http = post(completions_url(options_.url), options_.key, body, options_.timeout, stop)};

  const HttpResponse& http = response.http;
  if (http.error == CURLE_OPERATION_TIMEDOUT) {
    response.failure = fmt::format("timed out after {} s", options_.timeout);
  } else if (http.error == CURLE_WRITE_ERROR) {
    response.failure = "the response is too long";
  } else if (http.error != CURLE_OK) {
    response.failure = curl_easy_strerror(http.error);
  } else if (http.status != 200) {
    response.failure =
        fmt::format("HTTP {}{}", http.status, http.status == 429 ? ", a rate limit" : "");
  }
  if (!response.failure.empty()) return response;

  const Document reply = Document::parse(http.body, nullptr, false);
  const Document& message = member_of(reply, {"choices", "", "message"});
  response.is_completion = message.is_object();
  if (!response.is_completion) {
    response.failure = "the response is no chat completion";
    return response;
  }
  response.content = without_key(text_or_nothing(member_of(message, {"content"})));
  response.prompt_tokens = counted_tokens(member_of(reply, {"usage", "prompt_tokens"}), body);
  response.answer_tokens =
      counted_tokens(member_of(reply, {"usage", "completion_tokens"}), response.content);
  if (!text_or_nothing(member_of(message, {"refusal"})).empty() ||
      text_or_nothing(member_of(reply, {"choices", "", "finish_reason"})) == "content_filter") {
    response.failure = "the model refused";
  } else if (trim(response.content).empty() &&
             text_or_nothing(member_of(reply, {"choices", "", "finish_reason"})) == "length") {
    response.failure = "the model used its tokens before it answered; raise --model-answer-tokens";
  }
  return response;
}

bool Endpoint::adapts_to(const Response& response) {
  if (response.http.status != 400 && response.http.status != 422) return false;
  const auto names = [&](const char* word) {
    return response.http.body.find(word) != std::string::npos;
  };
  constexpr const char* kNewerLimit = "max_completion_tokens";
  if (length_limit_ != kNewerLimit && names(kNewerLimit)) {
    length_limit_ = kNewerLimit;
    return true;
  }
  return (names("response_format") || names("json_schema")) && std::exchange(sends_schema_, false);
}

std::string Endpoint::cap_reached(const ModelQuestion& question) const {
  if (calls_ >= options_.most_calls) return "the cap on calls is reached";
  const std::int64_t next =
      guessed_tokens(question.system + question.prompt) + options_.answer_tokens;
  return tokens_ + next > options_.most_tokens ? "the cap on tokens is reached" : "";
}

ModelResult Endpoint::ask(const ModelQuestion& question, const std::atomic<bool>& stop) {
  if (options_.url.empty()) return {.failure = "there is no model to ask"};
  if (questions_to_skip_ > 0) {
    --questions_to_skip_;
    return {.failure = "not asked, since the server keeps failing: " + last_failure_};
  }
  ModelResult result;
  ModelAnswer last;
  bool model_answered = false;
  for (double pause = kFirstPause; result.calls < kMostCallsPerQuestion; pause *= 2) {
    if (!result.failure.empty()) {
      result.retries += (result.retries.empty() ? "" : "; ") + result.failure;
    }
    result.failure = stop ? "given up" : cap_reached(question);
    if (!result.failure.empty()) return result;

    const Response response = call(question, last, stop);
    ++calls_;
    ++result.calls;
    tokens_ += response.prompt_tokens + response.answer_tokens;
    result.prompt_tokens += response.prompt_tokens;
    result.answer_tokens += response.answer_tokens;
    model_answered = model_answered || response.is_completion;
    result.failure = response.failure;
    if (response.failure.empty()) {
      last = read_answer(response.content, question.schema);
      result.text = last.text;
      result.failure = last.failure;
      if (result.failure.empty()) break;
    } else if (!adapts_to(response)) {
      if (!response.is_worth_retrying() || response.http.retry_after > options_.timeout) break;
      if (response.is_completion || result.calls == kMostCallsPerQuestion) continue;
      pause_for(std::min(std::max(pause, response.http.retry_after), options_.timeout), stop);
    }
  }
  // Backs off, so that a server that hangs does not cost every question its whole timeout.
  constexpr int kMostCounted = 5;
  unanswered_questions_ = model_answered ? 0 : std::min(unanswered_questions_ + 1, kMostCounted);
  last_failure_ = result.failure;
  if (unanswered_questions_ > 1) questions_to_skip_ = 1 << (2 * unanswered_questions_ - 3);
  return result;
}

void Endpoint::check() {
  // A short timeout for answers must not make a slow connection look like a wrong address.
  constexpr double kLeastTimeout = 10;
  options_.timeout = std::max(options_.timeout, kLeastTimeout);
  options_.answer_tokens = 16;
  const ModelQuestion question{"", "Say yes, in JSON.", answer_schema({{"ok", {"yes"}}}, false)};
  const std::atomic<bool> never = false;
  Response response = call(question, {}, never);
  while (adapts_to(response)) response = call(question, {}, never);

  // A server that is there, but slow or busy, may do better later.
  const HttpResponse& http = response.http;
  if (response.is_completion || response.is_busy() || (http.error != CURLE_OK && http.was_sent)) {
    return;
  }
  const std::string server = "the language model at " + printable(options_.url);
  if (http.error != CURLE_OK) {
    throw InputError(
        fmt::format("cannot reach {}: {}; is its server running, and --model-url right?", server,
                    response.failure));
  }
  // The body is not shown, since it may quote a part of the key.
  if (http.status == 401 || http.status == 403) {
    throw InputError(fmt::format("{} {} (HTTP {}); set HAMLET_MODEL_KEY to its key", server,
                                 options_.key.empty() ? "needs a key" : "refuses the key",
                                 http.status));
  }
  const Document reply = Document::parse(http.body, nullptr, false);
  const std::string cause = without_key(text_or_nothing(member_of(reply, {"error", "message"})) +
                                        text_or_nothing(member_of(reply, {"error"})));
  throw InputError(
      fmt::format("{} does not answer a chat: {}{}; check --model, and --model-url, "
                  "which most often ends in /v1",
                  server, response.failure,
                  cause.empty() ? "" : " (" + printable(first_bytes(cause, 300)) + ')'));
}

}  // namespace hamlet::cast
