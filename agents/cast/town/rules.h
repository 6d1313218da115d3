#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "agents/cast/town/events.h"
#include "agents/cast/town/language.h"
#include "engine/loader/place_index.h"
#include "hamlet/agents/affect/feelings.h"
#include "hamlet/agents/affect/simplex.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/space.h"
#include "hamlet/proto/text.h"

// A world's settings as the minds use them: times in ticks, distances in units, names resolved.
// docs/reference/cast.md explains each key.
namespace hamlet {
class Bot;
}

namespace hamlet::cast {

inline constexpr double kAnyFeeling = 100;

/// A time that is drawn afresh at each use.
struct Span {
  Tick least = 1;
  Tick most = 1;

  Tick draw(Random& random) const {
    return least + static_cast<Tick>(random.below(static_cast<std::uint64_t>(most - least + 1)));
  }
};

struct Places {
  std::vector<Place> named;
  bool home = false;  ///< The home of either of the two who meet.

  bool empty() const { return named.empty() && !home; }
};

enum class Recipient { kAnyone, kPerson, kAttractive, kAnimal, kKin };
enum class Tone { kNeutral, kKind, kHostile };

/// Something that a character may know, tell and overhear.
struct PlotFact {
  std::string name;
  std::string about;  ///< One of the cast, or empty.
  std::vector<std::string> says;
  std::vector<std::string> admits;  ///< The words of the one whom it is about.
  double above = 0;                 ///< The teller's feeling for the hearer.
  double about_below = 0;           ///< The teller's feeling for the one whom it is about.
  double chance = 1;
  Places found_at;
  std::string found_on;  ///< A kind of item.
  EventId learnt = 0;
  EventId betrayed = 0;

  const std::vector<std::string>& words_of(const std::string& teller) const {
    return teller == about ? admits : says;
  }
};

/// What an action or a proposal needs of the one who makes it, and what comes of it.
struct Terms {
  std::vector<std::size_t> knows, unless_knows, reveals;  ///< Indices of Rules::facts.
  std::string has, gives;                                 ///< Kinds of item.
  std::vector<std::string> whom;                          ///< Empty for anyone.
  std::vector<std::string> says;
  bool once = false;
};

struct ActionRule {
  std::string name;
  std::size_t index = 0;
  Recipient to = Recipient::kAnyone;
  Tone tone = Tone::kNeutral;
  double above = 0;
  double below = 0;
  Places at;
  Tick every = 0;
  double chance = 1;
  bool touch = false;
  bool farewell = false;
  bool mutual = false;
  bool needs_consent = false;  ///< Some proposal leads to it.
  EventId done = 0;
  EventId undergone = 0;
  EventId witnessed = 0;
  Terms terms;
};

struct ProposalRule {
  std::string name;
  std::size_t index = 0;
  double above = 0;
  double accept_above = 0;
  Places at;
  Places not_at;
  Tick again = 0;
  Tick retry = 0;
  double chance = 1;
  Places go_to;  ///< One place at most; here home is that of the one who is asked.
  Tick stay = 0;
  const ActionRule* action = nullptr;
  bool dismisses_others = false;
  bool ends_visit = false;
  EventId outing_over = 0;
  Terms terms;
};

/// What a line in ordinary words may come to.
struct Meaning {
  std::string name;
  std::optional<std::size_t> negated;  ///< An index of Rules::meanings.
  const ActionRule* action = nullptr;
  const ProposalRule* proposal = nullptr;
  std::optional<bool> agrees;  ///< If it answers a proposal.
  std::optional<std::size_t> fact;
  EventId heard = 0;
  std::vector<std::string> replies, cold_replies, replies_about_others;
};

enum class Towards { kCause, kTarget, kBeloved, kRival, kNobody };

/// One line of the appraisal table.
struct Reaction {
  Facts when = 0;
  Facts unless = 0;
  Towards towards = Towards::kCause;
  affect::Eec eec;
  double per_feeling = 0;
  double trace = 0;
  bool provokes = false;
};

/// One line of the table of consequences, which SIMPLEX reads in place of the appraisal table.
struct Impact {
  Facts when = 0;
  Facts unless = 0;
  Towards towards = Towards::kCause;
  affect::Happening happening;  ///< With the character's own consequences.
  std::vector<affect::Consequence> theirs;
  std::vector<affect::Consequence> targets;
};

struct EventRule {
  std::string name;
  std::vector<Reaction> reactions;
  std::vector<Impact> impacts;
};

struct Forgiveness {
  bool slow = true;  ///< False is the paper's rule: nothing lasts but the remembered maxima.
  double deepest_trace = 0;
  double hurt_below = 0;
  double recovery = 0;  ///< A tick.
  double fading = 0;    ///< Of a grudge, a tick, for each unit of lasting fondness.
  // Under SIMPLEX, where no table gives an event's trace.
  double trace_of_anger = 0;
  double trace_of_gratitude = 0;
};

struct Manners {
  std::int32_t earshot = 0;
  Span talk_every, act_every, propose_every, muse_every;
  Span answer_within, patience, out_of_sight, absence;
  Span longest_stay, longest_interruption, longest_chase;
  Span apart, sulk, linger, at_home, search;
  Span typing, wearies_for;
  double wearies_after = 0;
  double companion_above = 0;
  double friend_above = 0;
  double jealous_above = 0;
  double gift_above = 0;
  double fickleness = 0;
  double attention = 0;
  double hesitation = 0;
  double moodiness = 0;
};

struct Phrases {
  std::vector<std::string> greeting, warm, plain, cold, to_animal;
  std::vector<std::string> puzzled, weary, agree, refuse, hush;
};

struct PhraseList {
  std::string_view key;
  std::vector<std::string> Phrases::* lines;
  std::string_view usual;
};

inline constexpr std::array kPhraseLists{
    PhraseList{"greeting", &Phrases::greeting, "Hello!"},
    PhraseList{"warm", &Phrases::warm, "It is good to see you."},
    PhraseList{"plain", &Phrases::plain, "Fine weather."},
    PhraseList{"cold", &Phrases::cold, "Go away."},
    PhraseList{"to_animal", &Phrases::to_animal, "Hello, you."},
    PhraseList{"puzzled", &Phrases::puzzled, "I don't understand."},
    PhraseList{"weary", &Phrases::weary, "That is enough of that."},
    PhraseList{"agree", &Phrases::agree, "Gladly."},
    PhraseList{"refuse", &Phrases::refuse, "I think not."},
    PhraseList{"hush", &Phrases::hush, "Shh. Not now."}};

struct Appointment {
  std::string with;  ///< Empty if it is only to be there.
  const Place* place = nullptr;
  Span sets_out;
  std::optional<Span> breaks_off;
  Span waits;

  std::string purpose() const { return with.empty() ? "time to go" : "time to meet " + with; }
};

struct Relation {
  std::string name;
  double feeling = 0;
  bool kin = false;
};

/// The script of a creature.
struct Instincts {
  double curiosity = 0;
  double temper = 0;
};

struct Role {
  std::string name;
  std::size_t mind = 0;
  affect::Personality personality;
  std::vector<affect::Goal> goals;
  Manners manners;
  Phrases phrases;
  std::vector<Relation> relations;
  std::vector<const ActionRule*> actions;      ///< In the table's order.
  std::vector<const ProposalRule*> proposals;  ///< In the table's order.
  std::vector<Place> haunts;
  std::vector<std::string> attracted_to;
  std::optional<Place> home;
  bool goes_home = false;
  std::vector<std::string> collects;
  std::vector<std::size_t> knows;  ///< Indices of Rules::facts.
  Instincts instincts;
  std::function<std::unique_ptr<Bot>()> scripted;  ///< If its mind is an AgentSpeak program.
};

using ModelMaker = std::function<std::unique_ptr<affect::AffectModel>(const Role&)>;

/// Its parts point at each other, so it stays where it was made.
struct Rules {
  Rules() = default;
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  ModelMaker make_model;
  std::vector<affect::Goal> goals;
  affect::FeelingSettings feelings;
  Forgiveness forgiveness;
  std::int32_t reach = 0;
  std::vector<Place> places;
  Manners manners;
  Phrases phrases;
  std::vector<ActionRule> actions;
  std::vector<ProposalRule> proposals;
  std::vector<PlotFact> facts;
  std::unordered_map<std::wstring, std::size_t> fact_by_words;  ///< As plain_words() gives them.
  Language language;
  std::vector<Meaning> meanings;
  /// All that the world's files put in the cast's mouths, which the cast do not interpret.
  std::unordered_set<std::string> own_lines;
  std::vector<EventRule> events;  ///< By EventId.
  std::vector<Role> characters;
  Role stranger;  ///< For a character who is none of the cast.
  // So that a mind need not go through the whole cast.
  std::unordered_map<std::string, std::size_t> character_by_name;  ///< In lower case.
  std::vector<Place> homes;
  PlaceIndex home_index;

  /// Call it once all characters are there.
  void index_characters();
  /// In any letter case, or null.
  const Role* find_character(std::string_view name) const;
};

}  // namespace hamlet::cast
