#include "lab/run/references.h"

#include <algorithm>
#include <filesystem>

#include "agents/asl/script.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

std::vector<std::string> minds_of_teams(const WorldSpec& world) {
  std::vector<std::string> minds;
  for (const Team& team : world.teams) {
    for (const std::string& name : team.members) {
      const CastMember* member = world.find_member(name);
      if (member != nullptr && asl::names_a_script(member->mind) &&
          std::ranges::count(minds, member->mind) == 0) {
        minds.push_back(member->mind);
      }
    }
  }
  return minds;
}

void read_reference(const std::string& file, WorldSource& source) {
  const std::string extension = lower(std::filesystem::path(file).extension().string());
  if (extension == ".asl") {
    asl::make_bot({asl::read_program(file, source)});
  } else if (is_listed({".cpp", ".py", ".js", ".mjs", ".java"}, extension)) {
    source.read(file);
  } else {
    throw InputError(quote(file) + " is not a .cpp, .py, .js, .java or .asl file");
  }
}

}  // namespace

std::vector<std::string> read_references(const Section& root, const WorldSpec& world,
                                         WorldSource& source) {
  constexpr std::size_t kMostReferences = 100;
  const Section table = root.section("tournament");
  std::vector<std::string> files = table.texts("references");
  if (!table.has("references")) return minds_of_teams(world);
  if (files.size() > kMostReferences) {
    table.fault("references", "it may list at most " + std::to_string(kMostReferences) + " bots");
    return {};
  }
  for (auto file = files.begin(); file != files.end(); ++file) {
    try {
      if (std::count(files.begin(), file, *file) != 0) {
        throw InputError(quote(*file) + " is listed twice");
      }
      read_reference(*file, source);
    } catch (const InputError& error) {
      table.fault("references", error.what());
    }
  }
  return files;
}

}  // namespace hamlet::lab
