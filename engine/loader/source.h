#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/batch.h"

namespace hamlet {

/// What a world's files gave when a recording was made. Another release may take other shapes of a
/// Tiled map for walls, so a recorded world is rebuilt on this.
struct PlayedLayout {
  Grid map;
  std::vector<Place> places;
  std::vector<Item> items;
  std::vector<std::string> overrides;  ///< Those that were in force.
  bool has_doors = false;  ///< If not, no object is a door, as in release 0.1.0.
};

/// A world's files and the settings laid over them: all that a recording needs to rebuild it.
class WorldSource {
 public:
  using Files = std::map<std::string, std::string>;

  static constexpr std::size_t kMostFileBytes = std::size_t{32} << 20U;

  /// `world` is a built-in name, a world folder, a `.toml` file or a bare map. Throws InputError.
  static WorldSource open(const std::string& world, std::vector<std::string> overrides = {});
  /// From files that are already in memory.
  WorldSource(std::string name, std::string main_file, Files files,
              std::vector<std::string> overrides = {});

  /// The world's name, unless its files give another.
  const std::string& name() const { return name_; }
  const std::string& main_file() const { return main_file_; }
  /// Each is `key=value`.
  const std::vector<std::string>& overrides() const { return overrides_; }
  /// The files read so far, by their paths from the world's folder.
  const Files& files() const { return files_; }

  /// The text of a file, which joins files(). Throws InputError.
  const std::string& read(const std::string& file);
  /// The path by which the user knows that file.
  std::string display_path(const std::string& file) const {
    return file.starts_with('/') ? file : folder_ + file;
  }

  /// Notes that something in a file was left out or guessed at. Only the first 20 are kept.
  void warn(const std::string& warning);
  const std::vector<std::string>& warnings() const { return warnings_; }

  void keep_layout(PlayedLayout layout);
  /// Null if none is kept, or if the overrides of these settings have changed since.
  const PlayedLayout* played_layout(std::initializer_list<std::string_view> settings) const;

 private:
  std::string name_;
  std::string main_file_;
  Files files_;
  std::vector<std::string> overrides_;
  std::string folder_;
  std::vector<std::string> warnings_;
  std::shared_ptr<const PlayedLayout> played_;
  bool on_disk_ = false;
  bool built_in_ = false;
};

std::vector<std::string> built_in_worlds();

}  // namespace hamlet
