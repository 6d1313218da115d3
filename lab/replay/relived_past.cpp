#include "lab/replay/relived_past.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

/// What brings readers who know the recorded mind up to date with the rebuilt one. They differ
/// if a setting has changed, or if another program had the seat.
Report corrections(const MindState& recorded, const MindState& rebuilt) {
  Report report;
  if (rebuilt.state.to != recorded.state.to) {
    report.transitions.push_back({recorded.state.to, rebuilt.state.to, "rebuilt at the fork"});
  }
  for (const Level& level : rebuilt.levels) {
    if (std::ranges::count(recorded.levels, level) == 0) report.levels.push_back(level);
  }
  for (const Attribute& note : rebuilt.notes) {
    if (std::ranges::count(recorded.notes, note) == 0) report.notes.push_back(note);
  }
  for (const Attribute& note : recorded.notes) {
    if (std::ranges::count(rebuilt.notes, note.name, &Attribute::name) == 0) {
      report.notes.push_back({note.name, std::string()});
    }
  }
  return report;
}

}  // namespace

RelivedPast::RelivedPast(const std::string& path, const LoadedWorld& loaded,
                         const ModelOptions* model, std::vector<std::string> mindless)
    : path_(path),
      loaded_(loaded),
      model_(model),
      mindless_(std::move(mindless)),
      recording_(path),
      world_(recording_.header()),
      recorded_(recording_.header()),
      rebuilt_(recording_.header()) {}

bool RelivedPast::has_mind(const std::string& name) const {
  return loaded_.spec.find_member(name) != nullptr && !is_listed(mindless_, name);
}

void RelivedPast::add_mind(AgentId agent, const std::string& name) {
  if (!minds_.contains(agent)) minds_.try_emplace(agent, loaded_.cast.make_bot(name, model_));
}

void RelivedPast::welcome(AgentId agent, const std::string& name) {
  minds_.at(agent).seat.welcome_to_past(world_.welcome(agent, name));
}

std::string RelivedPast::live(Frame& frame) {
  if (world_.follow_fork()) {
    for (const auto& [agent, mind] : minds_) welcome(agent, recorded_.name(agent));
  }
  if (std::string difference = world_.step(frame); !difference.empty()) return difference;
  for (const Arrival& arrival : frame.inputs.arrivals) {
    if (!has_mind(arrival.name)) continue;
    add_mind(arrival.agent, arrival.name);
    welcome(arrival.agent, arrival.name);
  }
  for (const AgentId agent : frame.inputs.departures) minds_.erase(agent);
  recorded_.take(frame);
  frame.reports.clear();
  world_.hand_out(frame, [&](Batch& batch) {
    const auto found = minds_.find(batch.self.id);
    if (found == minds_.end()) return;
    const Reply& reply = found->second.seat.relive(batch);
    found->second.last_commands = reply.commands;
    frame.reports.push_back({found->first, reply.report});
  });
  rebuilt_.take(frame);
  return {};
}

void RelivedPast::live_to(Tick tick, FrameSink* sink) {
  const auto fail = [this](const std::string& cause) {
    throw std::runtime_error(printable(fmt::format("{} cannot be forked: {}", path_, cause)));
  };
  for (Frame frame; this->tick() < tick;) {
    if (!recording_.next(frame)) {
      fail(recording_.damage().empty() ? "it stops too soon" : recording_.damage());
    }
    if (sink != nullptr) sink->take(frame);
    if (const std::string difference = live(frame); !difference.empty()) fail(difference);
  }
}

std::vector<std::string> RelivedPast::present_names() {
  const auto names_in = [](const Scene& scene) {
    std::vector<std::string> names;
    for (const Figure& figure : scene.state().figures) {
      if (figure.present) names.push_back(figure.name);
    }
    return names;
  };
  return tick() == 0 ? names_in(Recording(path_).seek(1)) : names_in(recorded_);
}

void RelivedPast::keep_seats(Resumption& start, const RunPlan& plan) {
  const auto is_recast = [&](const std::string& name) {
    return find_named(plan.castings, name) != nullptr;
  };
  const std::vector<std::string> present = present_names();
  std::vector<std::string>& names = start.names;
  for (const std::string& name : loaded_.spec.cast_names()) {
    const bool plays = std::ranges::count(present, name) != 0 && has_mind(name) &&
                       !is_listed(plan.without, name) && !is_recast(name);
    names.push_back(plays || is_recast(name) ? name : "");
    const auto seat = static_cast<AgentId>(names.size());
    if (plays) {
      add_mind(seat, name);
    } else {
      minds_.erase(seat);
    }
  }
  const auto cast = std::ssize(names);
  for (const Actor& actor : start.world.actors) {
    if (!actor.present()) continue;
    const auto seat = static_cast<std::size_t>(actor.body.id);
    names.resize(std::max(names.size(), seat));
    names[seat - 1] = actor.body.name;
    if (minds_.contains(actor.body.id) || is_recast(actor.body.name)) continue;
    start.leaving.push_back(actor.body.id);
  }
  for (const Casting& casting : plan.castings) {
    if (is_listed(names, casting.name)) continue;
    const auto vacant = std::find(names.begin() + cast, names.end(), "");
    (vacant == names.end() ? names.emplace_back() : *vacant) = casting.name;
  }
  if (std::ssize(names) > loaded_.spec.seats) throw InputError("--cast: no seat is free");
}

void RelivedPast::take_seats(Session& session, const Resumption& start) {
  for (auto& [agent, mind] : minds_) {
    const auto seat = static_cast<std::size_t>(agent - 1);
    // Its answer to the last tick of the past is the first that counts.
    Reply first{.commands = std::move(mind.last_commands)};
    if (tick() > 0) {
      first.report =
          corrections(recorded_.state().figures[seat].mind, rebuilt_.state().figures[seat].mind);
    }
    session.submit(mind.seat.join(session, start.names[seat]), first);
  }
}

}  // namespace hamlet::lab
