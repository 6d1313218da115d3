#include "engine/record/recording_file.h"

#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/worker_thread.h"
#include "engine/record/blocks.h"
#include "engine/record/file_locks.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::record {
namespace {

/// With the open tick's 250 ms and the recorder's 550 ms, this leaves the disk 700 ms of two
/// seconds.
constexpr std::chrono::milliseconds kLongestUnsynced{500};
constexpr mode_t kFileMode = 0666;

std::string numbered(const std::string& path, std::int64_t number) {
  if (number == 1) return path;
  std::size_t dot = path.find_last_of("./");
  if (dot == std::string::npos || path[dot] == '/') dot = path.size();
  return fmt::format("{}-{}{}", path.substr(0, dot), number, path.substr(dot));
}

/// A free number that follows a taken one, after `taken`. It looks at a few names, however many
/// there are.
std::int64_t free_number_after(const std::string& path, std::int64_t taken) {
  const auto is_taken = [&](std::int64_t number) {
    struct stat facts{};
    return ::lstat(numbered(path, number).c_str(), &facts) == 0;
  };
  constexpr std::int64_t kLongestStep = 1 << 20;
  std::int64_t step = 1;
  for (; is_taken(taken + step); step = std::min(2 * step, kLongestStep)) taken += step;
  while ((step /= 2) != 0) {
    if (is_taken(taken + step)) taken += step;
  }
  return taken + 1;
}

void throw_if_error(int number) {
  if (number != 0) throw std::system_error(number, std::generic_category());
}

/// A pipe, a device and the folders of some file systems cannot be synced.
int error_of_sync(int result) { return result == 0 || errno == EINVAL ? 0 : errno; }

int sync_folder_of(const std::string& path) {
  std::error_code ignored;
  const auto name = std::filesystem::canonical(path, ignored).parent_path();
  // A folder may be writable and yet not readable.
  const Descriptor folder(::open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return folder ? error_of_sync(::fsync(folder.get())) : 0;
}

}  // namespace

RecordingFile::RecordingFile(const std::string& path, Recorder::IfPresent if_present)
    : path_(path), is_numbered_(if_present == Recorder::IfPresent::kNumber) {
  try {
    if (if_present == Recorder::IfPresent::kOverwrite) {
      open_to_replace();
    } else if (is_numbered_) {
      take_next_number(path);
    } else if (!create()) {
      throw RecordingExists(printable(path) + " exists; choose another name");
    }
    syncer_ = start_worker_thread([this] { sync_until_closed(); });
  } catch (...) {
    abandon();
    throw;
  }
}

RecordingFile::~RecordingFile() { abandon(); }

void RecordingFile::abandon() {
  stop_syncing();
  if (file_ < 0) return;
  if (is_new_ && !has_begun_) ::unlink(path_.c_str());
  ::close(file_);
}

void RecordingFile::refuse(std::string_view cause) const {
  throw CannotOpenRecording(fmt::format("cannot record to {}: {}", printable(path_), cause));
}

/// False if the name is taken.
bool RecordingFile::create() {
  file_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kFileMode);
  if (file_ < 0 && errno != EEXIST) refuse(std::strerror(errno));
  // A recorder with --overwrite may have locked it between the two calls.
  if (file_ >= 0 && !lock_for_writing(file_)) ::close(std::exchange(file_, -1));
  is_new_ = file_ >= 0;
  return is_new_;
}

void RecordingFile::take_next_number(const std::string& wanted) {
  for (std::int64_t number = 1; !create(); path_ = numbered(wanted, number)) {
    number = free_number_after(wanted, number);
  }
}

void RecordingFile::open_to_replace() {
  struct stat facts{};
  const bool is_stream =
      ::stat(path_.c_str(), &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISCHR(facts.st_mode));
  file_ = ::open(path_.c_str(), (is_stream ? O_WRONLY : O_RDWR | O_CREAT) | O_CLOEXEC, kFileMode);
  if (file_ < 0) refuse(std::strerror(errno));
  if (is_stream) return;
  // A writer that is done with a name that was picked for it may have removed it meanwhile.
  if (!lock_for_writing(file_) || ::fstat(file_, &facts) != 0 || facts.st_nlink == 0) {
    refuse("another run is recording there");
  }
  std::string start(kSignature.size(), '\0');
  const ssize_t size = ::pread(file_, start.data(), start.size(), 0);
  if (size < 0) refuse(std::strerror(errno));
  holds_older_ = size != 0;
  if (!S_ISREG(facts.st_mode) || (holds_older_ && start != kSignature)) {
    refuse("it is not a recording, and nothing else is ever overwritten");
  }
  if (is_being_read(file_))
    refuse("it is being replayed or read; end that, or choose another name");
}

void RecordingFile::append(std::string_view bytes) {
  if (holds_older_) {
    waiting_ += bytes;
    return;
  }
  if (!write_all(file_, bytes)) throw_if_error(errno);
  const std::lock_guard lock(mutex_);
  throw_if_error(sync_error_);
  if (!std::exchange(unsynced_, true)) changed_.notify_one();
}

void RecordingFile::begin() {
  has_begun_ = true;
  if (!std::exchange(holds_older_, false)) return;
  if (::ftruncate(file_, 0) != 0) throw_if_error(errno);
  append(std::exchange(waiting_, {}));
}

int RecordingFile::sync() {
  if (const int error = error_of_sync(::fdatasync(file_)); error != 0) return error;
  return std::exchange(name_is_synced_, true) ? 0 : sync_folder_of(path_);
}

void RecordingFile::sync_until_closed() {
  std::unique_lock lock(mutex_);
  while (sync_error_ == 0) {
    changed_.wait(lock, [this] { return unsynced_ || closing_; });
    if (changed_.wait_for(lock, kLongestUnsynced, [this] { return closing_; })) return;
    unsynced_ = false;
    lock.unlock();
    const int error = sync();
    lock.lock();
    sync_error_ = error;
  }
}

void RecordingFile::stop_syncing() {
  if (!syncer_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  syncer_.join();
}

void RecordingFile::close() {
  stop_syncing();
  if (is_numbered_ && !has_begun_) ::unlink(path_.c_str());
  // The system tells of a failed sync only once.
  const int error = sync_error_ != 0 || !is_kept() ? sync_error_ : sync();
  if (::close(std::exchange(file_, -1)) != 0) throw_if_error(errno);
  throw_if_error(error);
}

}  // namespace hamlet::record
