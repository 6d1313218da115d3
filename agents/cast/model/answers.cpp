#include "agents/cast/model/answers.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/utf8.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostSpokenCharacters = 160;
constexpr std::size_t kMostQuotedBytes = 300;

bool has_type(const Json& value, const Json& type) {
  if (type.is_array()) {
    return std::ranges::any_of(type, [&](const Json& one) { return has_type(value, one); });
  }
  return type == value.type_name() || (type == "integer" && value.is_number_integer());
}

/// The first way in which the value breaks the schema, or nothing. A server need not enforce it.
std::string schema_violation(const Json& value, const Json& schema, const std::string& name) {
  if (!schema.is_object()) return {};
  if (schema.contains("type") && !has_type(value, schema["type"])) {
    return name + " has the wrong type";
  }
  if (schema.contains("enum") && std::ranges::count(schema["enum"], value) == 0) {
    return name + " is not among its options";
  }
  if (value.is_string() && schema.contains("maxLength")) {
    const auto& text = value.get_ref<const std::string&>();
    const auto length = std::ssize(text) - std::ranges::count_if(text, utf8::is_continuation);
    if (Json(length) > schema["maxLength"]) return name + " is too long";
  }
  if (value.is_array() && schema.contains("items")) {
    for (const Json& item : value) {
      if (std::string why = schema_violation(item, schema["items"], name); !why.empty()) return why;
    }
  }
  if (!value.is_object()) return {};
  for (const Json& key : schema.value("required", Json::array())) {
    if (key.is_string() && !value.contains(key.get<std::string>())) {
      return quote(key.get<std::string>()) + " is missing";
    }
  }
  const Json properties = schema.value("properties", Json::object());
  for (const auto& [key, member] : value.items()) {
    std::string why;
    if (properties.contains(key)) {
      why = schema_violation(member, properties[key], quote(key));
    } else if (schema.value("additionalProperties", Json()) == false) {
      why = quote(key) + " was not asked for";
    }
    if (!why.empty()) return why;
  }
  return {};
}

}  // namespace

std::string_view first_bytes(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && utf8::is_continuation(text[most])) --most;
  return text.substr(0, most);
}

std::string without_smilies(std::string_view words) {
  std::vector<std::string> faces;
  for (const int sign : {1, -1}) {
    for (const Smilies one : {Smilies{sign, 0, 0}, Smilies{0, sign, 0}, Smilies{0, 0, sign}}) {
      faces.emplace_back(trim(smilies_text(one)));
    }
  }
  std::string rest;
  for (const char byte : words) {
    rest += byte;
    for (const std::string& face : faces) {
      const std::size_t start = rest.size() - std::min(rest.size(), face.size());
      if (equals_any_case(std::string_view(rest).substr(start), face)) rest.resize(start);
    }
  }
  return std::string(trim(rest));
}

void check_question(const ModelQuestion& question) {
  const std::string all = question.system + '\n' + question.prompt + '\n' + question.schema;
  if (all.size() > kMostQuestionBytes) {
    throw InputError(
        fmt::format("a question has {} bytes; the limit is {}", all.size(), kMostQuestionBytes));
  }
  if (!is_valid_utf8(all)) throw InputError("a question is not valid UTF-8");
  if (!question.schema.empty() && !Json::parse(question.schema, nullptr, false).is_object()) {
    throw InputError("a schema must be a JSON object, not " + quote(question.schema));
  }
}

ModelAnswer read_answer(std::string_view text, const std::string& schema) {
  constexpr std::string_view kEndOfReasoning = "</think>";
  if (const std::size_t end = text.find(kEndOfReasoning); end != std::string_view::npos) {
    text.remove_prefix(end + kEndOfReasoning.size());
  }
  text = trim(text);
  const auto unusable = [&](std::string why) {
    return ModelAnswer{std::string(first_bytes(text, kMostAnswerBytes)), std::move(why), {}};
  };
  if (text.empty()) return unusable("the answer is empty");
  if (text.size() > kMostAnswerBytes) return unusable("the answer is too long");
  if (schema.empty()) return {std::string(text), {}, {}};

  std::string_view object = text;
  if (const auto first = text.find('{'), last = text.rfind('}');
      !Json::accept(text) && first < last) {
    object = text.substr(first, last - first + 1);
  }
  const Json value = Json::parse(object, nullptr, false);
  if (value.is_discarded()) return unusable("the answer is not JSON");
  if (std::string why = schema_violation(value, Json::parse(schema), "the answer"); !why.empty()) {
    return unusable(std::move(why));
  }
  ModelAnswer answer{std::string(object), {}, {}};
  for (const auto& [key, member] : value.items()) {
    if (value.is_object() && member.is_string()) answer.fields[key] = member.get<std::string>();
  }
  if (const auto said = answer.fields.find("say"); said != answer.fields.end()) {
    const std::optional<std::string> talk = plain_talk(said->second);
    if (!talk) return unusable("'say' is a deed in the chat grammar, and not talk");
    said->second = *talk;
  }
  return answer;
}

}  // namespace hamlet::cast

namespace hamlet {

std::string answer_schema(const std::vector<ModelChoice>& choices, bool speaks) {
  using cast::Json;
  Json properties = Json::object();
  if (speaks) properties["say"] = {{"type", "string"}, {"maxLength", cast::kMostSpokenCharacters}};
  for (const auto& [name, options] : choices) {
    if (options.empty()) throw InputError("the choice " + quote(name) + " has no options");
    properties[name] = {{"type", "string"}, {"enum", options}};
  }
  Json required = Json::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  const Json schema{{"type", "object"},
                    {"properties", properties},
                    {"required", required},
                    {"additionalProperties", false}};
  return schema.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<std::string> plain_talk(std::string_view words) {
  std::string line;
  utf8::for_each_character(words, [&](std::string_view bytes, std::optional<char32_t> code) {
    line += code && !utf8::is_control(*code) ? bytes : " ";
  });
  line = cast::without_smilies(line);
  const auto heard = [&] { return parse_chat(addressed({"Someone"}, line)); };
  if (heard().kind != ChatKind::kTalk) return std::nullopt;
  // In "Oh, hello" the grammar would take the first word for another addressee.
  if (heard().to != std::vector<std::string>{"Someone"}) line.replace(line.find(','), 1, " -");
  return heard().kind == ChatKind::kTalk ? std::optional(line) : std::nullopt;
}

std::string quote_speech(std::string_view words) {
  std::string quoted = "\"";
  const auto add = [&](std::string_view bytes, std::optional<char32_t> code) {
    if (!code || utf8::is_control(*code)) {
      quoted += ' ';
    } else if (*code == '"' || *code == '\\') {
      quoted += {'\\', bytes[0]};
    } else if (*code == '<' || *code == '[') {
      // A server may take `<|im_end|>` or `[INST]` in a message for the token of that name.
      quoted += fmt::format("\\u{:04x}", static_cast<unsigned>(*code));
    } else {
      quoted += bytes;
    }
  };
  utf8::for_each_character(cast::first_bytes(words, cast::kMostQuotedBytes), add);
  return quoted + '"';
}

}  // namespace hamlet
