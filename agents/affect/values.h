#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/affect/emotion.h"

// Reading and checking the values that users give. Each function throws InputError with the cause;
// the caller adds the place.
namespace hamlet::affect {

void require_between(std::string_view what, double value, double least, double most);
void require_unit_axes(std::string_view what, const Pad& pad);
double number_between(std::string_view text, double least, double most);

/// Numbers from -1 to 1 between commas, as many as `form` ("P,A,D") has, in brackets or not.
std::vector<double> unit_numbers(std::string_view text, std::string_view form);

/// Where `word`, in any letter case, stands among `choices`. `what` is their kind: "setting".
std::size_t index_of_choice(std::string_view word, const std::vector<std::string>& choices,
                            std::string_view what);

/// Calls visit(key, field, least, most) for each of the Big Five.
template <class Traits, class Visit>
void for_each_trait(Traits& traits, const Visit& visit) {
  visit("openness", traits.openness, -1, 1);
  visit("conscientiousness", traits.conscientiousness, -1, 1);
  visit("extraversion", traits.extraversion, -1, 1);
  visit("agreeableness", traits.agreeableness, -1, 1);
  visit("neuroticism", traits.neuroticism, -1, 1);
}

}  // namespace hamlet::affect
