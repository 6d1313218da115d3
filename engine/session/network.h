#pragma once

#include <cstdint>
#include <vector>

#include "engine/loader/network_spec.h"
#include "engine/session/frame.h"
#include "hamlet/proto/chat.h"

namespace hamlet {

/// All that a Network remembers from one tick to the next.
struct NetworkState {
  struct InFlight {
    Tick due = 0;
    Speech speech;

    bool operator==(const InFlight&) const = default;
  };

  /// The messages on their way to one receiver.
  struct Channel {
    Tick tick = 0;  ///< Of its last batch. After a gap, the seat has someone new in it.
    bool in_burst = false;
    Tick last_due = 0;                ///< Of the speech that keeps its order.
    std::vector<InFlight> in_flight;  ///< In order of arrival.

    bool operator==(const Channel&) const = default;
  };

  std::vector<Channel> channels;  ///< By seat.

  bool operator==(const NetworkState&) const = default;
};

/// Decides when speech reaches each receiver, if at all. The same seeds and speech give the same
/// batches, so a reader of a recording can run one of its own.
class Network {
 public:
  /// Past this many messages on their way to one receiver, more are lost.
  static constexpr std::size_t kMostInFlight = 4096;

  Network(NetworkSpec spec, const LossRates& rates, NetworkState state = {});

  /// Call it after each step of the world.
  void open_tick(const std::vector<Utterance>& speech);
  /// Turns the speech that the world lets an agent hear into the speech that reaches it now, and
  /// adds the losses and delays to the frame. Call it each tick for each body in the world.
  /// `seed` is the agent's own.
  void deliver(Batch& batch, std::uint64_t seed, Frame& frame);
  /// What it would mean for that receiver to lose a message, of this tick or an earlier one.
  Loss loss_of(const Speech& speech, const Body& receiver) const;

  /// Whether plain loss is all that it does.
  bool is_plain() const { return plain_; }
  const NetworkState& state() const { return state_; }

 private:
  using Channel = NetworkState::Channel;

  struct ParsedSpeech {
    MessageId id;
    Chat chat;
  };

  Channel& advance_channel(const Batch& batch, std::uint64_t seed);
  bool is_cut(const Speech& speech, const Batch& batch) const;
  void dispatch(const Speech& speech, const Batch& batch, std::uint64_t seed, Channel& channel,
                Frame& frame) const;

  NetworkSpec spec_;
  LossRates rates_;
  bool plain_;
  NetworkState state_;
  std::vector<ParsedSpeech> parsed_;  ///< This tick's, in order of id.
};

}  // namespace hamlet
