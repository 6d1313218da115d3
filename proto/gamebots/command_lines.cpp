#include "proto/gamebots/command_lines.h"

#include "proto/command_fields.h"

namespace hamlet::gamebots {
namespace {

/// How one kind of command is written.
struct CommandSyntax {
  explicit CommandSyntax(const Command& command) : blank(command) {
    word = std::visit([](const auto& one) { return one.kSpelling.word; }, blank);
    std::visit([this](const auto& one) { one.fields(one, *this); }, blank);
    // Keys of the classic dialect. Global and FadeOut are ignored: the world's hearing rule decides
    // who hears.
    if (std::holds_alternative<Move>(blank)) keys.emplace_back("Location");
    if (std::holds_alternative<TurnTo>(blank)) keys.emplace_back("Rotation");
    if (std::holds_alternative<Say>(blank)) keys.insert(keys.end(), {"Global", "FadeOut"});
  }

  void operator()(const auto& /*value*/, const CommandField& field) { keys.push_back(field.key); }
  void one_of(const auto& /*choice*/, std::initializer_list<CommandField> fields) {
    for (const CommandField& field : fields) keys.push_back(field.key);
  }

  Command blank;
  std::string_view word;
  std::vector<std::string_view> keys;
};

/// By a command's index.
const std::vector<CommandSyntax>& syntaxes() {
  static const std::vector<CommandSyntax> all(blank_commands().begin(), blank_commands().end());
  return all;
}

struct LineFieldWriter {
  LineWriter line;

  void operator()(std::int32_t value, const CommandField& field, std::size_t /*position*/) {
    line.integer(field.key, value);
  }
  void operator()(Vec3 value, const CommandField& field, std::size_t /*position*/) {
    line.triple(field.key, value);
  }
  void operator()(const std::string& value, const CommandField& field, std::size_t /*position*/) {
    if (!field.optional || !value.empty()) line.text(field.key, value);
  }
  void operator()(const Attributes& values, const CommandField& field, std::size_t /*position*/) {
    line.attributes(values, field.key);
  }
};

struct LineFieldReader {
  const Line& line;

  bool has(const CommandField& field, std::size_t /*position*/) const {
    return line.has(field.key);
  }

  template <class Value>
  void operator()(Value& value, const CommandField& field, std::size_t /*position*/) const {
    if constexpr (std::is_same_v<Value, Attributes>) {
      value = line.attributes(field.key);
    } else if (!field.optional || line.has(field.key)) {
      read(value, field);
    }
  }

  void read(std::int32_t& value, const CommandField& field) const {
    value = line.integer32(field.key);
  }
  void read(Vec3& value, const CommandField& field) const { value = line.triple(field.key); }
  void read(std::string& value, const CommandField& field) const {
    value = field.kind == CommandField::kText ? line.text(field.key) : line.word(field.key);
  }
};

std::optional<Command> classic_spelling(const Line& line, const Command& blank) {
  if (std::holds_alternative<Move>(blank) && line.has("Location"))
    return Move{line.triple("Location")};
  if (std::holds_alternative<TurnTo>(blank) && line.has("Rotation") && !line.has("Location") &&
      !line.has("Yaw")) {
    return TurnTo{line.triple("Rotation").y};
  }
  return std::nullopt;
}

}  // namespace

void encode_command(const Command& command, std::string& out) {
  walk_fields(command, LineFieldWriter{{out, syntaxes()[command.index()].word}});
}

std::optional<Command> decode_command(const Line& line) {
  for (const CommandSyntax& syntax : syntaxes()) {
    if (!line.is(syntax.word)) continue;
    line.allow_only(syntax.keys);
    if (auto command = classic_spelling(line, syntax.blank)) return command;
    Command command = syntax.blank;
    walk_fields(command, LineFieldReader{line});
    return command;
  }
  return std::nullopt;
}

std::vector<std::string> command_words() {
  std::vector<std::string> words;
  for (const CommandSyntax& syntax : syntaxes()) words.emplace_back(syntax.word);
  return words;
}

}  // namespace hamlet::gamebots
