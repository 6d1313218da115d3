#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "agents/cast/model/answers.h"
#include "hamlet/agents/cast/character.h"
#include "hamlet/agents/cast/language_model.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

constexpr std::size_t kMostNews = 12;
constexpr std::size_t kMostDescribed = 8;
constexpr std::size_t kMostRecalledPeople = 32;

/// What an agent has chosen to call something. Only a short name goes unquoted.
std::string name_or_quote(const std::string& word) {
  return check_name(word) ? quote_speech(word) : word;
}

News news_of_speech(const Heard& heard) {
  const Chat& chat = heard.chat;
  std::string whom = heard.for_me && chat.to ? "you" : "everyone";
  if (!heard.for_me)
    whom = chat.to && !chat.to->empty() ? name_or_quote(chat.to->front()) : "nobody";
  const std::string subject = name_or_quote(chat.subject);
  std::string text = "says to " + whom + ": " + quote_speech(cast::without_smilies(chat.body));
  if (chat.kind == ChatKind::kAction) text = "does " + subject + " to " + whom + '.';
  if (chat.kind == ChatKind::kProposal) text = "proposes " + subject + " to " + whom + '.';
  if (chat.kind == ChatKind::kAccepted) text = "says yes to " + whom + " about " + subject + '.';
  if (chat.kind == ChatKind::kRejected) text = "says no to " + whom + " about " + subject + '.';
  return {heard.from + ' ' + text, heard.from, heard.for_me, chat.kind != ChatKind::kTalk};
}

std::string lasting_feeling_text(double feeling, const std::string& name) {
  if (feeling > 2) return "You love " + name + '.';
  if (feeling > 1) return "You are fond of " + name + '.';
  if (feeling > 0.3) return "You rather like " + name + '.';
  if (feeling < -1) return "You hate " + name + '.';
  return feeling < -0.3 ? "You dislike " + name + '.' : "";
}

std::string emotion_text(affect::Emotion emotion, double intensity) {
  std::string name(affect::name_of(emotion));
  std::ranges::replace(name, '_', ' ');
  if (intensity > 0.6) return "strong " + name;
  return intensity < 0.25 ? "slight " + name : name;
}

/// The two strongest.
std::string emotions_text(const affect::ByEmotion<double>& felt) {
  auto order = affect::kEmotions;
  std::ranges::stable_sort(order, std::greater(), [&](affect::Emotion each) { return felt[each]; });
  std::vector<std::string> words;
  for (const affect::Emotion emotion : {order[0], order[1]}) {
    if (felt[emotion] > 0.05) words.push_back(emotion_text(emotion, felt[emotion]));
  }
  return join(words, " and ");
}

}  // namespace

std::vector<News> news_of(const Turn& turn) {
  std::vector<News> news;
  const std::string& me = turn.self().name;
  for (const Event& event : turn.events()) {
    const bool for_me = event.target == me;
    const bool by_me = event.actor == me;
    if (event.kind == event_kind::kGive && event.item) {
      news.push_back({fmt::format("{} {} a {}.", by_me ? "You give" : event.actor + " gives",
                                  for_me ? "you" : event.target, name_or_quote(event.item->kind)),
                      event.actor, for_me, true});
    } else if (event.kind == event_kind::kAct && !by_me) {
      news.push_back({fmt::format("{} does {}{}.", event.actor, name_or_quote(event.detail),
                                  for_me ? " to you" : ""),
                      event.actor, for_me, true});
    }
  }
  for (const Heard& heard : turn.heard()) news.push_back(news_of_speech(heard));
  for (const auto& [to, subject, answer] : turn.proposals().settled()) {
    if (answer != Answer::kIgnored) continue;
    news.push_back({fmt::format("{} does not answer you about {}.", to, subject), to, true, true});
  }
  std::ranges::stable_partition(news, &News::for_me);
  if (news.size() > kMostNews) news.resize(kMostNews);
  return news;
}

std::string describe_turn(Character& character, const Turn& turn) {
  std::vector<std::string> lines;
  if (!turn.place().empty()) lines.push_back("Your place: " + turn.place() + '.');

  std::vector<const Body*> near;
  for (const Body& body : turn.agents()) near.push_back(&body);
  std::ranges::stable_sort(near, {}, [&](const Body* body) {
    return distance_squared(turn.self().location, body->location);
  });
  std::vector<std::string> people;
  for (const Body* body : near) {
    if (people.size() < kMostDescribed) people.push_back(body->name);
  }
  lines.push_back("You see " + (people.empty() ? "nobody" : join(people, ", ")) + '.');

  std::vector<std::string> things;
  for (const Item& item : turn.carried()) {
    if (things.size() < kMostDescribed) things.push_back(item.kind);
  }
  if (!things.empty()) lines.push_back("You carry: " + join(things, ", ") + '.');

  const auto [strength, octant] = affect::words_for(character.affect().mood());
  lines.push_back("Your mood is " + std::string(strength == "slightly" ? "slightly " : "") +
                  lower(octant) + '.');

  // Those who are away count only if they matter.
  const std::vector<Sighting>& known = turn.memory().everyone();
  for (std::size_t i = 0; i < std::min(known.size(), kMostRecalledPeople); ++i) {
    const std::string& name = known[i].body.name;
    if (!is_listed(people, name) && std::abs(character.feeling(name)) > 1) people.push_back(name);
  }
  for (const std::string& name : people) {
    const std::string lasting = lasting_feeling_text(character.feeling(name), name);
    if (!lasting.empty()) lines.push_back(lasting);
    const std::string now = emotions_text(character.affect().intensities_towards(name));
    if (!now.empty()) lines.push_back(fmt::format("{} makes you feel {}.", name, now));
  }
  return join(lines, " ");
}

}  // namespace hamlet
