#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "hamlet/agents/cast/language_model.h"

namespace hamlet::cast {

inline constexpr std::size_t kMostQuestionBytes = 32 * 1024;
inline constexpr std::size_t kMostAnswerBytes = 8 * 1024;

/// What came of one question.
struct ModelResult {
  std::string text;
  std::string failure;
  std::string retries;  ///< Why each call that was repeated had failed.
  std::int64_t calls = 0;
  std::int64_t prompt_tokens = 0;
  std::int64_t answer_tokens = 0;
};

/// Throws InputError.
void check_question(const ModelQuestion& question);
/// Holds the text against the schema, without any reasoning or code fence round it.
ModelAnswer read_answer(std::string_view text, const std::string& schema);
/// Smilies carry a character's true feelings. A model that reads them would only copy them.
std::string without_smilies(std::string_view words);
/// At most so many bytes, and only whole characters.
std::string_view first_bytes(std::string_view text, std::size_t most);

}  // namespace hamlet::cast
