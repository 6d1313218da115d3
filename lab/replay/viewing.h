#pragma once

#include <cstdio>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/viewer/archive.h"

namespace hamlet::lab {

/// Whether a controller's page may have branches of a recording played.
enum class Forking { kRefused, kAllowed };

/// A recording as the viewer reads it. Throws InputError.
std::unique_ptr<web::Archive> open_archive(const std::string& path,
                                           Forking forking = Forking::kRefused);

/// Keeps the last few recordings that were asked for open. For one thread.
class ArchiveCache {
 public:
  explicit ArchiveCache(Forking forking = Forking::kRefused) : forking_(forking) {}

  /// It stays valid until the next call. Throws InputError.
  web::Archive& open(const std::string& path);

 private:
  Forking forking_;
  std::list<std::pair<std::string, std::unique_ptr<web::Archive>>> archives_;  ///< Latest first.
};

/// Writes the viewer and the whole recording as one HTML file that needs no server. Returns where
/// the recording is damaged, if that is why the page stops early. Throws InputError.
std::string export_page(const std::string& path, std::FILE* out);

/// Writes the viewer's script and style sheet into a folder, for many pages to share.
void write_shared_viewer(const std::string& folder);

/// As export_page, but small: it has no protocol lines, and takes the viewer from the folder at the
/// relative URL `viewer`. It shows each of the `players` beside the name of their seat.
void write_linked_page(const std::string& path, const std::string& page, const std::string& viewer,
                       const std::vector<std::pair<std::string, std::string>>& players);

}  // namespace hamlet::lab
