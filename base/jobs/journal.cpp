#include "base/jobs/journal.h"

#include <fstream>
#include <utility>

#include <fmt/core.h>

#include "base/output/files.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::string_view kJournalExtension = ".jsonl";

}  // namespace

Journal::Journal(const std::string& folder, const std::string& prefix) {
  const std::string results = folder + "/results";
  make_folder(results);
  for (int number = 1; !file_; ++number) {
    const std::string path =
        fmt::format("{}/{}{:03}{}", results, prefix, number, kJournalExtension);
    failure_ = "cannot write " + printable(path);
    file_ = create_new_file(path);
  }
  sync_folder(results);
}

Journal::~Journal() { ::fdatasync(file_.get()); }

void Journal::append(const std::string& line) {
  write_or_throw(file_.get(), line, failure_);
  has_unsynced_ = true;
}

void Journal::sync_if_due() {
  const auto now = std::chrono::steady_clock::now();
  if (!has_unsynced_ || now - last_sync_ < std::chrono::milliseconds(500)) return;
  or_throw(::fdatasync(file_.get()), failure_);
  has_unsynced_ = false;
  last_sync_ = now;
}

JournalReader::JournalReader(const std::string& folder, std::string prefix)
    : results_(folder + "/results/"), prefix_(std::move(prefix)) {}

void JournalReader::read_new(const std::function<void(const std::string&, Position)>& take) {
  for (const std::string& name : names_in(results_)) {
    if (name.starts_with(prefix_) && name.ends_with(kJournalExtension) &&
        names_.insert(name).second) {
      journals_.push_back({results_ + name});
    }
  }
  for (std::uint32_t journal = 0; journal < journals_.size(); ++journal) {
    auto& [path, offset] = journals_[journal];
    std::ifstream file(path, std::ios::binary);
    file.seekg(offset);
    for (std::string line; std::getline(file, line) && !file.eof();) {
      take(line, {journal, std::exchange(offset, offset + std::ssize(line) + 1)});
    }
  }
}

}  // namespace hamlet
