#include "teach/tournament/game.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/batch/programs.h"
#include "lab/run/references.h"

namespace hamlet::course {
namespace {

lab::LoadedWorld load_game(const std::string& world, std::vector<std::string> settings) {
  settings.emplace_back("secret_seed=true");
  lab::LoadedWorld loaded = lab::load_world(WorldSource::open(world, std::move(settings)));
  const WorldSpec& spec = loaded.spec;
  if (spec.teams.size() < 2) {
    throw InputError(fmt::format(
        "{} has {}, and a tournament needs two or more; give it a [teams.NAME] table for each",
        quote(world), spec.teams.empty() ? "no teams" : "one team"));
  }
  for (const Team& team : spec.teams) {
    if (!team.members.empty()) continue;
    throw InputError(fmt::format("the team {} of {} has no seat for an entry to play",
                                 quote(team.name), quote(world)));
  }
  if (spec.ticks == 0) {
    throw InputError(quote(world) +
                     " has no time limit, and a match needs one; add --set ticks=N, at 4 a second");
  }
  return loaded;
}

/// Without its extension, unless that is all that tells two apart.
std::string name_of_reference(const fs::path& file, const std::vector<std::string>& all) {
  for (const auto part : {&fs::path::stem, &fs::path::filename}) {
    const auto is_alike = [&](const fs::path& other) { return (other.*part)() == (file.*part)(); };
    if (std::ranges::count_if(all, is_alike) == 1) return (file.*part)();
  }
  return file;
}

fs::path folder_of_reference(const fs::path& folder, std::size_t index) {
  return folder / "references" / std::to_string(index + 1);
}

}  // namespace

Game::Game(const std::string& world, std::vector<std::string> settings)
    : world_(load_game(world, std::move(settings))) {
  WorldSource source = world_.source;
  const bool is_built_in = is_listed(built_in_worlds(), world);
  if (!is_built_in) {
    main_file_ = fs::absolute(source.display_path(source.main_file()));
    // A file of another name may lie in a folder that is not the world's own.
    if (main_file_.filename() == "world.toml") paths_.push_back(main_file_.parent_path());
  }
  for (const auto& [file, text] : source.files()) {
    if (!is_built_in || file.starts_with('/')) {
      paths_.push_back(fs::absolute(source.display_path(file)));
    }
  }

  const Setting root = load_settings(source);
  SettingsReader reader(root);
  const std::vector<std::string> files = lab::read_references(reader.root(), world_.spec, source);
  for (const std::string& file : files) {
    const std::string base = fs::path(file).filename();
    lab::ProgramCopy program = language_of(file) == Language::kAgentSpeak
                                   ? lab::copy_program(file, source)
                                   : lab::ProgramCopy{base, {{base, source.read(file)}}};
    // No file's name holds a slash, so no student can have this one.
    references_.push_back({"reference/" + printable(name_of_reference(file, files)),
                           std::move(program.main_file), std::move(program.files)});
  }
}

lab::WorldCopy Game::copy() const {
  return {world_.source.name(), world_.source.main_file(), world_.source.files()};
}

void Game::refuse_if_among(const Submission& entry) const {
  for (const sandbox::CopiedFile& file : entry.program.files) {
    const fs::path path = entry.program.folder / file.from;
    std::error_code ignored;
    if (fs::is_symlink(path) || !fs::equivalent(path, main_file_, ignored)) continue;
    throw InputError(fmt::format("{} is among the files of the entry {}; keep the two apart",
                                 printable(main_file_.string()), quote(entry.name)));
  }
}

std::vector<Submission> Game::references(const fs::path& folder) const {
  std::vector<Submission> entries;
  for (const auto& [name, main_file, files] : references_) {
    sandbox::Program program{.command = {"./" + main_file},
                             .folder = fs::absolute(folder_of_reference(folder, entries.size()))};
    std::set<fs::path> paths;  // In this order, a folder comes before what it holds.
    for (const auto& [file, text] : files) {
      for (fs::path path = file; !path.empty(); path = path.parent_path()) paths.insert(path);
    }
    for (const fs::path& path : paths) program.files.push_back({path, path});
    entries.push_back({name, std::move(program), language_of(main_file)});
  }
  return entries;
}

void Game::write_references(const fs::path& folder) const {
  for (std::size_t i = 0; i < references_.size(); ++i) {
    for (const auto& [file, text] : references_[i].files) {
      write_whole_file(folder_of_reference(folder, i) / file, text);
    }
  }
}

}  // namespace hamlet::course
