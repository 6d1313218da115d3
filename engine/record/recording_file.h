#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "engine/record/recorder.h"

namespace hamlet::record {

/// The file that a recording goes into. While it is open, no other recorder can have it. A thread
/// of its own syncs what is appended, so that a slow sync holds up no write.
class RecordingFile {
 public:
  /// Throws InputError if the name cannot be had.
  RecordingFile(const std::string& path, Recorder::IfPresent if_present);
  /// Without close(), it removes a file that it made, unless the session has played a tick.
  ~RecordingFile();
  RecordingFile(const RecordingFile&) = delete;
  RecordingFile& operator=(const RecordingFile&) = delete;

  const std::string& path() const { return path_; }
  /// Whether the file holds this recording, or will. False for a session that has played no tick,
  /// if its name was only picked for it or holds an older recording.
  bool is_kept() const { return has_begun_ || !(is_numbered_ || holds_older_); }
  bool has_begun() const { return has_begun_; }

  // These throw std::system_error. One thread at a time.
  /// Until begin(), an older recording stays as it is, and the bytes wait in memory.
  void append(std::string_view bytes);
  /// The session has played a tick.
  void begin();
  /// Returns once the file and its name are on the disk, or removed if they are not kept.
  void close();

 private:
  bool create();
  void abandon();
  void take_next_number(const std::string& wanted);
  void open_to_replace();
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Returns the number of an error, or 0.
  int sync();
  void sync_until_closed();
  void stop_syncing();

  std::string path_;
  int file_ = -1;
  bool is_numbered_;
  bool is_new_ = false;
  bool holds_older_ = false;
  bool has_begun_ = false;
  std::string waiting_;
  bool name_is_synced_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool unsynced_ = false;
  bool closing_ = false;
  int sync_error_ = 0;
  std::thread syncer_;
};

}  // namespace hamlet::record
