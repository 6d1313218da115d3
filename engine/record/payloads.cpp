#include "engine/record/payloads.h"

#include <stdexcept>
#include <utility>

#include <google/protobuf/io/coded_stream.h>

#include "engine/record/codec.h"
#include "engine/record/differences.h"
#include "proto/limits.h"

namespace hamlet::record {
namespace {

std::vector<AgentId> checked_seats(const Numbers& agents) {
  for (const AgentId agent : agents) checked_seat(agent);
  return {agents.begin(), agents.end()};
}

void put_inputs(const Inputs& inputs, v1::Frame& to) {
  for (const Arrival& arrival : inputs.arrivals) {
    auto& entry = *to.add_arrivals();
    entry.set_agent(arrival.agent);
    entry.set_name(arrival.name);
    put_all(arrival.shown, *entry.mutable_shown());
  }
  for (const Order& order : inputs.orders) {
    auto& entry = *to.add_orders();
    entry.set_agent(order.agent);
    put(order.command, *entry.mutable_command());
  }
  put_all(inputs.interventions, *to.mutable_interventions());
  to.mutable_departures()->Add(inputs.departures.begin(), inputs.departures.end());
}

Inputs get_inputs(const v1::Frame& from) {
  Inputs inputs{.departures = checked_seats(from.departures())};
  for (const auto& entry : from.arrivals()) {
    // Readers repeat a name in every row.
    if (entry.name().size() > limits::kNameBytes) throw Damage("a name is too long");
    inputs.arrivals.push_back({checked_seat(entry.agent()), entry.name(), get_all(entry.shown())});
  }
  for (const auto& entry : from.orders()) {
    inputs.orders.push_back({checked_seat(entry.agent()), get(entry.command())});
    if (const auto error = check(inputs.orders.back().command)) throw Damage(error->text);
  }
  inputs.interventions = get_all(from.interventions());
  for (const Intervention& intervention : inputs.interventions) {
    if (const auto error = check(intervention)) throw Damage(error->text);
  }
  return inputs;
}

void put_results(const Results& results, PoseHistory& history, v1::Frame& to) {
  for (const Utterance& said : results.speech) {
    auto& entry = *to.add_speech();
    put(said.speech, *entry.mutable_speech());
    entry.mutable_heard_by()->Add(said.heard_by.begin(), said.heard_by.end());
  }
  put_all(results.events, *to.mutable_events());
  history.put(results.poses, *to.mutable_poses());
  to.set_hash(results.hash);
  for (const Score& score : results.scores) {
    auto& entry = *to.add_scores();
    entry.set_agent(score.agent);
    entry.set_points(score.points);
  }
  if (results.display != DisplayChanges{}) put_display(results.display, *to.mutable_display());
  if (!results.cells.empty()) put_cells(results.cells, *to.mutable_cells());
}

void get_results(const v1::Frame& from, PoseHistory& history, Results& results) {
  results.speech.clear();
  for (const auto& entry : from.speech()) {
    results.speech.push_back({get(entry.speech()), checked_seats(entry.heard_by())});
  }
  results.events = get_all(from.events());
  history.get(from.poses(), results.poses);
  results.hash = from.hash();
  results.scores.clear();
  for (const auto& entry : from.scores()) {
    results.scores.push_back({checked_seat(entry.agent()), entry.points()});
  }
  results.display = get_display(from.display());
  results.cells = get_cells(from.cells());
}

void put_answers(const Frame& frame, LevelHistory& history, v1::Frame& to) {
  for (const Loss& loss : frame.losses) {
    auto& entry = *to.add_losses();
    entry.set_message(loss.message);
    entry.set_receiver(loss.receiver);
    entry.set_kind(static_cast<v1::Frame::Loss::Kind>(loss.kind));
    entry.set_addressed(loss.addressed);
  }
  for (const Delay& delay : frame.delays) {
    auto& entry = *to.add_delays();
    entry.set_message(delay.message);
    entry.set_receiver(delay.receiver);
    entry.set_ticks(delay.ticks);
  }
  for (const MindReport& mind : frame.reports) history.put(mind, *to.add_reports());
  to.mutable_misses()->Add(frame.misses.begin(), frame.misses.end());
}

void get_answers(const v1::Frame& from, LevelHistory& history, Frame& frame) {
  frame.losses.clear();
  for (const auto& entry : from.losses()) {
    if (!v1::Frame::Loss::Kind_IsValid(entry.kind())) throw Damage("a loss has no known kind");
    frame.losses.push_back({entry.message(), checked_seat(entry.receiver()),
                            static_cast<MessageKind>(entry.kind()), entry.addressed()});
  }
  frame.delays.clear();
  for (const auto& entry : from.delays()) {
    frame.delays.push_back({entry.message(), checked_seat(entry.receiver()), entry.ticks()});
  }
  frame.reports.clear();
  for (const auto& entry : from.reports()) frame.reports.push_back(history.get(entry));
  frame.misses = checked_seats(from.misses());
}

template <class Message>
void put_players(const Players& players, Message& to) {
  if (!players) return;
  auto& list = *to.mutable_players();
  for (const Player& player : *players) {
    auto& entry = *list.add_players();
    entry.set_name(player.name);
    entry.set_program(player.program);
    entry.set_command_hash(player.command_hash);
  }
}

template <class Message>
Players get_players(const Message& from) {
  if (!from.has_players()) return std::nullopt;
  std::vector<Player> players;
  for (const auto& entry : from.players().players()) {
    players.push_back({entry.name(), entry.program(), entry.command_hash()});
  }
  return players;
}

/// Splits the first frame off a serialised FrameBlock, so that only one is ever parsed at a time.
std::string_view take_frame(std::string_view& block) {
  constexpr std::uint32_t kFramesTag = (1U << 3U) | 2U;
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(block.data()),
                                            static_cast<int>(block.size()));
  int size = 0;
  if (in.ReadTag() != kFramesTag || !in.ReadVarintSizeAsInt(&size) || !in.Skip(size)) {
    throw Damage("its contents cannot be parsed");
  }
  const std::string_view taken = block.substr(0, static_cast<std::size_t>(in.CurrentPosition()));
  block.remove_prefix(taken.size());
  return taken.substr(taken.size() - static_cast<std::size_t>(size));
}

/// Memory for one frame's message. Most frames fit, and so allocate next to nothing.
class FrameArena {
 public:
  /// It ends the life of the message before.
  template <class Message>
  Message& fresh() {
    arena_.Reset();
    return *Message::default_instance().New(&arena_);
  }

 private:
  std::vector<char> memory_ = std::vector<char>(64 * 1024);
  google::protobuf::Arena arena_{memory_.data(), memory_.size()};
};

}  // namespace

void put_display(const DisplayChanges& changes, v1::Frame::Display& to) {
  for (const FieldChange& field : changes.fields) {
    auto& entry = *to.add_fields();
    entry.set_name(field.name);
    entry.mutable_cells()->Add(field.cells.begin(), field.cells.end());
    entry.mutable_values()->Add(field.values.begin(), field.values.end());
  }
  for (const Mark& mark : changes.marks) {
    auto& entry = *to.add_marks();
    entry.set_name(mark.name);
    entry.set_kind(mark.kind);
    entry.mutable_location()->set_x(mark.location.x);
    entry.mutable_location()->set_y(mark.location.y);
    entry.mutable_location()->set_z(mark.location.z);
    entry.set_label(mark.label);
  }
  put_all(changes.figures, *to.mutable_figures());
  to.set_ending(changes.ending);
}

DisplayChanges get_display(const v1::Frame::Display& from) {
  DisplayChanges changes{.figures = get_all(from.figures()), .ending = from.ending()};
  for (const auto& entry : from.fields()) {
    if (entry.cells_size() != entry.values_size()) throw Damage("a field's cells lack values");
    changes.fields.push_back({entry.name(),
                              {entry.cells().begin(), entry.cells().end()},
                              {entry.values().begin(), entry.values().end()}});
  }
  for (const auto& entry : from.marks()) {
    const v1::Vec3& at = entry.location();
    changes.marks.push_back({entry.name(), entry.kind(), {at.x(), at.y(), at.z()}, entry.label()});
  }
  return changes;
}

std::vector<CellChange> get_cells(const v1::ChangedCells& from) {
  if (from.indices_size() != std::ssize(from.kinds())) throw Damage("changed cells lack kinds");
  std::vector<CellChange> changes;
  for (const std::uint32_t index : from.indices()) {
    changes.push_back({index, from.kinds()[changes.size()]});
    if (!is_cell_kind(changes.back().kind)) throw Damage("a changed cell has no known kind");
  }
  return changes;
}

Block encode(const RecordingHeader& header) {
  v1::RecordingHeader to;
  to.set_hamlet_version(header.hamlet_version);
  to.set_rules_version(header.rules_version);
  to.set_world(header.world);
  to.set_seed(header.seed);
  put(header.loss, *to.mutable_loss());
  to.set_main_file(header.main_file);
  for (const auto& [path, contents] : header.files) {
    auto& file = *to.add_files();
    file.set_path(path);
    file.set_contents(contents);
  }
  for (const std::string& setting : header.overrides) to.add_overrides(setting);
  put(header.map, *to.mutable_map());
  put_all(header.places, *to.mutable_places());
  put_all(header.items, *to.mutable_items());
  to.set_ticks(header.ticks);
  to.set_has_doors(header.has_doors);
  put_players(header.players, to);
  for (const Era& era : header.past) {
    auto& entry = *to.add_past();
    entry.set_last_tick(era.last_tick);
    entry.set_seed(era.seed);
    put(era.loss, *entry.mutable_loss());
    for (const std::string& setting : era.overrides) entry.add_overrides(setting);
    put_players(era.players, entry);
  }
  return {BlockKind::kHeader, 1, to.SerializeAsString()};
}

RecordingHeader decode_header(const Block& block) {
  v1::RecordingHeader from;
  parse(block.payload, from);
  RecordingHeader header = or_damage([&] {
    return RecordingHeader{.hamlet_version = from.hamlet_version(),
                           .rules_version = from.rules_version(),
                           .world = from.world(),
                           .seed = from.seed(),
                           .loss = get(from.loss()),
                           .main_file = from.main_file(),
                           .overrides = {from.overrides().begin(), from.overrides().end()},
                           .map = get(from.map()),
                           .places = get_all(from.places()),
                           .items = get_all(from.items()),
                           .ticks = from.ticks(),
                           .players = get_players(from),
                           .has_doors = from.has_doors()};
  });
  for (const auto& file : from.files()) header.files[file.path()] = file.contents();
  for (const auto& era : from.past()) {
    if (era.last_tick() <= (header.past.empty() ? 0 : header.past.back().last_tick)) {
      throw Damage("its forks are out of order");
    }
    header.past.push_back({era.last_tick(),
                           era.seed(),
                           get(era.loss()),
                           {era.overrides().begin(), era.overrides().end()},
                           get_players(era)});
  }
  return header;
}

Block encode(const Ending& ending, Tick last_tick) {
  v1::RecordingEnd to;
  to.set_complete(ending.complete);
  to.set_reason(ending.reason);
  put_all(ending.outcome, *to.mutable_outcome());
  return {BlockKind::kEnd, last_tick + 1, to.SerializeAsString()};
}

Ending decode_ending(const Block& block) {
  v1::RecordingEnd from;
  parse(block.payload, from);
  return or_damage([&] { return Ending{from.complete(), from.reason(), get_all(from.outcome())}; });
}

struct FrameEncoder::Scratch {
  FrameArena arena;
  PoseHistory poses;
  LevelHistory levels;
};

FrameEncoder::FrameEncoder() : scratch_(std::make_unique<Scratch>()) {}
FrameEncoder::~FrameEncoder() = default;

void FrameEncoder::add(const Frame& frame) {
  if (block_.ticks == 0) block_ = {BlockKind::kFrames, frame.tick};
  // Serialised messages that are put end to end parse as one, with their lists joined.
  auto& one_frame = scratch_->arena.fresh<v1::FrameBlock>();
  v1::Frame& to = *one_frame.add_frames();
  put_inputs(frame.inputs, to);
  put_results(frame.results, scratch_->poses, to);
  put_answers(frame, scratch_->levels, to);
  if (!one_frame.AppendToString(&block_.payload))
    throw std::length_error("a tick is too large to record");
  ++block_.ticks;
}

Block FrameEncoder::seal() {
  scratch_->poses.clear();
  scratch_->levels.clear();
  return std::exchange(block_, {});
}

struct FrameDecoder::Scratch {
  Block block;
  std::string_view unread;
  std::uint32_t frames_read = 0;
  FrameArena arena;
  PoseHistory poses;
  LevelHistory levels;
};

FrameDecoder::FrameDecoder() : scratch_(std::make_unique<Scratch>()) {}
FrameDecoder::~FrameDecoder() = default;

void FrameDecoder::start(Block block) {
  scratch_->block = std::move(block);
  scratch_->unread = scratch_->block.payload;
  scratch_->frames_read = 0;
  scratch_->poses.clear();
  scratch_->levels.clear();
}

bool FrameDecoder::next(Frame& frame) {
  Scratch& at = *scratch_;
  const bool used_up = at.frames_read == at.block.ticks;
  if (used_up != at.unread.empty()) throw Damage("its head miscounts its frames");
  if (used_up) return false;
  auto& from = at.arena.fresh<v1::Frame>();
  parse(take_frame(at.unread), from);
  frame.tick = at.block.first_tick + at.frames_read++;
  return or_damage([&] {
    frame.inputs = get_inputs(from);
    get_results(from, at.poses, frame.results);
    get_answers(from, at.levels, frame);
    return true;
  });
}

}  // namespace hamlet::record
