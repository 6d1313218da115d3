#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agents/bdi/lexer.h"
#include "hamlet/agents/bdi/agent.h"

namespace hamlet::bdi {

/// One line of a project's `agents:`.
struct ProjectAgent {
  Token at;
  std::string name;
  std::string file;
  std::int64_t instances = 1;
  Setup setup;
};

/// A Jason `.mas2j` file.
struct Project {
  std::string name;
  std::vector<std::string> warnings;  ///< One for each part in Java that is left out.
  std::vector<ProjectAgent> agents;
  std::vector<std::string> folders{"", "src/asl/", "src/agt/"};
};

/// Throws InputError. Its tokens point into the text that was read.
Project read_project(Tokens& tokens);

}  // namespace hamlet::bdi
