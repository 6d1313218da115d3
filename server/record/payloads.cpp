#include "hamlet/server/record/payloads.h"

#include <array>
#include <utility>

#include "hamlet/proto/limits.h"
#include "hamlet/proto/protobuf.h"
#include "hamlet/proto/protocol_error.h"
#include "hamlet/v1/recording.pb.h"
#include "hamlet/worlds/loader/world_spec.h"

namespace hamlet::record {
namespace {

using protobuf::get;
using protobuf::get_all;
using protobuf::put;
using protobuf::put_all;
using Numbers = google::protobuf::RepeatedField<std::int32_t>;

constexpr int kNumbersInAPose = 5;

template <class Message>
void parse(const Block& block, Message& message) {
  if (!message.ParseFromString(block.payload)) throw Damage("its contents cannot be parsed");
}

/// Readers index by seat, so a number that no session gives must not reach them.
AgentId checked_seat(std::int64_t agent) {
  if (agent < 1 || agent > WorldSpec::kMostSeats) throw Damage("it names a seat that cannot be");
  return static_cast<AgentId>(agent);
}

std::vector<AgentId> checked_seats(const Numbers& agents) {
  for (const AgentId agent : agents) checked_seat(agent);
  return {agents.begin(), agents.end()};
}

/// Each body's previous pose in a block, from which the next is a small difference.
class PoseHistory {
 public:
  void clear() { poses_.clear(); }

  void put(const std::vector<Pose>& poses, Numbers& numbers) {
    AgentId agent_before = 0;
    for (const Pose& pose : poses) {
      const Pose before = std::exchange(of(pose.agent), pose);
      const Vec3 step = pose.location - before.location;
      const std::array packed{pose.agent - std::exchange(agent_before, pose.agent), step.x, step.y,
                              step.z, pose.yaw - before.yaw};
      numbers.Add(packed.begin(), packed.end());
    }
  }

  void get(const Numbers& numbers, std::vector<Pose>& poses) {
    if (numbers.size() % kNumbersInAPose != 0) throw Damage("it holds part of a pose");
    poses.clear();
    AgentId agent = 0;
    for (int at = 0; at < numbers.size(); at += kNumbersInAPose) {
      agent = checked_seat(std::int64_t{agent} + numbers[at]);
      Pose& pose = of(agent);
      pose.agent = agent;
      add(pose.location.x, numbers[at + 1]);
      add(pose.location.y, numbers[at + 2]);
      add(pose.location.z, numbers[at + 3]);
      add(pose.yaw, numbers[at + 4]);
      poses.push_back(pose);
    }
  }

 private:
  static void add(std::int32_t& value, std::int64_t difference) {
    if (std::abs(value + difference) > limits::kCoordinate) throw Damage("a pose is off any map");
    value = static_cast<std::int32_t>(value + difference);
  }

  Pose& of(AgentId agent) {
    const auto seat = static_cast<std::size_t>(agent);
    if (seat >= poses_.size()) poses_.resize(seat + 1);
    return poses_[seat];
  }

  std::vector<Pose> poses_;
};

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
}

void get_results(const v1::Frame& from, PoseHistory& history, Results& results) {
  results.speech.clear();
  for (const auto& entry : from.speech()) {
    results.speech.push_back({get(entry.speech()), checked_seats(entry.heard_by())});
  }
  results.events = get_all(from.events());
  history.get(from.poses(), results.poses);
  results.hash = from.hash();
}

void put_answers(const Frame& frame, v1::Frame& to) {
  for (const Loss& loss : frame.losses) {
    auto& entry = *to.add_losses();
    entry.set_message(loss.message);
    entry.set_receiver(loss.receiver);
    entry.set_kind(static_cast<v1::Frame::Loss::Kind>(loss.kind));
    entry.set_addressed(loss.addressed);
  }
  for (const MindReport& mind : frame.reports) {
    auto& entry = *to.add_reports();
    entry.set_agent(mind.agent);
    put(mind.report, *entry.mutable_report());
  }
  to.mutable_misses()->Add(frame.misses.begin(), frame.misses.end());
}

void get_answers(const v1::Frame& from, Frame& frame) {
  frame.losses.clear();
  for (const auto& entry : from.losses()) {
    if (!v1::Frame::Loss::Kind_IsValid(entry.kind())) throw Damage("a loss has no known kind");
    frame.losses.push_back({entry.message(), checked_seat(entry.receiver()),
                            static_cast<MessageKind>(entry.kind()), entry.addressed()});
  }
  frame.reports.clear();
  for (const auto& entry : from.reports()) {
    frame.reports.push_back({checked_seat(entry.agent()), get(entry.report())});
  }
  frame.misses = checked_seats(from.misses());
}

template <class Decode>
auto or_damage(Decode decode) {
  try {
    return decode();
  } catch (const ProtocolError& error) {
    throw Damage(error.what());
  }
}

}  // namespace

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
  return {BlockKind::kHeader, 0, to.SerializeAsString()};
}

RecordingHeader decode_header(const Block& block) {
  v1::RecordingHeader from;
  parse(block, from);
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
                           .items = get_all(from.items())};
  });
  for (const auto& file : from.files()) header.files[file.path()] = file.contents();
  return header;
}

Block encode(const Ending& ending) {
  v1::RecordingEnd to;
  to.set_complete(ending.complete);
  to.set_reason(ending.reason);
  put_all(ending.outcome, *to.mutable_outcome());
  return {BlockKind::kEnd, 0, to.SerializeAsString()};
}

Ending decode_ending(const Block& block) {
  v1::RecordingEnd from;
  parse(block, from);
  return or_damage([&] { return Ending{from.complete(), from.reason(), get_all(from.outcome())}; });
}

struct FrameEncoder::Scratch {
  v1::FrameBlock one_frame;
  PoseHistory history;
};

FrameEncoder::FrameEncoder() : scratch_(std::make_unique<Scratch>()) {}
FrameEncoder::~FrameEncoder() = default;

void FrameEncoder::add(const Frame& frame) {
  if (block_.payload.empty()) block_ = {BlockKind::kFrames, frame.tick};
  // Serialised messages that are put end to end parse as one, with their lists joined.
  scratch_->one_frame.Clear();
  v1::Frame& to = *scratch_->one_frame.add_frames();
  put_inputs(frame.inputs, to);
  put_results(frame.results, scratch_->history, to);
  put_answers(frame, to);
  scratch_->one_frame.AppendToString(&block_.payload);
}

Block FrameEncoder::seal() {
  scratch_->history.clear();
  return std::exchange(block_, {});
}

struct FrameDecoder::Scratch {
  v1::FrameBlock block;
  Tick first_tick = 0;
  int next = 0;
  PoseHistory history;
};

FrameDecoder::FrameDecoder() : scratch_(std::make_unique<Scratch>()) {}
FrameDecoder::~FrameDecoder() = default;

void FrameDecoder::start(const Block& block) {
  parse(block, scratch_->block);
  scratch_->first_tick = block.first_tick;
  scratch_->next = 0;
  scratch_->history.clear();
}

bool FrameDecoder::next(Frame& frame) {
  Scratch& at = *scratch_;
  if (at.next >= at.block.frames_size()) return false;
  frame.tick = at.first_tick + at.next;
  const v1::Frame& from = at.block.frames(at.next++);
  return or_damage([&] {
    frame.inputs = get_inputs(from);
    get_results(from, at.history, frame.results);
    get_answers(from, frame);
    return true;
  });
}

}  // namespace hamlet::record
