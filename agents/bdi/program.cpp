#include "hamlet/agents/bdi/program.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "hamlet/agents/bdi/lexer.h"
#include "hamlet/proto/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

/// `a/../b.asl` is `b.asl`, so that a file is known again under either name.
std::string beside(const std::string& file, const std::string& name) {
  const std::string whole =
      name.starts_with('/') ? name : file.substr(0, file.rfind('/') + 1) + name;
  std::vector<std::string> kept;
  for (const std::string_view part : split(whole, '/')) {
    if (part == ".." && !kept.empty() && !kept.back().empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != ".") {
      kept.emplace_back(part);
    }
  }
  return join(kept, "/");
}

}  // namespace

Program Program::read(const std::string& path, const Reader& reader, const std::string& folder) {
  Program program;
  std::vector<std::string> paths{beside("", path)};
  program.files_.push_back({folder + path, reader(path)});
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string text = program.files_[index].text;
    for (Tokens tokens(text, program.files_[index].path); !tokens.at_end(); tokens.take()) {
      const Token& name = tokens.peek(3);
      if (!tokens.peek().is("{") || !tokens.peek(1).is("include")) continue;
      if (name.type != Token::Type::kString) continue;
      const std::string included = beside(paths[index], name.unquoted());
      const auto known =
          static_cast<std::size_t>(std::ranges::find(paths, included) - paths.begin());
      program.files_[index].includes.emplace(name.text, known);
      if (known < paths.size()) continue;
      if (known == kMostFiles) tokens.fault(name, fmt::format("more than {} files", kMostFiles));
      paths.push_back(included);
      try {
        program.files_.push_back({folder + included, reader(included)});
      } catch (const InputError& error) {
        tokens.fault(name, error.what());
      }
    }
  }
  return program;
}

Program Program::from_file(const std::string& path) {
  return read(path, [](const std::string& file) { return read_text_file(file, kMostFileBytes); });
}

Program Program::from_text(std::string text, const std::string& path) {
  return read(path, [&](const std::string& file) {
    if (file != path) throw InputError("a program that is not in a file cannot include one");
    return std::move(text);
  });
}

}  // namespace hamlet::bdi
