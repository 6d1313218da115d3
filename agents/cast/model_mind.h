#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "agents/cast/town/part.h"
#include "engine/loader/reader.h"
#include "hamlet/agents/cast/language_model.h"

namespace hamlet::cast {

/// What the mind `model` needs beyond a person's tables.
struct Persona {
  std::string text;
  std::vector<std::string> wants;
  Tick latency = 0;
  Tick ask_every = 0;
};

/// Of the cast who ask a language model.
struct Personas {
  std::unordered_map<std::string, Persona> by_name;
};

Persona read_persona(const Section& section);

/// A townsperson whose words and deeds a language model picks.
std::unique_ptr<Bot> make_model_mind(const Part& part, const Persona& persona,
                                     ModelOptions options);

}  // namespace hamlet::cast
