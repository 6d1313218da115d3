#include "teach/classroom/store/names.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <fmt/core.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::classroom {
namespace {

std::string normalised(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_IGNORE));
  const std::shared_ptr<void> owner(bytes, std::free);
  // A browser puts U+FFFD where it could not read a file.
  if (size < 0 || text.find("\uFFFD") != std::string_view::npos) {
    throw InputError("this is not UTF-8; save the file as that (in Excel, as CSV UTF-8)");
  }
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

/// The first letter of its Unicode category, such as L for a letter.
char category_of(char32_t code) {
  return utf8proc_category_string(static_cast<utf8proc_int32_t>(code))[0];
}

}  // namespace

std::string clean_name(std::string_view typed) {
  constexpr std::size_t kMostNameBytes = 200;
  std::string spaced;
  utf8::for_each_character(normalised(typed, 0), [&](std::string_view bytes, auto code) {
    const bool is_blank = category_of(*code) == 'Z' || utf8::is_control(*code);
    if (!is_blank || !spaced.ends_with(' ')) spaced += is_blank ? " " : bytes;
  });
  std::string name(trim(spaced));
  if (name.size() > kMostNameBytes) {
    throw InputError(
        fmt::format("{} is longer than a name's {} bytes", quote(name), kMostNameBytes));
  }
  if (name.find('@') != std::string::npos) {
    throw InputError(quote(name) + " looks like an address, which classmates would see; give a " +
                     "name, and put the address in a column headed Email");
  }
  if (seat_of(name).empty())
    throw InputError(quote(name) + " is no name: it has no letter or digit");
  return name;
}

std::string seat_of(std::string_view name) {
  constexpr std::size_t kMostSeatBytes = 58;  // Leaves room for a namesake's number.
  std::string seat;
  bool is_cut = false;
  utf8::for_each_character(normalised(name, 0), [&](std::string_view bytes, auto code) {
    is_cut = is_cut || seat.size() + bytes.size() > kMostSeatBytes;
    if (is_cut || bytes == "'" || bytes == "\"" || bytes == "\u2019") return;
    const bool is_joiner = bytes == "-" || bytes == ".";
    if (std::string_view("LMN").find(category_of(*code)) != std::string_view::npos ||
        (is_joiner && !seat.empty())) {
      seat += bytes;
    } else if (!seat.empty() && !seat.ends_with('_')) {
      seat += '_';
    }
  });
  if (seat.ends_with('_')) seat.pop_back();
  return seat;
}

std::string folded(std::string_view text) {
  if (!text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos) {
    text.remove_prefix(std::min(text.find_first_not_of('0'), text.size() - 1));
  }
  return normalised(text, UTF8PROC_CASEFOLD);
}

}  // namespace hamlet::classroom
