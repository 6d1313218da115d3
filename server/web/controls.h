#pragma once

#include <map>
#include <memory>
#include <string>

#include "hamlet/server/net/hub.h"

/// What a page may do to a live session. It speaks in lines of the text protocol's form. All of
/// this belongs to the server's thread, and throws ProtocolError for what it refuses.
namespace hamlet::web {

/// `PAUSE`, `RESUME`, `STEP`, `SPEED {Value 2}` or `CUE {Agent Anne} {Name n} {@key value}`.
void control(Hub& hub, std::string_view text);

/// The people who play from a page. Each open page has a secret key, and may take one seat.
class Players {
 public:
  explicit Players(Hub& hub);
  ~Players();

  void open(const std::string& key, const std::string& peer);
  /// Takes any line that an agent may send. Returns the player's name, if it has a seat.
  std::string obey(const std::string& key, std::string_view text);
  void close(const std::string& key);

 private:
  class Player;

  Hub& hub_;
  std::map<std::string, std::unique_ptr<Player>> players_;
};

}  // namespace hamlet::web
