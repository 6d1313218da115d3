#include "agents/bdi/project.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/agents/bdi/program.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

bool starts_section(const Tokens& tokens) {
  return tokens.at_end() || tokens.peek().is("}") || tokens.peek(1).is(":");
}

/// A path or a class's name, which is several words to AgentSpeak's lexer.
std::string read_path(Tokens& tokens) {
  std::string path;
  for (const char* end = tokens.peek().text.data(); tokens.peek().text.data() == end;) {
    const Token& next = tokens.peek();
    const bool joins =
        next.type != Token::Type::kSign || next.is("/") || next.is(".") || next.is("-");
    if (!joins || tokens.at_end()) break;
    path += tokens.take().text;
    end += next.text.size();
  }
  return path;
}

void read_agent_option(Tokens& tokens, ProjectAgent& agent) {
  const Token& key = tokens.take();
  tokens.expect("=");
  const Token& value = tokens.take();
  if (key.is("events") && value.is("retrieve"))
    tokens.needs_java(key, "the option events=retrieve");
  if (key.is("events")) agent.setup.requeues = value.is("requeue");
  if (key.is("intBels")) agent.setup.new_focus = value.is("newFocus");
  if (key.is("verbose")) agent.setup.verbosity = value.is("0") ? 0 : value.is("1") ? 1 : 2;
  // The other options tune Jason's runtime, or are for Java code to read.
  if (!key.is("beliefs") && !key.is("goals")) return;
  try {
    std::vector<Term>& literals = key.is("goals") ? agent.setup.goals : agent.setup.beliefs;
    const std::string text =
        value.type == Token::Type::kString ? value.unquoted() : std::string(value.text);
    literals = parse_term('[' + text + ']').items();
    if (!std::ranges::all_of(literals, &Term::is_literal)) throw InputError("expected literals");
  } catch (const InputError& error) {
    tokens.fault(value, error.what());
  }
}

ProjectAgent read_agent(Tokens& tokens) {
  if (tokens.peek().type != Token::Type::kName) tokens.expected("an agent's name");
  ProjectAgent agent{.at = tokens.take()};
  agent.name = agent.at.text;
  while (!tokens.accept(";")) {
    const Token& next = tokens.peek();
    if (tokens.accept("#")) {
      agent.instances = parse_integer(tokens.peek().text).value_or(0);
      if (agent.instances < 1) tokens.expected("how many agents");
      tokens.take();
    } else if (tokens.accept("[")) {
      do {
        read_agent_option(tokens, agent);
      } while (tokens.accept(","));
      tokens.expect("]", "',' or ']'");
    } else if (next.is("at") && tokens.peek(1).type == Token::Type::kString) {
      // All containers are this one process.
      tokens.take();
      tokens.take();
    } else if (next.is("agentClass") || next.is("agentArchClass") || next.is("beliefBaseClass")) {
      tokens.needs_java(next, next.text);
    } else if (!agent.file.empty()) {
      tokens.expected("'[', '#' or ';'");
    } else {
      agent.file = next.type == Token::Type::kString ? tokens.take().unquoted() : read_path(tokens);
      if (agent.file.empty()) tokens.expected("a file, '[', '#' or ';'");
    }
  }
  if (agent.file.empty()) agent.file = agent.name;
  if (agent.file.find('.', agent.file.rfind('/') + 1) == std::string::npos) agent.file += ".asl";
  return agent;
}

}  // namespace

Project read_project(Tokens& tokens) {
  Project project;
  tokens.expect("MAS");
  project.name = tokens.take().text;
  tokens.expect("{");
  while (!tokens.accept("}")) {
    const Token& section = tokens.take();
    tokens.expect(":");
    if (section.is("agents")) {
      while (!starts_section(tokens)) project.agents.push_back(read_agent(tokens));
    } else if (section.is("aslSourcePath")) {
      for (; tokens.peek().type == Token::Type::kString; tokens.accept(";")) {
        project.folders.push_back(tokens.take().unquoted() + '/');
      }
      continue;
    } else if (section.is("environment") || section.is("executionControl")) {
      project.warnings.push_back(fmt::format("{}:{}: the {} {} is Java, and is left out",
                                             printable(tokens.path()), section.line, section.text,
                                             quote(read_path(tokens))));
    } else if (!section.is("infrastructure") && !section.is("classpath") &&
               !section.is("directives")) {
      tokens.fault(section, "expected a section such as 'agents', not " + quote(section.text));
    }
    while (!starts_section(tokens)) tokens.take();
  }
  return project;
}

}  // namespace hamlet::bdi
