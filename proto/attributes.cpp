#include "hamlet/proto/attributes.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hamlet {

std::string_view text_attribute(const Attributes& attributes, std::string_view name) {
  const auto* text = find_attribute<std::string>(attributes, name);
  return text == nullptr ? std::string_view() : *text;
}

std::string plain_text(const Value& value) {
  const auto write = []<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, Field>) {
      return fmt::to_string(fmt::join(held, ","));
    } else {
      return fmt::to_string(held);
    }
  };
  return std::visit(write, value);
}

bool set_attribute(Attributes& attributes, std::string_view name, const Value& value) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) {
    attributes.push_back({std::string(name), value});
    return true;
  }
  if (found->value == value) return false;
  found->value = value;
  return true;
}

}  // namespace hamlet
