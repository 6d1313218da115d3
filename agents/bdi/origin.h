#pragma once

#include "hamlet/agents/bdi/agent.h"

/// Events and beliefs carry the Origin that they go back to, packed in a term so that copying it
/// costs one count. No term is no origin.
namespace hamlet::bdi {

inline Term packed(const Origin& origin) {
  if (!origin.news) return {};
  const Term time = Term::number(origin.time);
  return origin.belief ? Term::make(Term(), {time, origin.news, origin.belief})
                       : Term::make(Term(), {time, origin.news});
}

inline Origin unpacked(const Term& origin) {
  if (!origin) return {};
  return {origin[1], static_cast<Milliseconds>(origin[0].value()),
          origin.arity() > 2 ? origin[2] : Term()};
}

inline bool is_newer(const Term& origin, const Term& other) {
  return origin && (!other || origin[0].value() > other[0].value());
}

inline void take_if_newer(Term& origin, Term other) {
  if (is_newer(other, origin)) origin = std::move(other);
}

}  // namespace hamlet::bdi
