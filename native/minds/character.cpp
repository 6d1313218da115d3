#include <bit>
#include <optional>

#include "hamlet/agents/cast/townsperson.h"
#include "hamlet/client/driver.h"
#include "native/minds/turn_json.h"

namespace hamlet::native {
namespace {

using Options = std::vector<std::string>;

/// Hands what can be overridden to Python, which calls the `usual.` methods for the rest.
template <class Base>
class PythonOverrides : public Base {
 public:
  PythonOverrides(const CharacterOptions& options, const Mind& mind) : Base(options), mind_(mind) {}

  void react(Turn& /*turn*/) override { ask("react"); }

 protected:
  template <class... Arguments>
  Json ask(const std::string& name, const Arguments&... arguments) const {
    return mind_.ask_python(name, Json::array({Json(arguments)...}));
  }

 private:
  const Mind& mind_;
};

class PythonTownsperson final : public PythonOverrides<Townsperson> {
 public:
  using PythonOverrides::PythonOverrides;

  void agent_alone(Turn& /*turn*/) override { ask("agent_alone"); }
  void approach_boys(Turn& /*turn*/) override { ask("approach_boys"); }
  void wait(Turn& /*turn*/) override { ask("wait"); }
  void with_somebody(Turn& /*turn*/) override { ask("with_somebody"); }
  void going_somewhere_with(Turn& /*turn*/) override { ask("going_somewhere_with"); }
  void follow_agent_with(Turn& /*turn*/) override { ask("follow_agent_with"); }
  void interrupted(Turn& /*turn*/) override { ask("interrupted"); }

  bool accepts(const std::string& other, const std::string& proposal) override {
    return ask("accepts", other, proposal);
  }
  std::string choose_proposal(const std::string& other, const Options& options) override {
    return ask("choose_proposal", other, options);
  }
  std::string choose_action(const std::string& other, const Options& options) override {
    return ask("choose_action", other, options);
  }
  std::string choose_words(const std::string& other) override { return ask("choose_words", other); }

  void add_methods(Mind& mind) {
    auto& methods = mind.methods;
    const auto add_usual = [&](const std::string& state, auto body) {
      methods["usual." + state] = procedure([this, body](const Json&) { body(turn()); });
    };
    add_usual("agent_alone", [this](Turn& now) { Townsperson::agent_alone(now); });
    add_usual("approach_boys", [this](Turn& now) { Townsperson::approach_boys(now); });
    add_usual("wait", [this](Turn& now) { Townsperson::wait(now); });
    add_usual("with_somebody", [this](Turn& now) { Townsperson::with_somebody(now); });
    add_usual("going_somewhere_with",
              [this](Turn& now) { Townsperson::going_somewhere_with(now); });
    add_usual("follow_agent_with", [this](Turn& now) { Townsperson::follow_agent_with(now); });
    add_usual("interrupted", [this](Turn& now) { Townsperson::interrupted(now); });
    methods["usual.accepts"] = [this](const Json& in) {
      return Json(Townsperson::accepts(in.at(0), in.at(1)));
    };
    methods["usual.choose_proposal"] = [this](const Json& in) {
      return Json(Townsperson::choose_proposal(in.at(0), in.at(1).get<Options>()));
    };
    methods["usual.choose_action"] = [this](const Json& in) {
      return Json(Townsperson::choose_action(in.at(0), in.at(1).get<Options>()));
    };
    methods["usual.choose_words"] = [this](const Json& in) {
      return Json(Townsperson::choose_words(in.at(0)));
    };
    methods["companion"] = [this](const Json&) { return Json(companion()); };
    methods["interrupters"] = [this](const Json&) { return Json(interrupters()); };
  }
};

/// Gives a character a Turn of its own, and keeps that in step with Python's: they share the random
/// numbers, the open proposals and the order of commands.
class TurnBridge final : public Bot {
 public:
  explicit TurnBridge(std::shared_ptr<Character> character) : character_(std::move(character)) {}

  /// Takes the welcome (at the first turn), the batch, and what Python has done in it so far.
  Json answer(const Json& in) {
    if (turn_ != nullptr) throw std::logic_error("think() was called from within think()");
    if (!driver_) driver_.emplace(*this, welcome_from(in.at(0)));
    batch_ = batch_from(in.at(1));
    shared_ = in.at(2);
    const auto end_turn = [](Turn** turn) { *turn = nullptr; };
    const std::unique_ptr<Turn*, decltype(end_turn)> at_exit(&turn_, end_turn);
    const Reply& reply = driver_->answer(batch_);
    return Json::array({reply_json(reply), give()});
  }

  void think(Turn& turn) override {
    turn_ = &turn;
    commands_taken_ = 0;
    take(shared_);
    character_->think(turn);
  }

  Turn& turn() const {
    if (turn_ == nullptr) throw std::logic_error("a character can do this only during its turn");
    return *turn_;
  }

  Json give() const {
    if (turn_ == nullptr) return nullptr;
    Json proposals = Json::array();
    for (const auto& [to, subject, expires] : turn_->proposals().pending()) {
      proposals.push_back(Json::array({to, subject, expires}));
    }
    return {{"random", std::bit_cast<std::uint64_t>(turn_->random())},
            {"proposals", std::move(proposals)}};
  }

  void take(const Json& shared) {
    if (turn_ == nullptr || shared.is_null()) return;
    turn_->random() = Random(shared.at("random"));
    // Turn::propose() would say it a second time. The turn itself is not const.
    auto& proposals = const_cast<Proposals&>(turn_->proposals());  // NOLINT(*-const-cast)
    for (const Json& each : shared.at("proposals")) {
      proposals.open({each.at(0), each.at(1), each.at(2)});
    }
    // An act with no name holds the place of each command that Python has sent.
    for (const std::size_t sent = shared.at("commands"); commands_taken_ < sent;
         ++commands_taken_) {
      turn_->send(Act{});
    }
  }

 private:
  std::shared_ptr<Character> character_;
  std::optional<BotDriver> driver_;
  Batch batch_;  ///< Kept, since a query between turns may still look at it.
  Json shared_;
  Turn* turn_ = nullptr;
  std::size_t commands_taken_ = 0;
};

std::shared_ptr<Character> new_character(Mind& mind, const Json& given) {
  CharacterOptions options{
      .world = given.at("world"), .role = given.at("role"), .settings = given.at("settings")};
  if (const Json& handle = given.at("affect"); !handle.is_null()) {
    const Use<Mind> owner(handle.get<Handle>());
    options.affect = copy_of(required(owner->affect.get()));
  }
  if (!given.at("townsperson")) return std::make_shared<PythonOverrides<Character>>(options, mind);
  const auto person = std::make_shared<PythonTownsperson>(options, mind);
  person->add_methods(mind);
  return person;
}

}  // namespace

void add_character(Mind& mind, const Json& options) {
  const std::shared_ptr<Character> who = new_character(mind, options);
  const auto seat = std::make_shared<TurnBridge>(who);
  mind.give_turn = [seat] { return seat->give(); };
  mind.take_turn = [seat](const Json& shared) { seat->take(shared); };
  add_affect(mind, {who, &who->affect()});
  add_plans(mind, [who]() -> bdi::Agent& { return who->plans(); }, /*runs_itself=*/false);
  add_language_model(mind, who, [seat]() -> Turn& { return seat->turn(); });

  auto& methods = mind.methods;
  methods["think"] = [seat, check = methods["plans.check"]](const Json& in) {
    check(in);
    return seat->answer(in);
  };
  methods["add_state"] = procedure([who, &mind](const Json& in) {
    const std::string name = in.at(0);
    who->add_state(name, [&mind, name](Turn&) { mind.ask_python("state " + name, Json::array()); });
  });
  methods["go"] =
      procedure([who](const Json& in) { who->go(in.at(0).get<std::string>(), in.at(1)); });
  methods["state"] = [who](const Json&) { return Json(who->state()); };
  methods["entering"] = [who](const Json&) { return Json(who->entering()); };
  methods["seconds_in_state"] = [who](const Json&) { return Json(who->seconds_in_state()); };
  methods["feeling"] = [who](const Json& in) {
    return Json(who->feeling(in.at(0).get<std::string>()));
  };
  methods["feel"] = procedure([who](const Json& in) {
    const Options names = in;
    who->feel(names.at(0), names.at(1), names.at(2));
  });
  methods["appraise"] =
      procedure([who](const Json& in) { who->appraise(in.at(0), in.at(1), eec_from(in.at(2))); });
  methods["actions_for"] = [who](const Json& in) {
    return Json(who->actions_for(in.at(0).get<std::string>()));
  };
  methods["perform"] =
      procedure([who](const Json& in) { who->perform(in.at(0), in.at(1).get<std::string>()); });
  methods["say_to"] = procedure([who](const Json& in) { who->say_to(in.at(0), in.at(1)); });
}

}  // namespace hamlet::native
