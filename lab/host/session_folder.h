#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/output/ownership.h"
#include "engine/session/frame.h"

namespace hamlet::lab {

/// Whether it can stand as it is in an address, a line of the protocol and a file's name.
bool is_session_id(std::string_view text);

/// A token that follows from the secret, and tells nothing of it.
std::string derive_token(std::string_view secret, std::string_view purpose);

/// What a list of sessions tells of each.
struct SessionRecord {
  std::string id;
  std::string world;
  std::uint64_t seed = 0;
  Tick ticks = 0;
  /// When it began, or once it is over, when it ended.
  std::chrono::system_clock::time_point changed;
  std::optional<Ending> ending;
};

/// A host's `--out` folder. The recordings are its only record of sessions, so a host that was
/// killed has nothing to repair.
class SessionFolder {
 public:
  /// Makes it if need be, and keeps other hosts out. Throws InputError.
  explicit SessionFolder(std::string path);

  std::vector<SessionRecord> read_records() const;
  std::string recording_of(const std::string& id) const { return path_ + '/' + id + ".hamlet"; }
  /// By role. They follow from the id and the folder's secret, so they outlast a restart.
  std::array<std::string, 3> tokens_of(const std::string& id) const;

 private:
  std::string path_;
  FolderLock lock_;
  std::string secret_;
};

}  // namespace hamlet::lab
