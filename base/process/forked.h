#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/process/interruption.h"

namespace hamlet {

/// The processors that this program may use.
int usable_cores();

/// False if the other end has gone.
bool send_all(int socket, std::string_view bytes);

/// A copy of this process, so that a crash costs only its work. It talks to us through a socket,
/// gets none of the terminal's signals, and is asked to end if we die.
class Forked {
 public:
  /// The copy runs `body` with its end of the socket, and exits. Throws std::system_error.
  Forked(const std::function<void(int socket)>& body, const Interruption& interruption);
  /// Dismisses it, and waits for its end.
  ~Forked();
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;

  int socket() const { return socket_.get(); }
  /// Call it when the socket is readable. Appends what has come; false once no more will.
  bool read_into(std::string& received) const;

  /// Asks it to end, without waiting.
  void dismiss() const;
  /// Waits for its end, and gives the status as waitpid does.
  int reap();
  bool is_reaped() const { return pid_ == 0; }

 private:
  int pid_ = 0;
  Descriptor socket_;
};

}  // namespace hamlet
