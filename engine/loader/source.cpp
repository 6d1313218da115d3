#include "engine/loader/source.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/files.h"
#include "engine/loader/built_in.h"
#include "engine/loader/images.h"
#include "engine/loader/looks.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMainFile = "world.toml";

WorldSource::Files built_in_files(const std::string& name) {
  WorldSource::Files files;
  const std::string folder = name + '/';
  for (const EmbeddedFile& file : built_in_world_files()) {
    if (file.path.starts_with(folder)) files.emplace(file.path.substr(folder.size()), file.bytes);
  }
  return files;
}

std::vector<std::string> overrides_of(std::string_view setting, std::vector<std::string> all) {
  std::erase_if(all, [&](std::string_view assignment) {
    return !equals_any_case(trim(assignment.substr(0, assignment.find_first_of(".="))), setting);
  });
  return all;
}

}  // namespace

std::vector<std::string> built_in_worlds() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : built_in_world_files()) {
    const auto parts = split(file.path, '/');
    if (parts[1] == kMainFile) names.emplace_back(parts[0]);
  }
  return names;
}

WorldSource::WorldSource(std::string name, std::string main_file, Files files,
                         std::vector<std::string> overrides)
    : name_(std::move(name)),
      main_file_(std::move(main_file)),
      files_(std::move(files)),
      overrides_(std::move(overrides)),
      folder_(name_ + '/') {}

WorldSource WorldSource::open(const std::string& world, std::vector<std::string> overrides) {
  // A built-in name means the same from every directory; "./town" names a folder.
  if (Files files = built_in_files(lower(world)); files.contains(kMainFile)) {
    WorldSource source(lower(world), kMainFile, std::move(files), std::move(overrides));
    source.built_in_ = true;
    return source;
  }
  std::error_code ignored;
  if (!fs::exists(world, ignored)) {
    const auto names = built_in_worlds();
    throw InputError(fmt::format("{} is not a file, a folder or a built-in world ({}){}",
                                 quote(world), join(names, ", "), did_you_mean(world, names)));
  }
  const fs::path file = fs::is_directory(world) ? fs::path(world) / kMainFile : fs::path(world);
  if (file.extension() == ".hamlet") {
    throw InputError(quote(world) + " is a recording, not a world; use 'hamlet replay'");
  }
  if (file.extension() == ".scen") throw InputError(quote(world) + " is a scenario, not a map");
  const fs::path name = file.filename() == kMainFile
                            ? fs::weakly_canonical(fs::absolute(file)).parent_path().filename()
                            : file.stem();
  WorldSource source(name, file.filename(), {}, std::move(overrides));
  source.folder_ = fs::path(file).remove_filename();
  source.on_disk_ = true;
  if (file.extension() == ".toml" && fs::exists(source.display_path(kLooksFile), ignored)) {
    source.read(kLooksFile);
  }
  return source;
}

const std::string& WorldSource::read(const std::string& file) {
  if (const auto found = files_.find(file); found != files_.end()) return found->second;
  // A world with no such neighbour on disk borrows the built-in one's file.
  std::error_code ignored;
  if (file.starts_with("../") &&
      (built_in_ || (on_disk_ && !fs::exists(fs::path(folder_) / file, ignored)))) {
    for (const EmbeddedFile& other : built_in_world_files()) {
      if (other.path == file.substr(3)) return files_.emplace(file, other.bytes).first->second;
    }
  }
  // Files from a recording are all that it has: it must not reach the reader's disk.
  if (!on_disk_ && !(built_in_ && fs::path(file).is_absolute())) {
    throw InputError(fmt::format("{}: no such file{}", printable(display_path(file)),
                                 built_in_ ? "; name one of your own by its absolute path" : ""));
  }
  if (const fs::path path = fs::path(folder_) / file;
      !fs::exists(path, ignored) && fs::exists(path.string() + ".txt", ignored)) {
    throw InputError(printable(
        fmt::format("{}: no such file; rename {}.txt, which is there", display_path(file), file)));
  }
  std::string contents = is_image_file(file)
                             ? read_image_file(folder_, file, kMostFileBytes)
                             : read_text_file(fs::path(folder_) / file, kMostFileBytes);
  return files_.emplace(file, std::move(contents)).first->second;
}

void WorldSource::warn(const std::string& warning) {
  constexpr std::size_t kMostWarnings = 20;
  if (warnings_.size() < kMostWarnings) warnings_.push_back(printable(warning));
}

void WorldSource::keep_layout(PlayedLayout layout) {
  played_ = std::make_shared<const PlayedLayout>(std::move(layout));
}

const PlayedLayout* WorldSource::played_layout(
    std::initializer_list<std::string_view> settings) const {
  const auto is_unchanged = [&](std::string_view setting) {
    return overrides_of(setting, overrides_) == overrides_of(setting, played_->overrides);
  };
  return played_ && std::ranges::all_of(settings, is_unchanged) ? played_.get() : nullptr;
}

}  // namespace hamlet
