#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/descriptor.h"

/// What the grader and the program hamlet-sandbox tell each other.
namespace hamlet::sandbox {

namespace fs = std::filesystem;

// The limits on one program, with all that it starts. docs/reference/sandbox.md states them.
inline constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20U;
inline constexpr std::uint64_t kMostMemoryBytes = 2048 * kMebibyte;
inline constexpr std::uint64_t kMostDiskBytes = 256 * kMebibyte;
inline constexpr std::uint64_t kMostFileBytes = 64 * kMebibyte;
inline constexpr std::uint64_t kMostOutputBytes = 16 * kMebibyte;
inline constexpr std::size_t kMostFiles = 10'000;
inline constexpr std::size_t kMostThreads = 256;
inline constexpr int kMostConnections = 16;

enum class Method { kNone, kBubblewrap, kLandlock };

/// The descriptors that hamlet-sandbox is started with.
enum LauncherFile : int {
  kProductFile = 3,  ///< The only one that the program inherits. A compiler's output goes there.
  kRequestFile,
  kReportFile,
  kSourceFolder,
  kSeatChannel,  ///< Takes each connection that the program makes to HAMLET_URL.
};

struct CopiedFile {
  std::string from;  ///< In the source folder.
  std::string to;
};

struct Request {
  Method method = Method::kNone;
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< `NAME=value` entries to add.
  std::vector<CopiedFile> files;         ///< Each folder comes before what it holds.
  bool in_place = false;                 ///< It runs in the source folder, and not in a copy.
  bool has_seat = false;
  // For Landlock, as real paths. The nearest folder above a file decides.
  std::vector<std::string> visible;
  std::vector<std::string> hidden;
};

struct Report {
  bool is_final = false;  ///< False if hamlet-sandbox never got as far as writing it.
  std::string failure;    ///< Why the program could not be run. It is not the program's fault.
  int wait_status = 0;
  std::string exceeded_limit;  ///< Such as "2048 MiB of memory".
  bool connected = false;
};

/// A file with no name, for a child's output.
Descriptor open_memory_file();
std::string contents_of(int file);

// Each file is read whole, from its start. These throw std::exception.
void write_request(int file, const Request& request);
Request read_request(int file);
void write_report(int file, const Report& report);
Report read_report(int file);

/// Whether a path is that folder or lies below it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace hamlet::sandbox
