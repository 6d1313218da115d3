#include "hamlet/agents/bdi/society.h"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "agents/bdi/project.h"
#include "base/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {

Agent& Society::add(const std::string& name) { return add(name, {""}); }

Agent& Society::add(const std::string& name, const Folders& folders) {
  if (agents_.size() >= kMostAgents)
    throw InputError(fmt::format("more than {} agents", kMostAgents));
  if (by_name_.contains(name)) throw InputError("two agents are called " + quote(name));
  Agent& agent = agents_.emplace_back(name, mix(options_.seed, name));
  by_name_[name] = std::prev(agents_.end());
  agent.set_time(now_);
  for (const Message& registration : registrations_) agent.receive(registration);
  const auto as = [&agent](const Output& output) {
    return [&agent, &output](std::string_view text) {
      if (output) output(agent.name(), text);
    };
  };
  agent.hooks().print = as(options_.print);
  agent.hooks().warn = as(options_.warn);
  agent.hooks().send = [this](const Message& message) { deliver(message); };
  agent.hooks().write = options_.write;
  agent.hooks().stop = [this](Milliseconds when) { stop_at(when); };
  agent.hooks().exit_status = [this](int status) { exit_status_ = std::clamp(status, 0, 255); };
  define_actions(agent, folders);
  return agent;
}

void Society::add_file(const std::string& path) {
  if (lower(path).ends_with(".mas2j")) return add_project(path);
  const Program program = Program::from_file(path);
  const std::string file = path.substr(path.rfind('/') + 1);
  add(file.substr(0, file.rfind('.')), {path.substr(0, path.size() - file.size())})
      .load(program, Agent::UnknownActions::kFailWhenRun);
}

Program Society::find_program(const std::string& file, const Folders& folders) {
  for (const std::string& folder : folders) {
    const std::string path = file.starts_with('/') ? file : folder + file;
    if (access(path.c_str(), F_OK) == 0) return Program::from_file(path, folders);
  }
  throw InputError("there is no " + quote(file));
}

void Society::add_project(const std::string& path) {
  const std::string text = read_text_file(path, Program::kMostFileBytes);
  Tokens tokens(text, path);
  const Project project = read_project(tokens);
  const std::string home = path.substr(0, path.rfind('/') + 1);
  for (const std::string& warning : project.warnings) {
    if (options_.warn) options_.warn(project.name, warning);
  }
  Folders folders;
  for (const std::string& folder : project.folders)
    folders.push_back(folder.starts_with('/') ? folder : home + folder);
  for (const ProjectAgent& entry : project.agents) {
    const auto holds_it = [&](const std::string& folder) {
      return access((entry.file.starts_with('/') ? entry.file : folder + entry.file).c_str(),
                    F_OK) == 0;
    };
    if (std::ranges::none_of(folders, holds_it))
      tokens.fault(entry.at, "there is no " + quote(entry.file));
    const Program program = find_program(entry.file, folders);
    for (std::int64_t i = 1; i <= entry.instances; ++i) {
      add(entry.instances == 1 ? entry.name : entry.name + std::to_string(i), folders)
          .load(program, Agent::UnknownActions::kFailWhenRun, entry.setup);
    }
  }
}

void Society::deliver(const Message& message) {
  if (message.to.empty()) {
    const bool registers = message.performative == Performative::kRegister;
    if (registers || message.performative == Performative::kDeregister) {
      std::erase_if(registrations_, [&](const Message& earlier) {
        return earlier.from == message.from && earlier.content == message.content;
      });
      if (registers && registrations_.size() < kMostPending) registrations_.push_back(message);
    }
    for (Agent& agent : agents_) {
      if (agent.name() != message.from) agent.receive(message);
    }
    return;
  }
  const auto found = by_name_.find(message.to);
  if (found == by_name_.end()) throw Failure("there is no agent called " + quote(message.to));
  found->second->receive(message);
}

void Society::stop_at(Milliseconds when) {
  stopped_ |= when <= now_;
  options_.limit = std::min(when, options_.limit.value_or(when));
  if (stopped_ || std::exchange(stopping_, true)) return;
  for (Agent& agent : agents_)
    agent.notice(Term::make("jag_shutting_down", {Term::number(when - now_)}));
}

std::list<Agent>::iterator Society::remove_killed(std::list<Agent>::iterator next) {
  while (!killed_.empty() && killed_.begin()->first <= now_) {
    const std::string name = killed_.extract(killed_.begin()).mapped();
    std::erase_if(killed_, [&](const auto& entry) { return entry.second == name; });
    const auto place = by_name_.extract(name).mapped();
    if (place == next) ++next;
    agents_.erase(place);
    for (Message registration : std::vector(registrations_)) {
      registration.performative = Performative::kDeregister;
      if (registration.from == name) deliver(registration);
    }
  }
  return next;
}

// One that is made during a round has its first turn in the next.
bool Society::give_turns() {
  bool busy = false;
  const std::size_t count = agents_.size();
  auto next = agents_.begin();
  for (std::size_t turn = 0; !stopped_; ++turn, ++next) {
    if (!killed_.empty()) next = remove_killed(next);
    if (turn == count || next == agents_.end()) break;
    busy |= next->cycle();
  }
  return busy || agents_.size() != count;
}

bool Society::move_clock(Milliseconds to) {
  if (options_.limit && to > *options_.limit) return false;
  now_ = to;
  for (Agent& agent : agents_) agent.set_time(now_);
  return true;
}

void Society::run() {
  for (int rounds = 1; !stopped_; ++rounds) {
    const bool busy = give_turns();
    if (busy && rounds < kRoundsPerMillisecond) continue;
    rounds = 0;
    std::optional<Milliseconds> next;
    if (!busy) {
      if (!killed_.empty()) next = killed_.begin()->first;
      for (const Agent& agent : agents_) {
        const std::optional<Milliseconds> alarm = agent.next_alarm();
        if (alarm && (!next || *alarm < *next)) next = alarm;
      }
      if (!next) return;
      if (options_.before_leap)
        options_.before_leap(std::min(*next, options_.limit.value_or(*next)));
    }
    if (!move_clock(std::max(now_ + 1, next.value_or(0)))) return;
  }
}

}  // namespace hamlet::bdi
