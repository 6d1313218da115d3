#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/affect/model.h"
#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/bot.h"

namespace hamlet {

namespace cast {
class Self;
struct Part;
}  // namespace cast

struct CharacterOptions {
  /// Whose tables of actions and appraisals to use: a built-in name, a folder or a `.toml` file.
  std::string world;
  /// The member of its cast whose personality, feelings and actions to take. With none, the
  /// character is a neutral stranger who may do all the world's actions.
  std::string role;
  std::vector<std::string> settings;            ///< Each is `key=value`, as for `--set`.
  std::shared_ptr<affect::AffectModel> affect;  ///< In place of the world's model.
};

/// A bot with states, AgentSpeak plans and emotions, each optional; see docs/guides/characters.md.
/// Each tick it feels what it perceives, calls react(), runs its plans and its state, and reports
/// them. A bad argument throws InputError, and acting or feeling outside a turn throws
/// std::logic_error.
class Character : public Bot {
 public:
  explicit Character(const CharacterOptions& options = {});
  ~Character() override;

  void think(Turn& turn) final;
  /// For what it does in any state.
  virtual void react(Turn& /*turn*/) {}

  /// Before the first turn. The character starts in the state that was added first.
  void add_state(const std::string& name, std::function<void(Turn&)> tick);
  /// Takes effect when the present state's tick ends, or else before the next one starts. The new
  /// state then ticks at once. Of several calls the last counts.
  void go(std::string_view state, std::string reason);
  /// Empty if it has no states.
  std::string_view state() const;
  /// Whether this is the first tick since the state was entered.
  bool entering() const;
  double seconds_in_state() const;

  /// Its AgentSpeak agent. Define any actions, and then load a program; the character runs it.
  bdi::Agent& plans();

  affect::AffectModel& affect();
  /// Above 1 is friendship, above 2 love and below -1 hate. 0 for someone whom it has not met.
  double feeling(std::string_view other) const;
  /// Feels an event of the world's appraisal table. `target` is whom it befell, if someone else.
  void feel(std::string_view event, std::string_view cause = {}, std::string_view target = {});
  /// Feels an event that no table has.
  void appraise(const std::string& event, const std::string& cause, const affect::Eec& meaning);

  /// The actions of the world's table that are fitting and due now, and need no consent.
  std::vector<std::string> actions_for(std::string_view other) const;
  /// Performs any action, and feels it if the world's table has it.
  void perform(const std::string& other, std::string_view action);
  /// Says it with the smilies of what it feels for them.
  void say_to(const std::string& other, const std::string& words);

 protected:
  // For the built-in minds.
  explicit Character(const cast::Part& part);
  cast::Self& self() const;
  Turn& turn() const;
  void require_turn() const;
  /// Whether go() has been called, and has yet to take effect.
  bool leaving() const;

 private:
  struct Parts;

  /// Obeys the turn's cues, and feels what was seen and heard.
  virtual void take_in();
  /// After the states.
  virtual void finish_turn() {}

  std::unique_ptr<Parts> parts_;
};

}  // namespace hamlet
