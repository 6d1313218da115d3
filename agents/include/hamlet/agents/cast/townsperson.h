#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hamlet/agents/cast/character.h"

namespace hamlet {

namespace cast {
class Person;
}

/// The mind `fsm`: the seven states of Bída's Emohawk thesis (2009, section 5.3.2). Override a
/// state or a decision, and keep the rest; see docs/guides/characters.md.
class Townsperson : public Character {
 public:
  explicit Townsperson(const CharacterOptions& options);
  /// For the built-in cast.
  explicit Townsperson(const cast::Part& part);
  ~Townsperson() override;

  // The states. Company and appointments decide which one holds, so going to any of them resumes
  // the one that fits. Each may be called only from its own override.
  virtual void agent_alone(Turn& turn);
  virtual void approach_boys(Turn& turn);
  virtual void wait(Turn& turn);
  virtual void with_somebody(Turn& turn);
  virtual void going_somewhere_with(Turn& turn);
  virtual void follow_agent_with(Turn& turn);
  virtual void interrupted(Turn& turn);

  // The decisions, which choose among what the world's tables allow.
  virtual bool accepts(const std::string& other, const std::string& proposal);
  /// Asked before accepts(). True puts the answer off for a tick, for one proposal at a time.
  virtual bool ponders(const std::string& /*other*/, const std::string& /*proposal*/) {
    return false;
  }
  /// One of the options, or nothing.
  virtual std::string choose_proposal(const std::string& other,
                                      const std::vector<std::string>& options);
  /// One of the options, or nothing.
  virtual std::string choose_action(const std::string& other,
                                    const std::vector<std::string>& options);
  /// The next line of talk, without its smilies, or nothing.
  virtual std::string choose_words(const std::string& other);

  /// Empty if there is none.
  std::string companion() const;
  std::vector<std::string> interrupters() const;

 private:
  friend class cast::Person;

  void take_in() final;
  void finish_turn() final;

  std::unique_ptr<cast::Person> person_;
};

}  // namespace hamlet
