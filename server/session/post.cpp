#include "hamlet/server/session/post.h"

#include <algorithm>

namespace hamlet {

void Mailbox::expect(const Loss& delivery) {
  if (deliveries_.size() == kMostUnanswered) {
    deliveries_.erase(deliveries_.begin(), deliveries_.begin() + kMostUnanswered / 2);
  }
  deliveries_.push_back(delivery);
}

bool Mailbox::report_lost(MessageId message, std::vector<Loss>& losses) {
  const auto found = std::ranges::lower_bound(deliveries_, message, {}, &Loss::message);
  if (found == deliveries_.end() || found->message != message || found->receiver == 0) return false;
  losses.push_back(*found);
  found->receiver = 0;
  return true;
}

void Post::sort(const std::vector<Utterance>& speech) {
  letters_.clear();
  for (const Utterance& said : speech) {
    letters_.push_back({said.speech.id, parse_chat(said.speech.text)});
  }
  std::ranges::sort(letters_, {}, &Letter::id);
}

Loss Post::delivery(const Speech& speech, const Body& receiver) const {
  const Chat& chat = std::ranges::lower_bound(letters_, speech.id, {}, &Letter::id)->chat;
  return {speech.id, receiver.id, message_kind(chat.kind), chat.is_for(receiver.name)};
}

void Post::hand_over(const Batch& batch, Mailbox& mailbox) const {
  for (const Speech& speech : batch.speech) mailbox.expect(delivery(speech, batch.self));
}

void Post::drop(Batch& batch, std::uint64_t seed, std::vector<Loss>& losses) const {
  if (rates_ == LossRates{}) return;
  std::erase_if(batch.speech, [&](const Speech& speech) {
    const Loss loss = delivery(speech, batch.self);
    if (!is_lost(rates_, seed, speech.id, loss.kind)) return false;
    losses.push_back(loss);
    return true;
  });
}

}  // namespace hamlet
