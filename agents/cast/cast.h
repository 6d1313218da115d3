#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/loader/world_spec.h"
#include "hamlet/client/bot.h"

namespace hamlet {
struct ModelOptions;
}

namespace hamlet::cast {

struct Part;
struct Personas;
struct Rules;

/// The minds of a world's own characters; see docs/studies/town.md. It never changes once it is
/// made, so threads may share it.
class Cast {
 public:
  /// Reads all that the minds need. Faults go to the sections' reader, and no mind may be made
  /// unless it found none.
  Cast(const Section& root, const WorldSpec& world, WorldSource& source);

  /// A fresh mind, which must not outlive the cast. Throws InputError if nobody has that name.
  /// One that asks a language model takes `model`, or else the environment's options.
  std::unique_ptr<Bot> make_bot(const std::string& name, const ModelOptions* model = nullptr) const;
  bool asks_a_model(const std::string& name) const;
  /// The least time for which that member waits for a person to answer a proposal. Nothing if
  /// their mind is an AgentSpeak program.
  std::optional<Tick> answer_time(const std::string& name) const;
  /// What a Character needs to play that member, or a stranger if the name is empty. Throws
  /// InputError if nobody has that name, or if their mind is an AgentSpeak program.
  Part part(const std::string& name) const;

 private:
  std::shared_ptr<const Rules> rules_;
  std::shared_ptr<const Personas> personas_;
};

}  // namespace hamlet::cast
