#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Reading and checking the values that users give. Each function throws InputError with the cause;
// the caller adds the place.
namespace hamlet::affect {

void require_between(std::string_view what, double value, double least, double most);
double number_between(std::string_view text, double least, double most);

/// Numbers from -1 to 1 between commas, as many as `form` ("P,A,D") has, in brackets or not.
std::vector<double> unit_numbers(std::string_view text, std::string_view form);

/// Where `word`, in any letter case, stands among `choices`. `what` is their kind: "setting".
std::size_t index_of_choice(std::string_view word, const std::vector<std::string>& choices,
                            std::string_view what);

}  // namespace hamlet::affect
