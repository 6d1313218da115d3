#include "proto/protobuf.h"

#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"
#include "proto/received_map.h"

namespace hamlet::protobuf {
namespace {

template <class Triple>
void put_triple(Triple from, v1::Vec3& to) {
  to.set_x(from.x);
  to.set_y(from.y);
  to.set_z(from.z);
}

Cell cell(const v1::Vec3& from) { return {from.x(), from.y(), from.z()}; }

[[noreturn]] void missing(const std::string& what) {
  throw ProtocolError(error_code::kBadValue, what);
}

void put_spot(const Spot& from, v1::Intervention::Spot& to) {
  std::visit(Overloaded{[&](const std::string& place) { to.set_place(place); },
                        [&](Vec3 location) { put_triple(location, *to.mutable_location()); }},
             from);
}

Spot spot(const v1::Intervention::Spot& from) {
  if (from.has_location()) return get(from.location());
  if (!from.has_place()) missing("a spot needs a place or a location");
  return from.place();
}

struct InterventionWriter {
  v1::Intervention& to;

  void operator()(const Cue& cue) {
    to.mutable_cue()->set_agent(cue.agent);
    to.mutable_cue()->set_name(cue.name);
    put_all(cue.attributes, *to.mutable_cue()->mutable_attributes());
  }
  void operator()(const Respawn& respawn) {
    to.mutable_respawn()->set_agent(respawn.agent);
    if (respawn.spot) put_spot(*respawn.spot, *to.mutable_respawn()->mutable_spot());
  }
  void operator()(const SpawnItem& spawn) {
    to.mutable_spawn_item()->set_kind(spawn.kind);
    put_spot(spawn.spot, *to.mutable_spawn_item()->mutable_spot());
  }
  void operator()(const Announce& announce) { to.mutable_announce()->set_text(announce.text); }
  void operator()(const EndScene& end) { to.mutable_end_scene()->set_reason(end.reason); }
};

void put_join(const Join& from, v1::Join& to) {
  to.set_protocol(from.protocol);
  to.set_name(from.name);
  put_all(from.shown, *to.mutable_shown());
  to.set_applies_loss(from.applies_loss);
  to.set_free_running(from.free_running);
  to.set_skip_map(from.skip_map);
  to.set_token(from.token);
  to.set_resumable(from.resumable);
  to.set_secret(from.secret);
  to.set_session(from.session);
}

Join get_join(const v1::Join& from) {
  return {.protocol = from.protocol() == 0 ? kProtocolVersion : from.protocol(),
          .name = from.name(),
          .shown = get_all(from.shown()),
          .applies_loss = from.applies_loss(),
          .free_running = from.free_running(),
          .skip_map = from.skip_map(),
          .token = from.token(),
          .resumable = from.resumable(),
          .secret = from.secret(),
          .session = from.session()};
}

void put_reply(const Reply& from, v1::Reply& to) {
  to.set_done(from.done);
  put_all(from.commands, *to.mutable_commands());
  if (!from.report.empty()) put(from.report, *to.mutable_report());
  to.mutable_lost()->Add(from.lost.begin(), from.lost.end());
}

Reply get_reply(const v1::Reply& from) {
  return {.done = from.done(),
          .commands = get_all(from.commands()),
          .report = get(from.report()),
          .lost = {from.lost().begin(), from.lost().end()}};
}

Welcome get_welcome(const v1::Welcome& from) {
  return {.id = from.id(),
          .name = from.name(),
          .world = from.world(),
          .seed = from.seed(),
          .loss = get(from.loss()),
          .map = from.has_map() ? std::make_shared<const Grid>(get(from.map())) : nullptr,
          .places = get_all(from.places()),
          .secret = from.secret(),
          .grace = from.grace(),
          .deadline = from.deadline() > 0 ? std::optional(from.deadline()) : std::nullopt};
}

Batch get_batch(const v1::Batch& from) {
  return {.tick = from.tick(),
          .last = from.last(),
          .missed = from.missed(),
          .self = get(from.self()),
          .place = from.place(),
          .moving = from.moving(),
          .carried = get_all(from.carried()),
          .agents = get_all(from.agents()),
          .items = get_all(from.items()),
          .speech = get_all(from.speech()),
          .events = get_all(from.events()),
          .percepts = get_all(from.percepts())};
}

}  // namespace

void put(Vec3 from, v1::Vec3& to) { put_triple(from, to); }

Vec3 get(const v1::Vec3& from) { return {from.x(), from.y(), from.z()}; }

void put(const Attribute& from, v1::Attribute& to) {
  to.set_name(from.name);
  std::visit(Overloaded{[&](bool flag) { to.set_flag(flag); },
                        [&](std::int64_t integer) { to.set_integer(integer); },
                        [&](double number) { to.set_number(number); },
                        [&](const std::string& text) { to.set_text(text); },
                        [&](const Field& field) {
                          to.mutable_field()->mutable_values()->Add(field.begin(), field.end());
                        }},
             from.value);
}

Attribute get(const v1::Attribute& from) {
  switch (from.value_case()) {
    case v1::Attribute::kFlag:
      return {from.name(), from.flag()};
    case v1::Attribute::kInteger:
      return {from.name(), from.integer()};
    case v1::Attribute::kNumber:
      return {from.name(), from.number()};
    case v1::Attribute::kText:
      return {from.name(), from.text()};
    case v1::Attribute::kField:
      return {from.name(), Field(from.field().values().begin(), from.field().values().end())};
    case v1::Attribute::VALUE_NOT_SET:
      break;
  }
  missing("the attribute " + quote(from.name()) + " has no value");
}

void put(const Grid& from, v1::Grid& to) {
  put_triple(from.size, *to.mutable_size());
  to.set_cells(from.cells);
}

Grid get(const v1::Grid& from) { return received_map({cell(from.size()), from.cells()}); }

void put(const Place& from, v1::Place& to) {
  to.set_name(from.name);
  put_triple(from.from, *to.mutable_from());
  put_triple(from.to, *to.mutable_to());
  put_triple(from.spot, *to.mutable_spot());
}

Place get(const v1::Place& from) {
  return {from.name(), cell(from.from()), cell(from.to()), cell(from.spot())};
}

void put(const Body& from, v1::Body& to) {
  to.set_id(from.id);
  to.set_name(from.name);
  put_triple(from.location, *to.mutable_location());
  put_triple(from.velocity, *to.mutable_velocity());
  to.set_yaw(from.yaw);
  put_all(from.shown, *to.mutable_shown());
}

Body get(const v1::Body& from) {
  return {from.id(),  from.name(),          get(from.location()), get(from.velocity()),
          from.yaw(), get_all(from.shown())};
}

void put(const Item& from, v1::Item& to) {
  to.set_id(from.id);
  to.set_kind(from.kind);
  put_triple(from.location, *to.mutable_location());
}

Item get(const v1::Item& from) { return {from.id(), from.kind(), get(from.location())}; }

void put(const Speech& from, v1::Speech& to) {
  to.set_id(from.id);
  to.set_from(from.from);
  to.set_text(from.text);
}

Speech get(const v1::Speech& from) { return {from.id(), from.from(), from.text()}; }

void put(const Event& from, v1::Event& to) {
  to.set_kind(from.kind);
  to.set_actor(from.actor);
  to.set_target(from.target);
  to.set_detail(from.detail);
  if (from.item) put(*from.item, *to.mutable_item());
  put_all(from.attributes, *to.mutable_attributes());
}

Event get(const v1::Event& from) {
  return {.kind = from.kind(),
          .actor = from.actor(),
          .target = from.target(),
          .detail = from.detail(),
          .item = from.has_item() ? std::optional(get(from.item())) : std::nullopt,
          .attributes = get_all(from.attributes())};
}

void put(const Intervention& from, v1::Intervention& to) {
  std::visit(InterventionWriter{to}, from);
}

void put(const Report& from, v1::Report& to) {
  for (const Transition& transition : from.transitions) {
    v1::Transition& out = *to.add_transitions();
    out.set_from(transition.from);
    out.set_to(transition.to);
    out.set_reason(transition.reason);
  }
  for (const Appraisal& appraisal : from.appraisals) {
    v1::Appraisal& out = *to.add_appraisals();
    out.set_event(appraisal.event);
    out.set_cause(appraisal.cause);
    out.set_target(appraisal.target);
    put_all(appraisal.variables, *out.mutable_variables());
    put_all(appraisal.emotions, *out.mutable_emotions());
    put_all(appraisal.grounds, *out.mutable_grounds());
  }
  for (const Reason& reason : from.reasons) {
    v1::Reason& out = *to.add_reasons();
    out.set_deed(reason.deed);
    out.set_detail(reason.detail);
    out.set_text(reason.text);
    put_all(reason.grounds, *out.mutable_grounds());
  }
  for (const Level& level : from.levels) {
    v1::Level& out = *to.add_levels();
    out.set_group(level.group);
    out.set_name(level.name);
    out.set_value(level.value);
  }
  put_all(from.notes, *to.mutable_notes());
}

Intervention get(const v1::Intervention& from) {
  if (from.has_cue())
    return Cue{from.cue().agent(), from.cue().name(), get_all(from.cue().attributes())};
  if (from.has_respawn()) {
    const auto& respawn = from.respawn();
    return Respawn{respawn.agent(),
                   respawn.has_spot() ? std::optional(spot(respawn.spot())) : std::nullopt};
  }
  if (from.has_spawn_item())
    return SpawnItem{from.spawn_item().kind(), spot(from.spawn_item().spot())};
  if (from.has_announce()) return Announce{from.announce().text()};
  if (!from.has_end_scene()) missing("an intervention needs a kind");
  return EndScene{from.end_scene().reason()};
}

Report get(const v1::Report& from) {
  Report to{.notes = get_all(from.notes())};
  for (const v1::Transition& transition : from.transitions()) {
    to.transitions.push_back({transition.from(), transition.to(), transition.reason()});
  }
  for (const v1::Appraisal& appraisal : from.appraisals()) {
    to.appraisals.push_back({appraisal.event(), appraisal.cause(), appraisal.target(),
                             get_all(appraisal.variables()), get_all(appraisal.emotions()),
                             get_all(appraisal.grounds())});
  }
  for (const v1::Reason& reason : from.reasons()) {
    to.reasons.push_back(
        {reason.deed(), reason.detail(), reason.text(), get_all(reason.grounds())});
  }
  to.levels.reserve(static_cast<std::size_t>(from.levels_size()));
  for (const v1::Level& level : from.levels()) {
    to.levels.push_back({level.group(), level.name(), level.value()});
  }
  return to;
}

void put(const LossRates& from, v1::LossRates& to) {
  to.set_action(from[MessageKind::kAction]);
  to.set_proposal(from[MessageKind::kProposal]);
  to.set_conversation(from[MessageKind::kConversation]);
}

LossRates get(const v1::LossRates& from) {
  return {{from.action(), from.proposal(), from.conversation()}};
}

void put(const AgentMessage& from, v1::AgentMessage& to) {
  std::visit(Overloaded{[&](const Join& join) { put_join(join, *to.mutable_join()); },
                        [&](const Reply& reply) { put_reply(reply, *to.mutable_reply()); },
                        [&](Leave) { to.mutable_leave(); }},
             from);
}

AgentMessage get(const v1::AgentMessage& from) {
  if (from.has_join()) return get_join(from.join());
  if (from.has_reply()) return get_reply(from.reply());
  if (from.has_leave()) return Leave{};
  throw ProtocolError(error_code::kUnknownCommand, "expected a join, a reply or a leave");
}

void put(const Welcome& from, v1::ServerMessage& to) {
  v1::Welcome& out = *to.mutable_welcome();
  out.set_id(from.id);
  out.set_name(from.name);
  out.set_world(from.world);
  out.set_seed(from.seed);
  put(from.loss, *out.mutable_loss());
  if (from.map) put(*from.map, *out.mutable_map());
  put_all(from.places, *out.mutable_places());
  out.set_secret(from.secret);
  out.set_grace(from.grace);
  out.set_deadline(from.deadline.value_or(0));
}

void put_all_but_bodies(const Batch& from, v1::Batch& out) {
  out.set_tick(from.tick);
  out.set_last(from.last);
  out.set_missed(from.missed);
  out.set_place(from.place);
  out.set_moving(from.moving);
  put_all(from.carried, *out.mutable_carried());
  put_all(from.items, *out.mutable_items());
  put_all(from.speech, *out.mutable_speech());
  put_all(from.events, *out.mutable_events());
  put_all(from.percepts, *out.mutable_percepts());
}

void put(const Batch& from, v1::ServerMessage& to) {
  v1::Batch& out = *to.mutable_batch();
  put_all_but_bodies(from, out);
  put(from.self, *out.mutable_self());
  put_all(from.agents, *out.mutable_agents());
}

void put(const Error& from, v1::ServerMessage& to) {
  to.mutable_error()->set_code(from.code);
  to.mutable_error()->set_text(from.text);
}

void put(const Farewell& from, v1::ServerMessage& to) {
  to.mutable_farewell()->set_reason(from.reason);
}

std::optional<ServerMessage> get(const v1::ServerMessage& from) {
  if (from.has_batch()) return get_batch(from.batch());
  if (from.has_welcome()) return get_welcome(from.welcome());
  if (from.has_error()) return Error(from.error().code(), from.error().text());
  if (from.has_farewell()) return Farewell{from.farewell().reason()};
  return std::nullopt;
}

}  // namespace hamlet::protobuf
