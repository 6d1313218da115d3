#include "agents/cast/model/recorded_calls.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

/// From words in pairs, such as "tick 12 parts 1".
std::string word_after(std::string_view name, std::string_view pairs) {
  const std::vector<std::string_view> words = split(pairs, ' ');
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    if (words[i] == name) return std::string(words[i + 1]);
  }
  return {};
}

std::int64_t count_after(std::string_view name, std::string_view pairs) {
  constexpr std::int64_t kMost = std::int64_t{1} << 40U;
  return std::clamp<std::int64_t>(parse_integer(word_after(name, pairs)).value_or(0), 0, kMost);
}

}  // namespace

std::string hash_of(const ModelQuestion& question) {
  return fmt::format("{:016x}",
                     mix(mix(mix(0, question.system), question.prompt), question.schema));
}

std::size_t CallNotes::write(Reporter& report, const std::string& name, std::string_view text) {
  std::size_t parts = 0;
  std::size_t& before = parts_[name];
  for (std::size_t i = 1; !text.empty() || i <= before; ++i) {
    const std::string_view part = first_bytes(text, limits::kTextBytes);
    report.note(fmt::format("model.{}.{}", name, i), std::string(part));
    text.remove_prefix(part.size());
    if (!part.empty()) parts = i;
  }
  return before = parts;
}

void CallNotes::asked(Reporter& report, Tick tick, const ModelQuestion& question) {
  write(report, "system", question.system);
  write(report, "prompt", question.prompt);
  write(report, "schema", question.schema);
  report.note("model.asked", fmt::format("tick {} hash {}", tick, hash_of(question)));
}

void CallNotes::settled(Reporter& report, Tick asked, Tick answered, const ModelResult& result) {
  const std::size_t parts = write(report, "answer", result.text);
  report.note("model.failure", std::string(first_bytes(result.failure, limits::kTextBytes)));
  report.note("model.retries", std::string(first_bytes(result.retries, limits::kTextBytes)));
  // Last, since a reader takes the others as they stand when it meets this one.
  report.note(
      "model.settled",
      fmt::format("tick {} asked {} parts {} calls {} prompt_tokens {} answer_tokens {}", answered,
                  asked, parts, result.calls, result.prompt_tokens, result.answer_tokens));
}

void RecordedCalls::take(const std::string& name, const Attributes& notes) {
  constexpr std::int64_t kMostParts = 2 * kMostAnswerBytes / limits::kTextBytes;
  for (const Attribute& note : notes) {
    const auto* text = std::get_if<std::string>(&note.value);
    if (text == nullptr || !note.name.starts_with("model.") || !is_valid_utf8(*text)) continue;
    if (note.name == "model.asked") {
      const Tick tick = count_after("tick", *text);
      calls_[lower(name)].try_emplace(tick, RecordedCall{tick, word_after("hash", *text), {}, {}});
      bytes_ += sizeof(RecordedCall) + text->size();
    } else if (note.name == "model.settled") {
      auto& calls = calls_[lower(name)];
      const auto call = calls.find(count_after("asked", *text));
      // A fork may report a past call again.
      if (call == calls.end() || call->second.answered) continue;
      auto& held = notes_[name];
      ModelResult& result = call->second.result;
      result = {"",
                held["model.failure"],
                held["model.retries"],
                count_after("calls", *text),
                count_after("prompt_tokens", *text),
                count_after("answer_tokens", *text)};
      for (std::int64_t i = 1; i <= std::min(count_after("parts", *text), kMostParts); ++i) {
        result.text += held[fmt::format("model.answer.{}", i)];
      }
      call->second.answered = count_after("tick", *text);
      bytes_ += result.text.size() + result.failure.size() + result.retries.size();
    } else if (note.name.starts_with("model.answer.") || note.name == "model.failure" ||
               note.name == "model.retries") {
      const bool is_new = notes_[name].insert_or_assign(note.name, *text).second;
      if (is_new) bytes_ += note.name.size() + limits::kTextBytes;
    }
    if (bytes_ > kMostBytes) {
      throw InputError(fmt::format("the recorded answers of language models pass {} MiB",
                                   kMostBytes / 1024 / 1024));
    }
  }
}

const RecordedCall* RecordedCalls::latest(const std::string& name, Tick tick) const {
  const auto calls = calls_.find(lower(name));
  if (calls == calls_.end()) return nullptr;
  const auto after = calls->second.upper_bound(tick);
  return after == calls->second.begin() ? nullptr : &std::prev(after)->second;
}

std::string RecordedCalls::to_text() const {
  using nlohmann::ordered_json;
  ordered_json rows = ordered_json::array();
  for (const auto& [name, calls] : calls_) {
    for (const auto& [tick, call] : calls) {
      const auto& [text, failure, retries, count, prompt_tokens, answer_tokens] = call.result;
      rows.push_back(ordered_json::array({name, tick, call.hash, call.answered.value_or(0), text,
                                          failure, retries, count, prompt_tokens, answer_tokens}));
    }
  }
  return ordered_json::array({last_tick, rows})
      .dump(-1, ' ', false, ordered_json::error_handler_t::replace);
}

std::shared_ptr<const RecordedCalls> RecordedCalls::from_text(const std::string& text) {
  const auto all = std::make_shared<RecordedCalls>();
  try {
    const auto document = nlohmann::ordered_json::parse(text);
    all->last_tick = document.at(0);
    for (const auto& row : document.at(1)) {
      const auto words = [&](std::size_t i) { return row.at(i).get<std::string>(); };
      const auto number = [&](std::size_t i) { return row.at(i).get<std::int64_t>(); };
      all->calls_[words(0)][number(1)] = {
          number(1),
          words(2),
          number(3) != 0 ? std::optional<Tick>(number(3)) : std::nullopt,
          {words(4), words(5), words(6), number(7), number(8), number(9)}};
    }
  } catch (const nlohmann::ordered_json::exception&) {
    throw InputError("HAMLET_MODEL_ANSWERS names no file of answers that `hamlet replay` offers");
  }
  return all;
}

}  // namespace hamlet::cast
