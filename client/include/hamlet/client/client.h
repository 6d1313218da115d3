#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "hamlet/client/connection.h"

namespace hamlet {

/// One agent's seat on a server. After a drop it takes up its seat again by itself, if it joined as
/// resumable. Most bots use run_bot or bot_main instead.
class Client {
 public:
  /// Joins. Without `on_error`, what the server objects to goes to standard error.
  /// Throws ConnectionError, or InputError for a bad name, token or certificate.
  Client(Url url, Join join, std::string ca_file = {},
         std::function<void(const Error&)> on_error = {});
  /// Gives up the seat, so that its name is free at once.
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  const Welcome& welcome() const { return welcome_; }
  /// Waits for the next batch. Nothing after the farewell. Throws ConnectionError.
  std::optional<Batch> receive();
  void send(const Reply& reply);
  /// Asks for a farewell. Another thread may call this.
  void leave();
  /// The reason in the server's farewell, once that has come.
  const std::optional<std::string>& farewell() const { return farewell_; }

 private:
  Welcome enter();
  void resume(const std::string& cause);
  void tell(const Error& error);
  void print(const std::string& text) const;

  Url url_;
  Join join_;
  std::string ca_file_;
  std::function<void(const Error&)> on_error_;
  std::timed_mutex sending_;  ///< Held to send, and to change the connection.
  std::unique_ptr<Connection> connection_;
  Welcome welcome_;
  std::optional<std::string> farewell_;
  bool had_last_batch_ = false;
  std::int64_t late_answers_ = 0;
  std::int64_t late_answers_to_tell_ = 1;
};

}  // namespace hamlet
