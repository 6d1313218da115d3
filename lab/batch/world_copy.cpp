#include "lab/batch/world_copy.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/output/files.h"
#include "engine/loader/images.h"
#include "engine/loader/looks.h"
#include "hamlet/proto/random.h"

namespace hamlet::lab {

Digests digests_of(const WorldSource::Files& files) {
  Digests all;
  for (const auto& [file, text] : files) {
    if (file == kLooksFile || is_image_file(file)) continue;
    std::uint64_t hash = 0;
    for (const char c : text) hash = mix(hash, static_cast<unsigned char>(c));
    all[file] = fmt::format("{:016x}", hash);
  }
  return all;
}

/// Deep enough that a file named through `..` still lands inside `world`.
std::string WorldCopy::folder() const {
  std::ptrdiff_t climbs = 0;
  for (const auto& [file, text] : files) {
    const auto normal = std::filesystem::path(file).lexically_normal();
    climbs = std::max(climbs, std::count(normal.begin(), normal.end(), ".."));
  }
  std::string above = "world/";
  for (; climbs > 1; --climbs) above += "_/";
  return above + name + '/';
}

void WorldCopy::write_under(const std::string& top) const {
  const auto home = std::filesystem::path(top) / folder();
  for (const auto& [file, text] : files) {
    if (!file.starts_with('/')) write_whole_file(home / file, text);
  }
}

}  // namespace hamlet::lab
