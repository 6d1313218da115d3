#include "teach/sandbox/request.h"

#include <algorithm>

#include <nlohmann/json.hpp>
#include <sys/mman.h>

namespace hamlet::sandbox {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CopiedFile, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, method, command, environment, files, in_place, has_seat,
                                   visible, hidden)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, is_final, failure, wait_status, exceeded_limit,
                                   connected)

namespace {

// As CBOR, since a file's name need not be UTF-8.
void write_message(int file, const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  write_or_throw(file, bytes, "cannot write to the sandbox");
}

}  // namespace

Descriptor open_memory_file() {
  return Descriptor(or_throw(::memfd_create("sandbox", MFD_CLOEXEC), "cannot start a sandbox"));
}

std::string contents_of(int file) {
  constexpr std::string_view kFailure = "cannot read from the sandbox";
  std::string bytes(static_cast<std::size_t>(or_throw(::lseek(file, 0, SEEK_END), kFailure)), '\0');
  or_throw(::pread(file, bytes.data(), bytes.size(), 0), kFailure);
  return bytes;
}

void write_request(int file, const Request& request) { write_message(file, request); }
Request read_request(int file) { return nlohmann::json::from_cbor(contents_of(file)); }
void write_report(int file, const Report& report) { write_message(file, report); }

Report read_report(int file) {
  const std::string bytes = contents_of(file);
  return bytes.empty() ? Report() : nlohmann::json::from_cbor(bytes).get<Report>();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

}  // namespace hamlet::sandbox
