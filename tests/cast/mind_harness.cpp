#include "tests/cast/mind_harness.h"

#include <algorithm>
#include <stdexcept>

#include "engine/session/director.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

void check_limits(const Reply& reply) {
  const auto is_speech = [](const Command& command) {
    return std::holds_alternative<Say>(command);
  };
  if (reply.commands.size() > limits::kCommands || weight(reply.report) > limits::kReportBytes ||
      std::ranges::count_if(reply.commands, is_speech) > std::ptrdiff_t{limits::kSpeeches}) {
    throw std::runtime_error("the reply is too large");
  }
  if (const auto error = check(reply.report)) throw std::runtime_error(error->text);
  for (const Command& command : reply.commands) {
    if (const auto error = check(command)) throw std::runtime_error(error->text);
  }
}

}  // namespace

Loaded::Loaded(WorldSource source, bool strict) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  world = read_world_spec(reader.root(), source);
  cast.emplace(reader.root(), world, source);
  if (strict) reader.refuse_unknown_keys();
  reader.throw_faults();
}

MindHarness::MindHarness(const std::string& name, const std::string& place,
                         std::vector<std::string> overrides)
    : town_(WorldSource::open("town", std::move(overrides))),
      bot_(town_.cast->make_bot(name)),
      driver_(*bot_, {.name = name, .seed = 1, .map = town_.world.map}, {.level_period = 1}) {
  batch.self = {.name = name, .shown = town_.world.find_member(name)->entrance.shown};
  move_all_to(place);
  std::vector<Intervention> set_up;
  Director(town_.world, 1).direct({}, {}, set_up);
  for (const Intervention& intervention : set_up) {
    const Cue& cue = std::get<Cue>(intervention);
    if (cue.agent == name) batch.events.push_back({"cue", name, "", cue.name, {}, cue.attributes});
  }
}

void MindHarness::show(const std::string& name, int cells, const std::string& gender) {
  hide(name);
  const CastMember* member = town_.world.find_member(name);
  batch.agents.push_back(
      {.name = name,
       .location = batch.self.location + Vec3{cells * kCellSize},
       .shown = member != nullptr ? member->entrance.shown : Attributes{{"gender", gender}}});
}

void MindHarness::hide(const std::string& name) {
  std::erase_if(batch.agents, [&](const Body& body) { return body.name == name; });
}

void MindHarness::move_all_to(const std::string& place) {
  const Vec3 shift = centre_of(town_.world.find_place(place)->spot) - batch.self.location;
  batch.place = place;
  batch.self.location = batch.self.location + shift;
  for (Body& body : batch.agents) body.location = body.location + shift;
}

void MindHarness::hear(const std::string& from, const std::string& text) {
  batch.speech.push_back({.from = from, .text = text});
  tick();
}

void MindHarness::happen(Event event) {
  batch.events.push_back(std::move(event));
  tick();
}

void MindHarness::tick() {
  ++batch.tick;
  const Reply& reply = driver_.answer(batch);
  check_limits(reply);
  batch.speech.clear();
  batch.events.clear();
  for (const Command& command : reply.commands) {
    commands.push_back(command);
    if (const auto* say = std::get_if<Say>(&command)) lines.push_back(say->text);
  }
  for (const Transition& transition : reply.report.transitions) {
    state = transition.to;
    reason = transition.reason;
  }
  for (const Appraisal& appraisal : reply.report.appraisals) {
    appraisals.push_back(appraisal);
    events.insert(appraisal.event);
  }
  for (const Level& level : reply.report.levels)
    levels[level.group + '.' + level.name] = level.value;
  for (const Attribute& entry : reply.report.notes) set_attribute(notes, entry.name, entry.value);
}

bool MindHarness::wait(int seconds, const std::string& talker, const std::function<bool()>& done) {
  for (int i = 0; i < seconds * kTicksPerSecond; ++i) {
    if (!talker.empty() && i % kTicksPerSecond == 0) {
      hear(talker, "To:" + batch.self.name + ", Tell me more.");
    } else {
      tick();
    }
    if (done && done()) return true;
  }
  return false;
}

bool MindHarness::wait_to_say(const std::string& text, int seconds, const std::string& talker) {
  const int before = said(text);
  return wait(seconds, talker, [&] { return said(text) > before; });
}

int MindHarness::said(const std::string& text) const {
  return static_cast<int>(std::ranges::count_if(
      lines, [&](const std::string& line) { return line.find(text) != std::string::npos; }));
}

std::string MindHarness::note(const std::string& name) const {
  return std::string(text_attribute(notes, name));
}

}  // namespace hamlet::cast
