#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "agents/bdi/bad_input.h"
#include "agents/bdi/names.h"
#include "agents/bdi/regex.h"
#include "hamlet/agents/bdi/society.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

std::string from_home(const std::string& home, const std::string& path) {
  return path.starts_with('/') ? path : home + path;
}

/// All files under a folder, in order, or those whose names match.
bool list_files(Call& call, const std::string& home) {
  namespace fs = std::filesystem;
  const std::string given = call.text(0);
  const std::string folder = from_home(home, given);
  const Regex wanted(call.size() == 3 ? call.text(1) : ".*");
  std::vector<Term> files;
  std::error_code error;
  std::size_t seen = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (++seen > kMostItems) exceeded(kMostItems, "files under one folder");
    std::error_code unreadable;
    if (!entry->is_regular_file(unreadable) ||
        !wanted.matches_whole(entry->path().filename().string()))
      continue;
    files.push_back(Term::string(entry->path().string().substr(folder.size() - given.size())));
  }
  sort_unique(files);
  return call.unify(call.size() - 1, Term::list(files));
}

bool save_agent(const Call& call, const Agent& agent, const std::string& home) {
  constexpr std::string_view kHeading = "// Written by .save_agent";
  const std::string path = from_home(home, call.text(0));
  std::string text = fmt::format("{}\n", kHeading);
  for (const Term& goal : call.size() == 2 ? call.list(1) : std::vector<Term>()) {
    text += fmt::format("!{}.\n", to_source(goal));
  }
  text += agent.source();
  std::error_code error;
  std::string heading(kHeading.size(), '\0');
  if (std::filesystem::is_regular_file(path, error)) {
    std::ifstream(path).read(heading.data(), static_cast<std::streamsize>(heading.size()));
  }
  if (std::filesystem::exists(path, error) && heading != kHeading) {
    throw Failure(fmt::format("{} exists, and was not written by .save_agent", quote(path)));
  }
  if (!(std::ofstream(path) << text << std::flush)) throw Failure("cannot write " + quote(path));
  return true;
}

}  // namespace

std::string Society::free_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 1; by_name_.contains(name); ++number)
    name = fmt::format("{}_{}", wanted, number);
  return name;
}

bool Society::create_agent(Call& call, const Folders& folders) {
  for (const Term& option : call.size() == 3 ? call.list(2) : std::vector<Term>()) {
    if (option.text().ends_with("Class"))
      throw Failure(fmt::format("{} needs Java", option.text()));
  }
  const Term given = call[0];
  std::string wanted = given.is_variable() ? to_string(call.pattern(0)) : call.text(0);
  if (wanted.empty()) call.expected(0, "a name");
  if (given.is_variable()) wanted[0] = lower(wanted[0]);
  const std::string name = free_name(wanted);
  const Program program =
      call.size() > 1 ? find_program(call.text(1), folders) : Program::from_text("");
  Agent& agent = add(name, folders);
  try {
    agent.load(program, Agent::UnknownActions::kFailWhenRun);
  } catch (const InputError&) {
    by_name_.erase(name);
    agents_.pop_back();
    throw;
  }
  return !given.is_variable() || call.unify(0, Term::string(name));
}

bool Society::kill_agent(Call& call) {
  const auto found = by_name_.find(call.text(0));
  if (found == by_name_.end()) return false;
  const int delay = call.size() == 2 ? std::max(call.integer(1), 0) : 0;
  if (killed_.size() >= kMostPending) exceeded(kMostPending, "agents that wait to be killed");
  if (delay > 0) found->second->notice(Term::make("jag_shutting_down", {Term::number(delay)}));
  killed_.emplace(now_ + delay, found->first);
  return true;
}

void Society::define_actions(Agent& agent, const Folders& folders) {
  agent.define(".all_names", 1, [this](Call& call) {
    std::vector<Term> names;
    names.reserve(agents_.size());
    for (const Agent& one : agents_) names.push_back(Term::atom(one.name()));
    return call.unify(0, Term::list(names));
  });
  agent.define(".create_agent", {1, 3}, failing_on_bad_input([this, folders](Call& call) {
                 return create_agent(call, folders);
               }));
  agent.define(".kill_agent", {1, 2}, [this](Call& call) { return kill_agent(call); });
  agent.define(".clone", 1, failing_on_bad_input([this, &agent, folders](Call& call) {
                 add(free_name(call.text(0)), folders).copy_mind(agent);
                 return true;
               }));
  agent.define(".include", {1, 2}, failing_on_bad_input([&agent, folders](Call& call) {
                 const Program program = find_program(call.text(0), folders);
                 if (call.size() == 2 && call[1].is_variable()) {
                   return call.unify(1, Term::atom(agent.include(program, "")));
                 }
                 const std::string space =
                     call.size() == 2 ? call.text(1) : std::string(kDefaultNamespace);
                 if (!is_namespace(space)) call.expected(1, "a namespace's name");
                 agent.include(program, space);
                 return true;
               }));
  agent.define(".list_files", {2, 3},
               [home = folders[0]](Call& call) { return list_files(call, home); });
  agent.define(".save_agent", {1, 2},
               [&agent, home = folders[0]](Call& call) { return save_agent(call, agent, home); });
}

}  // namespace hamlet::bdi
