#include "hamlet/client/client.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "base/secrets.h"
#include "client/net/transports.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

using namespace std::chrono_literals;
using Cause = ConnectionError::Cause;
using std::chrono::milliseconds;

constexpr milliseconds kFirstPause = 50ms;
constexpr milliseconds kLongestPause = 1s;
/// Seats end with the server's process, so a port that stays shut for so long is given up on.
constexpr milliseconds kLongestRefusal = 3s;
constexpr milliseconds kTimeToLeave = 1s;

/// Breaks a connection, unless it is destroyed in time.
class Watchdog {
 public:
  Watchdog(Connection& connection, milliseconds limit)
      : thread_([this, &connection, limit] {
          std::unique_lock lock(mutex_);
          if (!changed_.wait_for(lock, limit, [this] { return is_cancelled_; }))
            connection.cancel();
        }) {}

  ~Watchdog() {
    {
      const std::scoped_lock lock(mutex_);
      is_cancelled_ = true;
    }
    changed_.notify_one();
    thread_.join();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_cancelled_ = false;
  std::thread thread_;
};

}  // namespace

Client::Client(Url url, Join join, std::string ca_file, std::function<void(const Error&)> on_error)
    : url_(std::move(url)),
      join_(std::move(join)),
      ca_file_(std::move(ca_file)),
      on_error_(std::move(on_error)) {
  if (join_.session.empty()) join_.session = url_.session;
  if (const auto error = check(join_)) throw InputError(error->text);
  check_token("the token", join_.token);
  welcome_ = enter();
  join_.name = welcome_.name;
  join_.secret = welcome_.secret;
  join_.skip_map = true;
}

Client::~Client() {
  if (farewell_) return;
  try {
    const Watchdog watchdog(*connection_, kTimeToLeave);
    leave();
    // Closing with input unread would reset the connection, and the server might miss our Leave.
    while (connection_->receive()) {
    }
  } catch (const std::exception&) {
    return;  // The seat is given up all the same, once its grace time is over.
  }
}

Welcome Client::enter() {
  auto connection = connect(url_, ca_file_);
  std::optional<ServerMessage> answer;
  {
    const Watchdog watchdog(*connection, kGreetingTimeout);
    connection->send(join_);
    answer = connection->receive();
  }
  if (!answer) throw cannot_connect(url_, "it does not answer");
  if (auto* welcome = std::get_if<Welcome>(&*answer)) {
    const std::scoped_lock lock(sending_);
    connection_ = std::move(connection);
    return std::move(*welcome);
  }
  std::string cause = "it sent no welcome";
  if (const auto* error = std::get_if<Error>(&*answer)) cause = error->text;
  if (const auto* farewell = std::get_if<Farewell>(&*answer)) cause = farewell->reason;
  throw ConnectionError("the server refused: " + printable(cause), Cause::kRefused);
}

void Client::resume(const std::string& cause) {
  farewell_ = had_last_batch_ ? "time is up" : "the connection was lost";
  if (had_last_batch_) return;
  connection_->cancel();
  const auto now = std::chrono::steady_clock::now;
  const auto dropped_at = now();
  auto may_be_up_at = dropped_at;
  const std::chrono::duration<double> grace(welcome_.grace);
  for (auto pause = kFirstPause;
       now() - dropped_at < grace && now() - may_be_up_at < kLongestRefusal;
       pause = std::min(2 * pause, kLongestPause)) {
    try {
      enter();
      farewell_.reset();
      return print("the connection dropped, and is back");
    } catch (const ConnectionError& failure) {
      if (failure.cause() == Cause::kRefused) throw;
      if (failure.cause() != Cause::kNobodyListens) may_be_up_at = now();
    }
    std::this_thread::sleep_for(pause);
  }
  throw ConnectionError(
      fmt::format("lost the connection to {} ({}); check that the server is still running, then "
                  "start the bot again",
                  printable(url_.authority()), cause));
}

std::optional<Batch> Client::receive() {
  while (!farewell_) {
    std::optional<ServerMessage> message;
    try {
      message = connection_->receive();
    } catch (const ConnectionError& drop) {
      resume(drop.what());
      continue;
    }
    if (!message) {
      resume("it closed without a farewell");
    } else if (auto* batch = std::get_if<Batch>(&*message)) {
      had_last_batch_ = batch->last;
      return std::move(*batch);
    } else if (const auto* farewell = std::get_if<Farewell>(&*message)) {
      farewell_ = farewell->reason;
    } else if (const auto* error = std::get_if<Error>(&*message)) {
      tell(*error);
    }
  }
  return std::nullopt;
}

void Client::send(const Reply& reply) {
  const std::scoped_lock lock(sending_);
  connection_->send(reply);
}

void Client::leave() {
  // By the system's clock, since GCC 12's ThreadSanitizer misses a lock timed by the steady one.
  const std::unique_lock lock(sending_, std::chrono::system_clock::now() + kTimeToLeave);
  if (lock) connection_->send(Leave{});
}

void Client::tell(const Error& error) {
  if (on_error_) return on_error_(error);
  if (error.code != error_code::kLate) return print(error.text);
  if (++late_answers_ < late_answers_to_tell_) return;
  late_answers_to_tell_ *= 10;
  print(fmt::format("{} (late answers so far: {})", error.text, late_answers_));
}

void Client::print(const std::string& text) const {
  std::fputs((printable(welcome_.name + ": " + text) + '\n').c_str(), stderr);
}

}  // namespace hamlet
