#include "hamlet/tests/cast/story.h"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "hamlet/server/session/session.h"
#include "hamlet/server/world/world.h"

namespace hamlet::cast {
namespace {

void take_down(const Batch& batch, const Reply& reply, const Story& story, Role& role) {
  Moment now = role.moments.empty() ? Moment{.feelings = std::vector<double>(story.roles.size())}
                                    : role.moments.back();
  now.place = batch.place;
  now.location = batch.self.location;
  const Report& report = reply.report;
  for (const Transition& transition : report.transitions) {
    now.state = transition.to;
    role.transitions.push_back({transition, batch.tick});
  }
  for (const Appraisal& appraisal : report.appraisals) {
    role.appraisals.push_back({appraisal, batch.tick});
  }
  for (const Level& level : report.levels) {
    if (level.group == level_group::kFeeling) now.feelings[story.seat_of(level.name)] = level.value;
  }
  for (const Attribute& note : report.notes) {
    if (note.name == "companion") now.companion = std::get<std::string>(note.value);
    if (note.name == "destination") now.destination = std::get<std::string>(note.value);
  }
  for (const Command& command : reply.commands) {
    if (const auto* say = std::get_if<Say>(&command)) {
      role.lines.push_back({parse_chat(say->text), batch.tick});
    }
  }
  for (const Event& event : batch.events) {
    if (event.kind == event_kind::kFailed) role.failures.push_back({event, batch.tick});
  }
  role.moments.push_back(std::move(now));
}

}  // namespace

std::size_t Story::seat_of(std::string_view name) const {
  const auto found = std::ranges::find(roles, name, &Role::name);
  if (found == roles.end()) throw std::out_of_range("nobody is called " + std::string(name));
  return static_cast<std::size_t>(found - roles.begin());
}

Welcome welcome_to(const WorldSpec& spec, std::size_t seat, std::uint64_t seed,
                   const LossRates& loss) {
  const std::string& name = spec.cast[seat].name;
  return {.id = static_cast<AgentId>(seat + 1),
          .name = name,
          .seed = agent_seed(seed, name),
          .loss = loss,
          .map = spec.map,
          .places = spec.places};
}

Story play(const Loaded& town, std::uint64_t seed, const LossRates& loss,
           const std::function<void(std::size_t, const Batch&)>& on_batch) {
  const WorldSpec& spec = town.world;
  Story story;
  Inputs inputs;
  std::vector<std::unique_ptr<Bot>> bots;
  std::deque<BotDriver> drivers;
  for (const CastMember& member : spec.cast) {
    const auto id = static_cast<AgentId>(bots.size() + 1);
    bots.push_back(town.cast->make_bot(member.name));
    drivers.emplace_back(*bots.back(), welcome_to(spec, drivers.size(), seed, loss));
    inputs.arrivals.push_back({id, member.name});
    story.roles.push_back({member.name});
    story.roles.back().moments.reserve(static_cast<std::size_t>(spec.ticks));
  }
  World world(spec, seed);
  Director director(spec, seed);
  Batch batch;
  for (Tick tick = 1; tick <= spec.ticks; ++tick) {
    director.direct({}, world.state(), inputs.interventions);
    story.hash = world.step(inputs).hash;
    inputs = {};
    for (std::size_t seat = 0; seat < drivers.size(); ++seat) {
      const auto id = static_cast<AgentId>(seat + 1);
      world.perceive(id, batch);
      batch.last = tick == spec.ticks;
      if (on_batch) on_batch(seat, batch);
      const Reply& reply = drivers[seat].answer(batch);
      for (const Command& command : reply.commands) inputs.orders.push_back({id, command});
      take_down(batch, reply, story, story.roles[seat]);
    }
  }
  return story;
}

}  // namespace hamlet::cast
