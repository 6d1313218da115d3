#include "lab/host/session_folder.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <openssl/hmac.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/output/files.h"
#include "base/secrets.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

std::string secret_in(const std::string& folder) {
  const std::string path = folder + "/.secret";
  if (size_of_file(path) > 0) return read_token_file(path);
  std::string secret = make_secret();
  const std::string failure = "cannot write " + printable(path);
  const Descriptor file(
      or_throw(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), failure));
  or_throw(write_all(file.get(), secret) ? ::fsync(file.get()) : -1, failure);
  return secret;
}

}  // namespace

bool is_session_id(std::string_view text) {
  constexpr std::size_t kLongest = 64;
  return !text.empty() && text.size() <= kLongest && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  });
}

SessionFolder::SessionFolder(std::string path)
    : path_(std::move(path)), lock_(path_), secret_(secret_in(path_)) {}

std::vector<SessionRecord> SessionFolder::read_records() const {
  constexpr std::string_view kEnding = ".hamlet";
  std::vector<SessionRecord> records;
  for (const std::string& name : names_in(path_)) {
    if (!name.ends_with(kEnding)) continue;
    SessionRecord record{name.substr(0, name.size() - kEnding.size())};
    if (!is_session_id(record.id)) {
      log::warning("{} is not listed: an id has at most 64 ASCII letters, digits, - and _", name);
      continue;
    }
    std::error_code ignored;
    record.changed = std::chrono::file_clock::to_sys(
        std::filesystem::last_write_time(recording_of(record.id), ignored));
    try {
      Recording recording(recording_of(record.id));
      const Extent extent = recording.extent();
      record.world = recording.header().world;
      record.seed = recording.header().seed;
      record.ticks = extent.last_tick;
      record.ending = extent.ending.value_or(Ending{false, "the recording is incomplete"});
    } catch (const InputError& error) {
      record.ending = {false, error.what()};
    }
    records.push_back(std::move(record));
  }
  return records;
}

std::string derive_token(std::string_view secret, std::string_view purpose) {
  constexpr std::size_t kTokenBytes = 16;
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
           reinterpret_cast<const unsigned char*>(purpose.data()), purpose.size(), digest.data(),
           nullptr) == nullptr) {
    throw std::runtime_error("cannot make a token");
  }
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), kTokenBytes});
}

std::array<std::string, 3> SessionFolder::tokens_of(const std::string& id) const {
  const auto token = [&](const std::string& role) {
    return derive_token(secret_, role + ' ' + id);
  };
  return {token("agent"), token("watch"), token("control")};
}

}  // namespace hamlet::lab
