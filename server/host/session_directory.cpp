#include "server/host/session_directory.h"

#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"

namespace hamlet {

std::shared_ptr<void> SessionDirectory::add(const std::string& id, const SessionHandle& session) {
  {
    const std::scoped_lock lock(mutex_);
    sessions_.emplace(id, session);
  }
  return {this, [this, id](void*) {
            const std::scoped_lock lock(mutex_);
            sessions_.erase(id);
          }};
}

std::optional<SessionHandle> SessionDirectory::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = sessions_.find(id);
  if (found == sessions_.end() || !found->second.loop->is_open()) return std::nullopt;
  return found->second;
}

Error no_such_session(const std::string& id) {
  return {error_code::kNoSession,
          "no session " + quote(id) + " is running here; it may have ended"};
}

SessionHandle SessionDirectory::get(const std::string& id) const {
  if (auto session = find(id)) return *session;
  throw ProtocolError(
      error_code::kNoSession,
      id.empty() ? "this is a host of many sessions; name one at the end of the URL, or as the "
                   "Session of your first message"
                 : no_such_session(id).text);
}

}  // namespace hamlet
