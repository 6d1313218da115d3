#pragma once

#include <initializer_list>
#include <type_traits>
#include <variant>
#include <vector>

#include "hamlet/proto/commands.h"

// Walks what a command says of its fields, for the codecs and the limits. A field's position
// counts every alternative of a choice, as its message in world.proto does.
namespace hamlet {

/// Makes the variant hold a default value of that alternative.
template <class... Kinds>
void choose(std::variant<Kinds...>& variant, std::size_t index) {
  std::size_t next = 0;
  ((next++ == index ? void(variant.template emplace<Kinds>()) : void()), ...);
}

/// One default command of each kind, in the order of Command.
inline const std::vector<Command>& blank_commands() {
  static const std::vector<Command> blanks = [] {
    std::vector<Command> all(std::variant_size_v<Command>);
    for (std::size_t index = 0; index < all.size(); ++index) choose(all[index], index);
    return all;
  }();
  return blanks;
}

template <class Form>
class FieldWalker {
 public:
  explicit FieldWalker(Form& form) : form_(form) {}

  template <class Value>
  void operator()(Value& value, const CommandField& field) {
    form_(value, field, position_++);
  }

  template <class Choice>
  void one_of(Choice& choice, std::initializer_list<CommandField> fields) {
    const auto field_at = [&](std::size_t index) { return fields.begin()[index]; };
    if constexpr (!std::is_const_v<Choice>) {
      // If no other alternative is given, the first is chosen, and the error names it.
      std::size_t given = 1;
      while (given < fields.size() && !form_.has(field_at(given), position_ + given)) ++given;
      choose(choice, given % fields.size());
    }
    const std::size_t index = choice.index();
    std::visit([&](auto& value) { form_(value, field_at(index), position_ + index); }, choice);
    position_ += fields.size();
  }

 private:
  Form& form_;
  std::size_t position_ = 0;
};

/// Calls `form(value, field, position)` for each field. If the command is not const, the form fills
/// it in, and `form.has(field, position)` decides its choices.
template <class AnyCommand, class Form>
void walk_fields(AnyCommand& command, Form&& form) {
  FieldWalker walker(form);
  std::visit([&](auto& one) { one.fields(one, walker); }, command);
}

}  // namespace hamlet
