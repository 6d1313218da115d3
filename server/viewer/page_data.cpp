#include "server/viewer/page_data.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/loader/looks.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/terrain.h"
#include "server/viewer/branches.h"

namespace hamlet::web {
namespace {

using Json = nlohmann::json;

/// A world's words may be far longer than the event that they tell.
constexpr std::size_t kMostToldBytes = 2048;

std::string text_of(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(Vec3 at) { return {at.x, at.y, at.z}; }
Json json_of(Cell at) { return {at.x, at.y, at.z}; }

/// As pairs, since a user's name such as `__proto__` is no safe key in a page.
Json json_of(const Attributes& attributes) {
  Json pairs = Json::array();
  for (const auto& [name, value] : attributes) {
    pairs.push_back(
        Json::array({name, std::visit([](const auto& held) { return Json(held); }, value)}));
  }
  return pairs;
}

Json json_of(const Item& item) {
  return {{"id", item.id}, {"kind", item.kind}, {"at", json_of(item.location)}};
}

Json json_of(const Place& place) {
  return {{"name", place.name}, {"from", json_of(place.from)}, {"to", json_of(place.to)}};
}

Json json_of(const Transition& move) {
  return {{"from", move.from}, {"to", move.to}, {"reason", move.reason}};
}

Json json_of(const Level& level) { return Json::array({level.group, level.name, level.value}); }

Json json_of(const Appraisal& appraisal) {
  return {{"event", appraisal.event},
          {"cause", appraisal.cause},
          {"target", appraisal.target},
          {"variables", json_of(appraisal.variables)},
          {"emotions", json_of(appraisal.emotions)}};
}

Json json_of(const Event& event) {
  Json object{{"kind", event.kind},
              {"actor", event.actor},
              {"target", event.target},
              {"detail", event.detail},
              {"attributes", json_of(event.attributes)}};
  if (event.item) object["item"] = json_of(*event.item);
  return object;
}

Json json_of(const Utterance& utterance) {
  constexpr std::array kKinds{"talk", "action", "proposal", "accepted", "rejected"};
  const Chat chat = parse_chat(utterance.speech.text);
  return {{"id", utterance.speech.id},
          {"from", utterance.speech.from},
          {"to", chat.to ? Json(*chat.to) : Json()},
          {"kind", kKinds.at(static_cast<std::size_t>(chat.kind))},
          {"subject", chat.subject},
          {"body", chat.body},
          {"heardBy", utterance.heard_by}};
}

Json json_of(const Loss& loss) {
  return {{"message", loss.message}, {"receiver", loss.receiver}, {"addressed", loss.addressed}};
}

Json json_of(const Arrival& arrival) { return {{"agent", arrival.agent}, {"name", arrival.name}}; }

Json json_of(const Body& body) {
  return {{"id", body.id},
          {"name", body.name},
          {"at", json_of(body.location)},
          {"yaw", body.yaw},
          {"shown", json_of(body.shown)}};
}

Json json_of(const TranscriptEntry& entry) {
  const auto& [tick, commands, batch, report] = entry;
  return {{"tick", tick}, {"commands", commands}, {"batch", batch}, {"report", report}};
}

Json json_of(const Prop& prop) {
  Json object = json_of(prop.item);
  object["holder"] = prop.holder;
  return object;
}

Json json_of(const FieldChange& change) {
  return {{"name", change.name}, {"cells", change.cells}, {"values", change.values}};
}

Json json_of(const Mark& mark) {
  return {{"name", mark.name},
          {"kind", mark.kind},
          {"at", json_of(mark.location)},
          {"label", mark.label}};
}

Json json_of(const Score& score) { return {score.agent, score.points}; }

Json json_of(const Team& team) { return {{"name", team.name}, {"colour", team.colour}}; }

Json json_of(const std::vector<CellChange>& changes) {
  std::vector<std::uint32_t> indices;
  std::string kinds;
  for (const auto& [index, kind] : changes) {
    indices.push_back(index);
    kinds += is_cell_kind(kind) ? kind : kFloor;
  }
  return {{"indices", indices}, {"kinds", kinds}};
}

Json json_of(const KnownMap::Step& step) {
  return {{"tick", step.tick}, {"isWhole", step.is_whole}, {"cells", json_of(step.cells)}};
}

Json json_of(const KnownMind& mind) {
  Json object{{"name", mind.name}};
  if (mind.obeys_cues) object["obeysCues"] = *mind.obeys_cues;
  if (mind.answer_ticks) object["answerTicks"] = *mind.answer_ticks;
  return object;
}

Json json_of(const MindReport& mind);
Json json_of(const Figure& figure);

template <class Element>
Json list_of(const std::vector<Element>& elements) {
  Json list = Json::array();
  for (const Element& element : elements) list.push_back(json_of(element));
  return list;
}

/// Most of a frame's lists are empty, and are left out.
template <class Element>
void add(Json& object, const char* key, const std::vector<Element>& elements) {
  if (!elements.empty()) object[key] = list_of(elements);
}

Json json_of(const DisplayChanges& changes) {
  return {{"fields", list_of(changes.fields)},
          {"marks", list_of(changes.marks)},
          {"figures", json_of(changes.figures)}};
}

Json json_of(const MindReport& mind) {
  Json object{{"agent", mind.agent}};
  add(object, "transitions", mind.report.transitions);
  add(object, "appraisals", mind.report.appraisals);
  add(object, "levels", mind.report.levels);
  if (!mind.report.notes.empty()) object["notes"] = json_of(mind.report.notes);
  return object;
}

Json json_of(const Figure& figure) {
  return {{"id", figure.id},
          {"name", figure.name},
          {"present", figure.present},
          {"at", json_of(figure.location)},
          {"yaw", figure.yaw},
          {"shown", json_of(figure.shown)},
          {"score", figure.score ? Json(*figure.score) : Json()},
          {"state", json_of(figure.mind.state)},
          {"since", figure.mind.state_since},
          {"levels", list_of(figure.mind.levels)},
          {"notes", json_of(figure.mind.notes)}};
}

Json json_of(const SceneState& scene) {
  return {{"tick", scene.tick},
          {"figures", list_of(scene.figures)},
          {"props", list_of(scene.props)},
          {"cells", json_of(as_changes(scene.cells))},
          {"display", json_of(scene.display.changes_since({}))}};
}

Json json_of(const Frame& frame, const std::vector<Sentence>& sentences) {
  Json object{{"tick", frame.tick}};
  add(object, "arrivals", frame.inputs.arrivals);
  add(object, "speech", frame.results.speech);
  add(object, "events", frame.results.events);
  for (const Sentence& sentence : sentences) {
    if (sentence.source == Sentence::Source::kReport) continue;
    const char* list = sentence.source == Sentence::Source::kEvent ? "events" : "speech";
    object[list][sentence.index]["told"] = sentence.text.substr(0, kMostToldBytes);
  }
  add(object, "losses", frame.losses);
  add(object, "reports", frame.reports);
  add(object, "scores", frame.results.scores);
  if (frame.results.display != DisplayChanges()) object["display"] = json_of(frame.results.display);
  if (!frame.results.cells.empty()) object["cells"] = json_of(frame.results.cells);
  if (!frame.inputs.departures.empty()) object["departures"] = frame.inputs.departures;
  std::vector<std::int32_t> poses;
  for (const auto& [agent, at, yaw] : frame.results.poses) {
    poses.insert(poses.end(), {agent, at.x, at.y, at.z, yaw});
  }
  if (!poses.empty()) object["poses"] = poses;
  return object;
}

Json json_of(const Status& status) {
  return {{"first", status.first},   {"last", status.last},
          {"limit", status.limit},   {"paused", status.paused},
          {"speed", status.speed},   {"ended", status.ended},
          {"remark", status.remark}, {"outcome", json_of(status.outcome)}};
}

Json json_of(const Setting& setting) {
  Json children = setting.is_list() ? Json::array() : Json::object();
  for (const Setting& child : setting.children) {
    (setting.is_list() ? children.emplace_back() : children[child.key]) = json_of(child);
  }
  return std::visit(
      Overloaded{[&](Setting::Table) { return children; }, [&](Setting::List) { return children; },
                 [](const auto& plain) { return Json(plain); }},
      setting.value);
}

/// The tables that name what can be said, done and felt. A world may have none of them.
Json vocabulary_of(const Archive& archive) {
  const Setting root = archive.settings();
  // Looks are checked with the rest of a world, and a recording's might be anything.
  const Setting* looks = archive.spec() != nullptr ? root.find("looks") : nullptr;
  Json tables{{"looks", json_of(with_borrowed_looks(looks))}};
  for (const char* key : {"actions", "proposals", "story", "appraisal", "affect"}) {
    const Setting* table = root.find(key);
    if (table != nullptr && table->is_table()) tables[key] = json_of(*table);
  }
  return tables;
}

/// The names of actions and proposals, and how things look. The rest of those tables is how the
/// cast think, and the story's words may give its plot away.
Json players_vocabulary_of(const Archive& archive) {
  Json whole = vocabulary_of(archive);
  Json tables{{"looks", whole["looks"]}};
  for (const char* key : {"actions", "proposals"}) {
    if (!whole.contains(key)) continue;
    tables[key] = Json::object();
    for (const auto& [name, rule] : whole[key].items()) {
      Json& shown = tables[key][name] = Json::object();
      for (const char* part : {"tone", "touch"}) {
        if (rule.contains(part)) shown[part] = rule[part];
      }
    }
  }
  if (whole["story"].contains("conditions")) {
    tables["story"]["conditions"] = whole["story"]["conditions"];
  }
  return tables;
}

/// As pairs of a file's name and a data URL, so that the page asks no address for them.
Json images_of(const Archive& archive) {
  const Setting root = archive.settings();
  WorldSource source = archive.header().source();
  SettingsReader reader(root);
  Json images = Json::array();
  for (const auto& [file, media_type] : read_looks(reader.root(), source)) {
    images.push_back(Json::array({file, fmt::format("data:{};base64,{}", media_type,
                                                    absl::Base64Escape(source.read(file)))}));
  }
  return images;
}

/// What both a watcher and a player are told.
Json common_introduction(const Archive& archive, const std::string& server) {
  const RecordingHeader& header = archive.header();
  Json document{{"world", header.world},
                {"size", json_of(header.map.size)},
                {"cells", header.map.cells},
                {"places", list_of(header.places)},
                {"segmentTicks", Segment::kMostTicks}};
  if (!server.empty()) document["server"] = server;
  if (const WorldSpec* spec = archive.spec()) {
    document["senses"] = {{"sight", spec->senses.sight},
                          {"fieldOfView", spec->senses.field_of_view},
                          {"allRound", spec->senses.all_round},
                          {"hearsAll", spec->senses.hearing == Hearing::kGlobal},
                          {"reach", spec->reach}};
    document["teams"] = list_of(spec->teams);
    document["images"] = images_of(archive);
  }
  return document;
}

}  // namespace

const std::string& SharedFrame::json(const std::function<std::vector<Sentence>()>& tell) const {
  std::call_once(encoded_, [&] { json_ = text_of(json_of(frame_, tell())); });
  return json_;
}

std::string introduction_json(const Archive& archive, const std::optional<Status>& recorded,
                              const std::string& server) {
  Json document = common_introduction(archive, server);
  document["seed"] = archive.header().seed;
  for (const Era& era : archive.header().past) {
    document["forks"].push_back(
        {{"tick", era.last_tick},
         {"seedBefore", era.seed},
         {"changes", changed_terms(era, archive.header().era_at(era.last_tick + 1))}});
  }
  document["vocabulary"] = vocabulary_of(archive);
  for (const KnownMind& mind : archive.minds()) document["minds"].push_back(json_of(mind));
  if (recorded) document["recorded"] = json_of(*recorded);
  return text_of(document);
}

std::string players_introduction_json(const Archive& archive, const std::string& server) {
  Json document = common_introduction(archive, server);
  document["vocabulary"] = players_vocabulary_of(archive);
  document["ownView"] = true;
  return text_of(document);
}

std::string answer_json(const Rights& rights, const std::string& player,
                        const std::string& secret) {
  const Json granted{{"play", rights.play}, {"watch", rights.watch}, {"control", rights.control}};
  return text_of({{"rights", granted}, {"player", player}, {"secret", secret}});
}

std::string refusal_json(const Error& error) {
  return text_of({{"code", error.code}, {"text", error.text}});
}

std::string status_json(const Status& status) { return text_of(json_of(status)); }

std::string segment_json(const Archive& archive, const Segment& segment, Tick from) {
  // It catches up only for a frame that no other page has had, so more pages cost no more.
  Narrator narrator = archive.narrator();
  std::size_t followed = 0;
  const auto tell = [&](std::size_t index) {
    if (followed == 0) {
      for (const Figure& figure : segment.opening->figures) {
        if (figure.present) narrator.introduce(figure.id, figure.name, figure.location);
      }
    }
    while (followed < index) narrator.skip(segment.frames[followed++]->frame());
    return narrator.tell(segment.frames[followed++]->frame());
  };
  std::string text = "{";
  if (from <= segment.first()) text += "\"opening\":" + text_of(json_of(*segment.opening)) + ',';
  text += "\"frames\":[";
  for (std::size_t i = 0; i < segment.frames.size(); ++i) {
    if (segment.frames[i]->frame().tick < from) continue;
    if (text.back() != '[') text += ',';
    text += segment.frames[i]->json([&] { return tell(i); });
  }
  return text + "]}";
}

std::string perceived_json(const Archive& archive, const Perceived& perceived,
                           const TranscriptEntry& lines) {
  const Batch& batch = perceived.batch;
  Narrator narrator = archive.narrator();
  narrator.introduce(batch.self.id, batch.self.name, batch.self.location);
  for (const Body& body : batch.agents) narrator.introduce(body.id, body.name, body.location);
  // A character is not told who heard a line, so it takes all whom it sees to have.
  Frame assumed = perceived.frame;
  for (Utterance& said : assumed.results.speech) {
    said.heard_by = {batch.self.id};
    for (const Body& body : batch.agents) said.heard_by.push_back(body.id);
  }
  Json document = json_of(perceived.frame, narrator.tell(assumed));
  document["seen"] = {{"self", json_of(batch.self)},         {"others", list_of(batch.agents)},
                      {"items", list_of(batch.items)},       {"carried", list_of(batch.carried)},
                      {"percepts", json_of(batch.percepts)}, {"lines", json_of(lines)}};
  // The cast's names may be a secret, so it learns how long one listens only on hearing them.
  for (const KnownMind& mind : archive.minds()) {
    if (mind.answer_ticks && std::ranges::count(batch.speech, mind.name, &Speech::from) > 0) {
      document["seen"]["minds"].push_back(json_of(KnownMind{mind.name, {}, mind.answer_ticks}));
    }
  }
  return text_of(document);
}

std::string farewell_json(const Farewell& farewell) { return text_of(farewell.reason); }

std::string to_json(const std::vector<TranscriptEntry>& transcript) {
  return text_of(list_of(transcript));
}

std::string to_json(const KnownMap& map) {
  return text_of({{"last", map.last}, {"steps", list_of(map.steps)}});
}

}  // namespace hamlet::web
