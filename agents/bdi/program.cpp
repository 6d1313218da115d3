#include "hamlet/agents/bdi/program.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "agents/bdi/lexer.h"
#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

/// `a/../b.asl` is `b.asl`, so that a file is known again under either name.
std::string path_beside(const std::string& file, const std::string& name) {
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

/// Where an included file may be, in order. `$jar/a/b.asl` is in a Java archive to Jason, and here
/// is `a/b.asl` or `b.asl`.
std::vector<std::string> places_of(const std::string& name, const std::string& includer,
                                   const std::vector<std::string>& search) {
  std::vector<std::string> names{name};
  if (name.starts_with('$'))
    names = {name.substr(name.find('/') + 1), name.substr(name.rfind('/') + 1)};
  std::vector<std::string> places;
  for (const std::string& one : names) {
    places.push_back(path_beside(includer, one));
    for (const std::string& folder : search) places.push_back(path_beside(folder, one));
  }
  return places;
}

}  // namespace

Program Program::read(const std::string& path, const Reader& reader, const std::string& folder,
                      const std::vector<std::string>& search) {
  Program program;
  std::vector<std::string> paths{path_beside("", path)};
  program.files_.push_back({folder + path, reader(path)});
  const auto find = [&](const Tokens& tokens, const Token& name, const std::string& includer) {
    std::string first_error;
    for (const std::string& place : places_of(name.unquoted(), includer, search)) {
      const auto known = static_cast<std::size_t>(std::ranges::find(paths, place) - paths.begin());
      if (known < paths.size()) return known;
      if (known == kMostFiles) tokens.fault(name, fmt::format("more than {} files", kMostFiles));
      try {
        program.files_.push_back({folder + place, reader(place)});
        paths.push_back(place);
        return known;
      } catch (const InputError& error) {
        if (first_error.empty()) first_error = error.what();
      }
    }
    tokens.fault(name, first_error);
  };
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string text = program.files_[index].text;
    for (Tokens tokens(text, program.files_[index].path); !tokens.at_end(); tokens.take()) {
      const Token& name = tokens.peek(3);
      if (!tokens.peek().is("{") || !tokens.peek(1).is("include")) continue;
      if (name.type != Token::Type::kString) continue;
      const std::size_t found = find(tokens, name, paths[index]);
      program.files_[index].includes.emplace(name.text, found);
    }
  }
  return program;
}

Program Program::from_file(const std::string& path, const std::vector<std::string>& search) {
  const Reader reader = [](const std::string& file) {
    return read_text_file(file, kMostFileBytes);
  };
  return read(path, reader, "", search);
}

Program Program::from_text(std::string text, const std::string& path) {
  return read(path, [&](const std::string& file) {
    if (file != path) throw InputError("a program that is not in a file cannot include one");
    return std::move(text);
  });
}

}  // namespace hamlet::bdi
