#include "engine/session/network.h"

#include <algorithm>
#include <utility>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using Parcel = NetworkState::Parcel;

bool silences(const Partition& partition, std::string_view speaker, std::string_view receiver) {
  return is_listed(partition.cut, speaker) &&
         (partition.from.empty() ? !is_listed(partition.cut, receiver)
                                 : is_listed(partition.from, receiver));
}

/// Gilbert's two-state chain, stepped once a tick.
bool next_in_burst(const NetworkSpec& spec, bool in_burst, double luck) {
  if (spec.burst >= 1) return true;
  const double odds = spec.burst / (1 - spec.burst);
  // A calm lasts a tick at least, so a great share needs longer bursts than were asked for.
  const double ends = 1 / std::max(spec.burst_ticks, odds);
  return in_burst ? luck >= ends : luck < ends * odds;
}

Tick up_to(Tick most, Random& random) {
  return static_cast<Tick>(random.below(static_cast<std::uint64_t>(most) + 1));
}

}  // namespace

Network::Network(NetworkSpec spec, const LossRates& rates, NetworkState state)
    : spec_(std::move(spec)), rates_(rates), plain_(spec_.is_perfect()), state_(std::move(state)) {}

void Network::open_tick(const std::vector<Utterance>& speech) {
  letters_.clear();
  for (const Utterance& said : speech) {
    letters_.push_back({said.speech.id, parse_chat(said.speech.text)});
  }
  std::ranges::sort(letters_, {}, &Letter::id);
}

Loss Network::loss_of(const Speech& speech, const Body& receiver) const {
  const auto loss = [&](const Chat& chat) {
    return Loss{speech.id, receiver.id, message_kind(chat.kind), chat.is_for(receiver.name)};
  };
  const auto letter = std::ranges::lower_bound(letters_, speech.id, {}, &Letter::id);
  const bool is_fresh = letter != letters_.end() && letter->id == speech.id;
  return is_fresh ? loss(letter->chat) : loss(parse_chat(speech.text));
}

Network::Line& Network::advance_line(const Batch& batch, std::uint64_t seed) {
  const auto seat = static_cast<std::size_t>(batch.self.id);
  if (seat >= state_.lines.size()) state_.lines.resize(seat + 1);
  Line& line = state_.lines[seat];
  const double luck =
      unit_fraction(mix(mix(seed, "burst"), static_cast<std::uint64_t>(batch.tick)));
  if (line.tick == 0 || line.tick != batch.tick - 1) {
    line = {.in_burst = luck < spec_.burst};
  } else {
    line.in_burst = next_in_burst(spec_, line.in_burst, luck);
  }
  line.tick = batch.tick;
  return line;
}

bool Network::is_cut(const Speech& speech, const Batch& batch) const {
  return std::ranges::any_of(spec_.partitions, [&](const Partition& partition) {
    const bool in_force =
        batch.tick >= partition.first && (partition.last == 0 || batch.tick <= partition.last);
    return in_force && (silences(partition, speech.from, batch.self.name) ||
                        (!partition.one_way && silences(partition, batch.self.name, speech.from)));
  });
}

void Network::dispatch(const Speech& speech, const Batch& batch, std::uint64_t seed, Line& line,
                       Frame& frame) const {
  // All draws are made, so that changing one setting leaves the luck of the others as it was.
  Random random(mix(mix(seed, "network"), static_cast<std::uint64_t>(speech.id)));
  const Tick jitter = up_to(spec_.jitter, random);
  const bool reordered = random.chance(spec_.reorder);
  const Tick held = 1 + up_to(spec_.straggle - 1, random);
  const bool duplicated = random.chance(spec_.duplicate);
  const Tick echo = 1 + up_to(spec_.straggle - 1, random);

  line.last_due = std::max(line.last_due, batch.tick + spec_.delay + jitter);
  const Tick due = line.last_due + (reordered ? held : 0);
  const auto post = [&](Tick when) {
    line.parcels.insert(std::ranges::upper_bound(line.parcels, when, {}, &Parcel::due),
                        {when, speech});
    if (duplicated || when != batch.tick) {
      frame.delays.push_back({speech.id, batch.self.id, when - batch.tick});
    }
  };
  post(due);
  if (duplicated) post(due + echo);
}

void Network::deliver(Batch& batch, std::uint64_t seed, Frame& frame) {
  if (plain_ && rates_ == LossRates{}) return;
  Line* const line = plain_ ? nullptr : &advance_line(batch, seed);
  const auto is_taken = [&](const Speech& speech) {
    const Loss loss = loss_of(speech, batch.self);
    const auto fate = spec_.messages.find(speech.id);
    const bool is_dropped =
        fate != spec_.messages.end()
            ? fate->second.is_lost_by_all || is_listed(fate->second.lost_by, batch.self.name)
            : is_lost(rates_, seed, speech.id, loss.kind) ||
                  (line != nullptr && (line->in_burst || is_cut(speech, batch)));
    if (is_dropped || (line != nullptr && line->parcels.size() >= kMostParcels)) {
      frame.losses.push_back(loss);
      return true;
    }
    if (line != nullptr) dispatch(speech, batch, seed, *line, frame);
    return line != nullptr;
  };
  std::erase_if(batch.speech, is_taken);
  if (line == nullptr) return;
  auto parcel = line->parcels.begin();
  for (; parcel != line->parcels.end() && parcel->due <= batch.tick; ++parcel) {
    batch.speech.push_back(std::move(parcel->speech));
  }
  line->parcels.erase(line->parcels.begin(), parcel);
}

}  // namespace hamlet
