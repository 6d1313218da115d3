#pragma once

#include <map>
#include <string>

#include "engine/loader/source.h"

namespace hamlet::lab {

/// By file.
using Digests = std::map<std::string, std::string>;

/// Leaves out the looks, which change no result.
Digests digests_of(const WorldSource::Files& files);

/// A world's files, as a batch or a tournament keeps them in its folder.
struct WorldCopy {
  std::string name;
  std::string main_file;
  WorldSource::Files files;

  /// From the top of that folder, as a WORLD argument.
  std::string path() const { return folder() + main_file; }
  /// Leaves out files that are named by an absolute path.
  void write_under(const std::string& top) const;

 private:
  std::string folder() const;
};

}  // namespace hamlet::lab
