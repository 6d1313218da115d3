#pragma once

// The parts of a mind that asks a language model; see docs/reference/language-models.md.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/client/turn.h"

namespace hamlet {

class Character;

namespace cast {
class RecordedCalls;
}

struct ModelOptions {
  std::string url;  ///< Of an OpenAI-compatible API, such as `http://127.0.0.1:8080/v1`.
  std::string model;
  std::string key;
  std::int64_t most_calls = 1000;
  std::int64_t most_tokens = 1'000'000;
  std::int64_t answer_tokens = 200;  ///< The most for one answer.
  double timeout = 30;               ///< Seconds, for one call.
  Tick latency = 6;                  ///< From a question to its answer, at least.
  /// Whether a tick waits for an answer that is due. It never does if the server has a deadline.
  bool waits = true;
  bool checked = false;  ///< Whether check() has nothing left to do.
  /// A recording's answers, which are used in place of calls.
  std::shared_ptr<const cast::RecordedCalls> recorded;
  /// Asked while a tick waits. True gives the question up.
  std::function<bool()> interrupted;

  /// From HAMLET_MODEL_URL and the rest. Throws InputError.
  static ModelOptions from_environment();
  /// Makes one tiny call. Throws InputError if the address, the key or the model's name is wrong.
  void check();
  /// The most seconds that one question can take, with its retries.
  double longest_question() const { return 5 * timeout; }
};

struct ModelQuestion {
  std::string system;
  std::string prompt;
  std::string schema;  ///< A JSON schema that the answer must fit. If empty, any text will do.
};

struct ModelAnswer {
  std::string text;     ///< After a failure, the last unusable answer, if there was one.
  std::string failure;  ///< Why there is no usable answer. Empty if there is one.
  /// The members that are texts, of a usable answer under a schema.
  std::map<std::string, std::string> fields;
};

/// One character's calls, one at a time and on a thread of their own. They are recorded in its mind
/// report, and a replay answers them from there.
class LanguageModel {
 public:
  /// Checks the options, and so may throw InputError.
  explicit LanguageModel(ModelOptions options = ModelOptions::from_environment());
  ~LanguageModel();
  LanguageModel(const LanguageModel&) = delete;
  LanguageModel& operator=(const LanguageModel&) = delete;

  /// False, and nothing is asked, while it is busy, and in the past of a fork if nothing was asked
  /// then. Throws InputError for a question that is too long or a schema that is not JSON.
  bool ask(Turn& turn, const ModelQuestion& question);
  /// Call it in each tick. It gives each question's answer once.
  std::optional<ModelAnswer> answer(Turn& turn);
  bool busy() const;

 private:
  class Line;
  std::unique_ptr<Line> line_;
};

/// A member of an answer, and the words that it may be.
struct ModelChoice {
  std::string name;
  std::vector<std::string> options;
};

/// The JSON schema of an object with those members, after `say` for a line of speech.
std::string answer_schema(const std::vector<ModelChoice>& choices, bool speaks = true);
/// The words as one line of talk to someone, with no smilies. Nothing if the chat grammar would
/// read an action, a proposal or an answer in them.
std::optional<std::string> plain_talk(std::string_view words);
/// In quotes, cut to 300 bytes, and with nothing that could end the quotes or the message.
std::string quote_speech(std::string_view words);

/// Something that has just happened, as a sentence addressed to the character.
struct News {
  std::string text;
  std::string who;
  bool for_me = false;
  bool is_deed = false;  ///< And not mere talk.
};

/// What was said and done in this turn: at most 12 things, first those that are for the character.
std::vector<News> news_of(const Turn& turn);
/// Where the character is, whom it sees, its mood, and what it feels for whom.
std::string describe_turn(Character& character, const Turn& turn);

}  // namespace hamlet
