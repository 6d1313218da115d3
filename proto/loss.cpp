#include "hamlet/proto/loss.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

double parse_rate(std::string_view text) {
  const auto rate = parse_number(text);
  if (!rate || *rate < 0 || *rate > 1) {
    throw InputError(fmt::format("a loss rate is a number from 0 to 1, not {}", quote(text)));
  }
  return *rate;
}

}  // namespace

std::string_view name_of(MessageKind kind) {
  constexpr std::array<std::string_view, 3> kNames{"action", "proposal", "conversation"};
  return kNames[static_cast<std::size_t>(kind)];
}

MessageKind message_kind(ChatKind kind) {
  if (kind == ChatKind::kTalk) return MessageKind::kConversation;
  return kind == ChatKind::kAction ? MessageKind::kAction : MessageKind::kProposal;
}

LossRates parse_loss(std::string_view spec) {
  LossRates rates;
  if (spec.find('=') == std::string_view::npos) {
    rates.by_kind.fill(parse_rate(spec));
    return rates;
  }
  for (const std::string_view entry : split(spec, ',')) {
    const auto sides = split(entry, '=');
    const auto* const kind = std::ranges::find_if(kMessageKinds, [&](MessageKind candidate) {
      return equals_any_case(name_of(candidate), trim(sides[0]));
    });
    if (sides.size() != 2 || kind == kMessageKinds.end()) {
      throw InputError(fmt::format(
          "expected action=RATE, proposal=RATE or conversation=RATE, not {}", quote(entry)));
    }
    rates[*kind] = parse_rate(sides[1]);
  }
  return rates;
}

std::string to_string(const LossRates& rates) {
  std::vector<std::string> entries;
  entries.reserve(kMessageKinds.size());
  for (const MessageKind kind : kMessageKinds) {
    entries.push_back(fmt::format("{}={}", name_of(kind), rates[kind]));
  }
  return join(entries, ",");
}

bool is_lost(const LossRates& rates, std::uint64_t receiver_seed, MessageId message,
             MessageKind kind) {
  return unit_fraction(mix(receiver_seed, static_cast<std::uint64_t>(message))) < rates[kind];
}

}  // namespace hamlet
