#include "base/output/files.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const std::string& path) { return fs::absolute(path).parent_path(); }

bool must_be_written_in_place(const std::string& path) {
  struct statx facts{};
  if (::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &facts) != 0) {
    return false;
  }
  return !S_ISREG(facts.stx_mode) || facts.stx_nlink > 1 ||
         (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ||
         ::access(folder_of(path).c_str(), W_OK) != 0;
}

/// The same for every writer of that path, so that they contend for one lock and reuse a stale
/// draft.
std::string draft_of(const std::string& path) {
  const std::uint64_t hash = mix(0, fs::path(path).filename().string());
  return folder_of(path) / fmt::format(".hamlet-draft-{:016x}", hash);
}

/// False if another has it. A file system that has no locks goes unguarded.
bool lock_file(const Descriptor& file, const std::string& path) {
  if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  // The writer before us may have renamed it since we opened it.
  struct stat opened{};
  struct stat named{};
  return ::fstat(file.get(), &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

WholeFile::HeldSignals::HeldSignals() {
  sigset_t stops;
  sigemptyset(&stops);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops, number);
  ::pthread_sigmask(SIG_BLOCK, &stops, &before);
}

WholeFile::HeldSignals::~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }

WholeFile::WholeFile(std::string path)
    : path_(std::move(path)), draft_(must_be_written_in_place(path_) ? "" : draft_of(path_)) {
  // Writing in place may block for good, as on a pipe.
  if (!draft_.empty()) held_.emplace();
  make_folder(folder_of(path_));
  const std::string& written = draft_.empty() ? path_ : draft_;
  const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (draft_.empty() ? 0 : O_NOFOLLOW);
  file_ = Descriptor(::open(written.c_str(), flags, 0666));
  if (!file_) {
    throw InputError(fmt::format("cannot write {}: {}", printable(path_), std::strerror(errno)));
  }
  if (fs::is_regular_file(written)) {
    if (!lock_file(file_, written)) throw InputError("another hamlet is writing " + quote(path_));
    or_throw(::ftruncate(file_.get(), 0), "cannot write " + printable(path_));
  }
  // The new file keeps the old one's permissions.
  if (struct stat old{}; !draft_.empty() && ::stat(path_.c_str(), &old) == 0) {
    ::fchmod(file_.get(), old.st_mode & ACCESSPERMS);
  }
}

WholeFile::~WholeFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void WholeFile::write(std::string_view bytes) {
  constexpr std::size_t kBufferBytes = 65536;
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush();
}

void WholeFile::flush() {
  write_or_throw(file_.get(), buffer_, "cannot write " + printable(path_));
  buffer_.clear();
}

void WholeFile::commit() {
  const std::string failure = "cannot write " + printable(path_);
  flush();
  // A pipe or a terminal cannot be synced.
  if (::fdatasync(file_.get()) != 0 && errno != EINVAL) or_throw(-1, failure);
  if (draft_.empty()) return;
  or_throw(::rename(draft_.c_str(), path_.c_str()), failure);
  draft_.clear();
  sync_folder(folder_of(path_));
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  WholeFile file(path);
  file.write(bytes);
  file.commit();
}

Descriptor create_new_file(const std::string& path) {
  const std::string failure = "cannot write " + printable(path);
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return Descriptor(file < 0 && errno == EEXIST ? file : or_throw(file, failure));
}

void sync_folder(const std::string& path) {
  ::fsync(Descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
}

void make_folder(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) sync_folder(path + "/..");
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", quote(path), error.message()));
  }
}

bool path_exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

std::string absolute_path(const std::string& path) { return fs::absolute(path); }

std::int64_t size_of_file(const std::string& path) {
  struct stat facts{};
  return ::stat(path.c_str(), &facts) == 0 ? facts.st_size : 0;
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace hamlet
