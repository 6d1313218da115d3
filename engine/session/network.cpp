#include "engine/session/network.h"

#include <algorithm>
#include <utility>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using InFlight = NetworkState::InFlight;

bool silences(const Partition& partition, std::string_view speaker, std::string_view receiver) {
  return is_listed(partition.cut, speaker) &&
         (partition.from.empty() ? !is_listed(partition.cut, receiver)
                                 : is_listed(partition.from, receiver));
}

/// Gilbert's two-state chain, stepped once a tick.
bool next_in_burst(const NetworkSpec& spec, bool in_burst, double draw) {
  if (spec.burst >= 1) return true;
  const double odds = spec.burst / (1 - spec.burst);
  // The gap between bursts is at least a tick, so a great share needs longer bursts than were asked
  // for.
  const double ends = 1 / std::max(spec.burst_ticks, odds);
  return in_burst ? draw >= ends : draw < ends * odds;
}

Tick up_to(Tick most, Random& random) {
  return static_cast<Tick>(random.below(static_cast<std::uint64_t>(most) + 1));
}

}  // namespace

Network::Network(NetworkSpec spec, const LossRates& rates, NetworkState state)
    : spec_(std::move(spec)), rates_(rates), plain_(spec_.is_perfect()), state_(std::move(state)) {}

void Network::open_tick(const std::vector<Utterance>& speech) {
  parsed_.clear();
  for (const Utterance& said : speech) {
    parsed_.push_back({said.speech.id, parse_chat(said.speech.text)});
  }
  std::ranges::sort(parsed_, {}, &ParsedSpeech::id);
}

Loss Network::loss_of(const Speech& speech, const Body& receiver) const {
  const auto loss = [&](const Chat& chat) {
    return Loss{speech.id, receiver.id, message_kind(chat.kind), chat.is_for(receiver.name)};
  };
  const auto parsed = std::ranges::lower_bound(parsed_, speech.id, {}, &ParsedSpeech::id);
  const bool is_fresh = parsed != parsed_.end() && parsed->id == speech.id;
  return is_fresh ? loss(parsed->chat) : loss(parse_chat(speech.text));
}

Network::Channel& Network::advance_channel(const Batch& batch, std::uint64_t seed) {
  const auto seat = static_cast<std::size_t>(batch.self.id);
  if (seat >= state_.channels.size()) state_.channels.resize(seat + 1);
  Channel& channel = state_.channels[seat];
  const double draw =
      unit_fraction(mix(mix(seed, "burst"), static_cast<std::uint64_t>(batch.tick)));
  if (channel.tick == 0 || channel.tick != batch.tick - 1) {
    channel = {.in_burst = draw < spec_.burst};
  } else {
    channel.in_burst = next_in_burst(spec_, channel.in_burst, draw);
  }
  channel.tick = batch.tick;
  return channel;
}

bool Network::is_cut(const Speech& speech, const Batch& batch) const {
  return std::ranges::any_of(spec_.partitions, [&](const Partition& partition) {
    const bool in_force =
        batch.tick >= partition.first && (partition.last == 0 || batch.tick <= partition.last);
    return in_force && (silences(partition, speech.from, batch.self.name) ||
                        (!partition.one_way && silences(partition, batch.self.name, speech.from)));
  });
}

void Network::dispatch(const Speech& speech, const Batch& batch, std::uint64_t seed,
                       Channel& channel, Frame& frame) const {
  // All draws are made, so that changing one setting leaves the draws for the others as they were.
  Random random(mix(mix(seed, "network"), static_cast<std::uint64_t>(speech.id)));
  const Tick jitter = up_to(spec_.jitter, random);
  const bool reordered = random.chance(spec_.reorder);
  const Tick held = 1 + up_to(spec_.straggle - 1, random);
  const bool duplicated = random.chance(spec_.duplicate);
  const Tick copy_delay = 1 + up_to(spec_.straggle - 1, random);

  channel.last_due = std::max(channel.last_due, batch.tick + spec_.delay + jitter);
  const Tick due = channel.last_due + (reordered ? held : 0);
  const auto post = [&](Tick when) {
    channel.in_flight.insert(std::ranges::upper_bound(channel.in_flight, when, {}, &InFlight::due),
                             {when, speech});
    if (duplicated || when != batch.tick) {
      frame.delays.push_back({speech.id, batch.self.id, when - batch.tick});
    }
  };
  post(due);
  if (duplicated) post(due + copy_delay);
}

void Network::deliver(Batch& batch, std::uint64_t seed, Frame& frame) {
  if (plain_ && rates_ == LossRates{}) return;
  Channel* const channel = plain_ ? nullptr : &advance_channel(batch, seed);
  const auto is_taken = [&](const Speech& speech) {
    const Loss loss = loss_of(speech, batch.self);
    const auto fate = spec_.messages.find(speech.id);
    const bool is_dropped =
        fate != spec_.messages.end()
            ? fate->second.is_lost_by_all || is_listed(fate->second.lost_by, batch.self.name)
            : is_lost(rates_, seed, speech.id, loss.kind) ||
                  (channel != nullptr && (channel->in_burst || is_cut(speech, batch)));
    if (is_dropped || (channel != nullptr && channel->in_flight.size() >= kMostInFlight)) {
      frame.losses.push_back(loss);
      return true;
    }
    if (channel != nullptr) dispatch(speech, batch, seed, *channel, frame);
    return channel != nullptr;
  };
  std::erase_if(batch.speech, is_taken);
  if (channel == nullptr) return;
  auto message = channel->in_flight.begin();
  for (; message != channel->in_flight.end() && message->due <= batch.tick; ++message) {
    batch.speech.push_back(std::move(message->speech));
  }
  channel->in_flight.erase(channel->in_flight.begin(), message);
}

}  // namespace hamlet
