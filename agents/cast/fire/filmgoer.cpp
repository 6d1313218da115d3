// The faculty `attention`: the senses, fear and focus of someone in a burning room.

#include <algorithm>
#include <utility>

#include "agents/asl/bot.h"
#include "agents/asl/senses.h"
#include "agents/cast/affect/report.h"
#include "agents/cast/affect/settings.h"
#include "agents/cast/faculties.h"
#include "agents/cast/fire/judgement.h"
#include "hamlet/agents/affect/simplex.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::cast {
namespace {

using affect::Emotion;
using bdi::Term;

struct FilmgoerSettings {
  fire::Cinema cinema;
  fire::Costs costs;
  bool focused = true;
  double weighing_ms = 0;  ///< The world time that each element takes to weigh.
  attention::FocusSettings focus;
  affect::SimplexSettings simplex;
};

class Filmgoer final : public asl::AslBot {
 public:
  Filmgoer(std::shared_ptr<const FilmgoerSettings> settings, affect::SimplexSettings simplex)
      : settings_(std::move(settings)),
        sensing_(settings_->cinema),
        judgement_(settings_->cinema, settings_->costs),
        focus_(settings_->focus),
        emotions_(std::move(simplex)) {
    agent().define("fire.option", 1, [this](bdi::Call& call) { return call.each(0, options()); });
  }

 protected:
  void sense(std::vector<Term>& percepts) override {
    if (turn().tick() % (affect::kStepMs / kTickMilliseconds) == 0) emotions_.step();
    if (is_out()) {
      impression_ = {};
      attended_ = {};
      is_weighing_ = false;
      percepts.push_back(Term::atom("out"));
      return;
    }
    // A step that is under way is not thought over again.
    if (!turn().moving() && !is_weighing_) look_around();
    // Time is paid in whole ticks, and what is left over is owed at the next look.
    is_weighing_ = owed_ms_ >= kTickMilliseconds;
    if (is_weighing_) owed_ms_ -= kTickMilliseconds;
    if (impression_.alarm) percepts.push_back(Term::atom("alarm"));
    if (impression_.pain > 0) percepts.push_back(Term::atom("danger"));
  }

  void reason() override {
    if (!is_weighing_) AslBot::reason();
  }

  void report() override {
    AslBot::report();
    Reporter& report = turn().report();
    if (!report.levels_due()) return;
    for (const Emotion emotion : {Emotion::kFear, Emotion::kDistress}) {
      report.level(level_group::kEmotion, name_of(emotion), emotions_.intensity(emotion));
    }
    report_mood(report, emotions_.mood());
    report.level("attention", "stress", attention::stress_of(emotions_.mood()));
    report.note("perceived", perceived_);
    report.note("weighed", weighed_);
    if (settings_->focused) report_focus(report);
  }

 private:
  bool is_out() { return !text_attribute(turn().self().shown, "condition").empty(); }

  void look_around() {
    attended_ = sensing_.perceive(turn().batch());
    perceived_ += std::ssize(attended_);
    if (settings_->focused) attended_ = focus_.attend(attended_, emotions_.mood());
    weighed_ += std::ssize(attended_);
    owed_ms_ += settings_->weighing_ms * static_cast<double>(attended_.size());
    impression_ = judgement_.take_in(sensing_, attended_);

    constexpr float kThreatOfAnAlarm = 0.3F;
    const float threat = std::max(impression_.threat, impression_.alarm ? kThreatOfAnAlarm : 0);
    if (threat > 0) {
      emotions_.experience({.name = "death", .consequences = {{"life", -1}}, .likelihood = threat},
                           "");
    }
    if (impression_.pain > 0) {
      emotions_.experience({.name = "pain", .consequences = {{"comfort", -impression_.pain}}}, "");
    }
  }

  Term options() {
    std::vector<Term> steps;
    if (is_out()) return Term::list(steps);
    steps.reserve(fire::kDirections);
    const auto caution = 1 + static_cast<float>(emotions_.intensity(Emotion::kFear));
    for (const auto& [step, exit, utility] : judgement_.options(caution)) {
      steps.push_back(Term::make("step", {Term::number(step.x), Term::number(step.y),
                                          asl::name_term(exit != nullptr ? exit->name : "nowhere"),
                                          Term::number(utility)}));
    }
    return Term::list(steps);
  }

  void report_focus(Reporter& report) const {
    // Any more would not fit into a report.
    constexpr std::size_t kMostDrawn = 1000;
    Field weights(std::min(attended_.size(), kMostDrawn));
    Field cells(3 * weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Cell cell = sensing_.cell_of_element(attended_[i]);
      cells[3 * i] = cell.x;
      cells[3 * i + 1] = cell.y;
      weights[i] = static_cast<std::int32_t>(attended_[i].value * 100);
    }
    report.note("attention.cells", std::move(cells));
    report.note("attention.weights", std::move(weights));
  }

  std::shared_ptr<const FilmgoerSettings> settings_;
  fire::Sensing sensing_;
  fire::Judgement judgement_;
  attention::Focus focus_;
  affect::Simplex emotions_;
  std::span<const attention::Element> attended_;
  fire::Impression impression_;
  std::int64_t perceived_ = 0;
  std::int64_t weighed_ = 0;
  double owed_ms_ = 0;
  bool is_weighing_ = false;  ///< It stands still in this tick, and takes in nothing new.
};

std::vector<double> read_interests(const Section& section, const std::vector<double>& usual) {
  return {section.number("danger", 0, 1, usual[0]), section.number("exits", 0, 1, usual[1]),
          section.number("agents", 0, 1, usual[2])};
}

attention::FocusSettings read_focus(const Section& section) {
  attention::FocusSettings focus{
      .limit = static_cast<std::size_t>(section.integer("l", 1, 1'000'000, 600)),
      .share = section.number("k", 0, 1, 0.8),
      .interests = read_interests(section.section("interests"), {0.3, 0.7, 0}),
      .rise = section.number("rise", 0, 1, 0.1),
      .fall = section.number("fall", 0, 1, 0.1),
      .best_stress = section.number("best_stress", 0, 1, 0.5),
      .sharpness = section.number("sharpness", 0, 100, 4)};
  focus.anxious_interests = read_interests(section.section("anxious_interests"), focus.interests);
  try {
    focus.check();
  } catch (const InputError& error) {
    section.fault("", error.what());
    return {.interests = {1}};
  }
  return focus;
}

fire::Costs read_costs(const Section& section) {
  fire::Costs costs;
  const auto read = [&](std::string_view key, float& cost) {
    cost = static_cast<float>(section.number(key, 0, 1000, cost));
  };
  read("flames", costs.flames);
  read("smoke", costs.smoke);
  read("heat", costs.heat);
  read("crowd", costs.crowd);
  read("nearby", costs.nearby);
  read("route", costs.route);
  read("smoke_ahead", costs.smoke_ahead);
  read("spread", costs.spread);
  costs.waypoints =
      static_cast<std::uint32_t>(section.integer("waypoints", 1, 64, costs.waypoints));
  return costs;
}

fire::Cinema read_cinema(const Section& root, const WorldSpec& world) {
  const Section rules = root.section("rules");
  if (!rules.has("fire")) rules.fault("", "the faculty 'attention' needs [rules.fire]");
  std::vector<Place> doors;
  // The rule module reports what is wrong with the exits and the map.
  for (const std::string& name : rules.section("fire").texts("exits")) {
    const Place* door = world.find_place(name);
    if (door != nullptr && world.map->size.z == 1) doors.push_back(*door);
  }
  return {*world.map, doors};
}

}  // namespace

Faculty read_attention_faculty(const Section& root, const WorldSpec& world) {
  const Section section = root.section("focus");
  const auto settings = std::make_shared<const FilmgoerSettings>(FilmgoerSettings{
      .cinema = read_cinema(root, world),
      .costs = read_costs(root.section("costs")),
      .focused = section.flag("enabled", true),
      .weighing_ms = section.number("weighing_ms", 0, 1000, 0),
      .focus = read_focus(section),
      .simplex = {.goals = {{"life"}, {"comfort"}},
                  .brooding = section.number("brooding", 0, 0.9, 0.5),
                  .mood_pull_ms = 1000 * section.number("mood_pull", 1, 3600, 5)}});
  return [settings](const Section& member, asl::Script script) -> BotMaker {
    affect::SimplexSettings simplex = settings->simplex;
    simplex.personality = read_personality(member.section("personality"));
    return maker_of<Filmgoer>(std::move(script), settings, std::move(simplex));
  };
}

}  // namespace hamlet::cast
