#include "hamlet/client/driver.h"

#include <algorithm>

namespace hamlet {

BotDriver::BotDriver(Bot& bot, Welcome welcome, const DriverOptions& options)
    : bot_(bot),
      turn_(std::move(welcome)),
      loss_(options.loss.value_or(turn_.world().loss)),
      level_period_(options.level_period) {}

void BotDriver::change_terms(Welcome welcome, const DriverOptions& options) {
  if (welcome.seed != turn_.welcome_.seed) turn_.random_ = Random(welcome.seed);
  loss_ = options.loss.value_or(welcome.loss);
  level_period_ = options.level_period;
  turn_.welcome_ = std::move(welcome);
}

void BotDriver::hear(Batch& batch) {
  std::vector<MessageId>& lost = turn_.reply_.lost;
  lost.clear();
  turn_.heard_.clear();
  for (const Speech& speech : batch.speech) {
    Chat chat = parse_chat(speech.text);
    if (is_lost(loss_, turn_.world().seed, speech.id, message_kind(chat.kind))) {
      lost.push_back(speech.id);
      continue;
    }
    const bool for_me = chat.is_for(batch.self.name);
    turn_.heard_.push_back({speech.from, speech.text, std::move(chat), for_me, speech.id});
  }
  std::erase_if(batch.speech, [&](const Speech& speech) {
    return std::ranges::find(lost, speech.id) != lost.end();
  });
}

void BotDriver::follow_map(Batch& batch) {
  std::shared_ptr<const Grid>& map = turn_.welcome_.map;
  if (map_.grid) map = map_.grid;
  if (!map) return;
  // After a resume or a fork the server tells all changes again, which the bot must not take for
  // new ones.
  std::erase_if(batch.events, [&](const Event& event) {
    const auto news = cell_news_in(event, *map);
    if (!news) return false;
    const std::size_t index = map->index_of(news->cell);
    if (map->cells[index] == news->kind) return true;
    if (!map_.grid) {
      map_.first = map;
      map = map_.grid = std::make_shared<Grid>(*map);
    }
    map_.grid->cells[index] = news->kind;
    return false;
  });
}

Reply& BotDriver::answer(Batch& batch) {
  Reply& reply = turn_.reply_;
  reply.done = batch.tick;
  turn_.clear_commands();
  hear(batch);
  follow_map(batch);
  turn_.batch_ = &batch;
  turn_.memory_.observe(batch);
  turn_.proposals_.update(batch.tick, turn_.heard_);
  turn_.reporter_.levels_due_ = batch.last || batch.tick >= levels_due_at_;
  if (turn_.reporter_.levels_due_) levels_due_at_ = batch.tick + level_period_;

  bot_.think(turn_);

  turn_.reporter_.flush(reply.report);
  return reply;
}

}  // namespace hamlet
