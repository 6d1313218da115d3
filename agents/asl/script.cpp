#include "agents/asl/script.h"

#include <algorithm>

#include <unistd.h>

#include "agents/asl/roleplayer.h"
#include "hamlet/proto/text.h"

namespace hamlet::asl {
namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

}  // namespace

bdi::Program read_program(const std::string& file, WorldSource& source) {
  return bdi::Program::read(
      file, [&source](const std::string& path) { return source.read(path); },
      source.display_path(""));
}

bool names_a_script(std::string_view text) {
  // With a blank it may as well be a command whose last argument is a program.
  return lower(text).ends_with(".asl") &&
         (text.find(' ') == std::string_view::npos || exists(std::string(text)));
}

Script open_script(const std::string& path) {
  const std::size_t slash = path.find('/');
  if (slash == std::string::npos || exists(path) ||
      std::ranges::count(built_in_worlds(), path.substr(0, slash)) == 0) {
    return {bdi::Program::from_file(path)};
  }
  WorldSource world = WorldSource::open(path.substr(0, slash));
  return {read_program(path.substr(slash + 1), world)};
}

Script read_script(const std::string& file, const Section& section, WorldSource& source) {
  Script script{.beliefs = section.texts("beliefs"), .goals = section.texts("goals")};
  script.program = read_program(file, source);
  return script;
}

appraisal::Settings read_appraisal_settings(const Section& table) {
  const appraisal::Settings usual;
  const auto share = [&](std::string_view key, double fallback) {
    return table.number(key, 0, 1, fallback);
  };
  return {.relevance_threshold = share("relevance_threshold", usual.relevance_threshold),
          .conformance_threshold = share("conformance_threshold", usual.conformance_threshold),
          .preference_threshold = share("preference_threshold", usual.preference_threshold),
          .compound_threshold = share("compound_threshold", usual.compound_threshold),
          .expression_threshold = share("expression_threshold", usual.expression_threshold),
          .half_life = table.number("half_life", 0.25, 3600, usual.half_life),
          .preference_rate = share("preference_rate", usual.preference_rate),
          .coping_weight = table.number("coping_weight", 0, 10, usual.coping_weight),
          .habituation = table.flag("habituation", usual.habituation),
          .combined_coping = table.flag("combined_coping", usual.combined_coping),
          .learning = table.flag("learning", usual.learning)};
}

std::unique_ptr<Bot> make_bot(const Script& script, std::FILE* out) {
  auto bot = std::make_unique<Roleplayer>(script.appraisal, out);
  bot->load(script);
  return bot;
}

}  // namespace hamlet::asl
