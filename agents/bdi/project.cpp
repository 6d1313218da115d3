#include "hamlet/agents/bdi/project.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/agents/bdi/program.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

bool starts_section(const Tokens& tokens) {
  return tokens.peek().is("}") || tokens.peek(1).is(":");
}

void read_role_option(Tokens& tokens, Role& role) {
  const Token& key = tokens.take();
  tokens.expect("=");
  const Token& value = tokens.take();
  if (key.is("verbose")) return;
  if (!key.is("beliefs") && !key.is("goals"))
    tokens.unsupported(key, "the option " + quote(key.text));
  try {
    std::vector<Term>& literals = key.is("goals") ? role.goals : role.beliefs;
    literals = parse_term('[' + value.unquoted() + ']').items();
    if (!std::ranges::all_of(literals, &Term::is_literal)) throw InputError("expected literals");
  } catch (const InputError& error) {
    tokens.fault(value, error.what());
  }
}

Role read_role(Tokens& tokens) {
  if (tokens.peek().type != Token::Type::kName) tokens.expected("an agent's name");
  Role role{.at = tokens.take()};
  role.name = role.at.text;
  role.file = role.name + ".asl";
  while (!tokens.accept(";")) {
    const Token& next = tokens.peek();
    if (tokens.accept("#")) {
      role.instances = parse_integer(tokens.peek().text).value_or(0);
      if (role.instances < 1) tokens.expected("how many agents");
      tokens.take();
    } else if (tokens.accept("[")) {
      do {
        read_role_option(tokens, role);
      } while (tokens.accept(","));
      tokens.expect("]", "',' or ']'");
    } else if (next.text.ends_with(".asl")) {
      role.file = tokens.take().text;
    } else if (next.type == Token::Type::kString) {
      role.file = tokens.take().unquoted();
    } else if (next.text.ends_with("Class")) {
      tokens.unsupported(next, fmt::format("a Java class ({})", next.text));
    } else {
      tokens.expected("a file, '[', '#' or ';'");
    }
  }
  return role;
}

}  // namespace

Project read_project(Tokens& tokens) {
  Project project;
  tokens.expect("MAS");
  tokens.take();
  tokens.expect("{");
  while (!tokens.accept("}")) {
    const Token& section = tokens.take();
    tokens.expect(":");
    if (section.is("agents")) {
      while (!starts_section(tokens)) project.roles.push_back(read_role(tokens));
    } else if (section.is("aslSourcePath")) {
      for (; tokens.peek().type == Token::Type::kString; tokens.accept(";")) {
        project.folders.push_back(tokens.take().unquoted() + '/');
      }
    } else if (section.is("infrastructure")) {
      while (!starts_section(tokens) && !tokens.at_end()) tokens.take();
    } else {
      tokens.unsupported(section, "the section " + quote(section.text));
    }
  }
  return project;
}

}  // namespace hamlet::bdi
