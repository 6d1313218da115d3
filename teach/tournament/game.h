#pragma once

#include <string>
#include <vector>

#include "lab/batch/world_copy.h"
#include "lab/run/loaded_world.h"
#include "teach/grader/submission.h"

namespace hamlet::course {

/// A world in which a tournament can be played, with its reference bots.
class Game {
 public:
  /// Throws InputError, also if the world has too few teams, or no time limit.
  Game(const std::string& world, std::vector<std::string> settings);

  const lab::LoadedWorld& world() const { return world_; }
  lab::WorldCopy copy() const;
  /// Where its files are on this machine, which no entry may read.
  const std::vector<fs::path>& paths() const { return paths_; }
  /// Throws InputError if that entry would be handed the world as part of its own folder.
  void refuse_if_among(const Submission& entry) const;

  /// They run from copies in the tournament's folder, which write_references makes.
  std::vector<Submission> references(const fs::path& folder) const;
  void write_references(const fs::path& folder) const;

 private:
  struct Reference {
    std::string name;
    std::string main_file;
    WorldSource::Files files;
  };

  lab::LoadedWorld world_;
  fs::path main_file_;  ///< Empty for a built-in world.
  std::vector<fs::path> paths_;
  std::vector<Reference> references_;
};

}  // namespace hamlet::course
