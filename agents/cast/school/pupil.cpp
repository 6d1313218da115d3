// The faculty `coping`: an AgentSpeak mind whose personality grows from what it lives through.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "agents/asl/bot.h"
#include "agents/asl/senses.h"
#include "agents/cast/affect/report.h"
#include "agents/cast/faculties.h"
#include "hamlet/agents/coping/plan_ranker.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

struct PupilSettings {
  coping::Settings settings;
  coping::Emotionality usual;
  double spread = 0;
  std::vector<std::string> beliefs;
};

using SavedLines = std::vector<std::pair<std::string, std::string>>;

coping::Emotionality draw_emotionality(const PupilSettings& shared, Random& random) {
  if (shared.spread == 0) return shared.usual;
  const auto around = [&](double usual) {
    return to_thousandths(usual * (1 + shared.spread * (2 * random.fraction() - 1)));
  };
  return {static_cast<coping::Decay>(random.below(3)), around(shared.usual.rate),
          around(shared.usual.uptake), around(shared.usual.threshold)};
}

class Pupil final : public asl::AslBot {
 public:
  Pupil(std::shared_ptr<const PupilSettings> shared, SavedLines learned)
      : shared_(std::move(shared)),
        learned_(std::move(learned)),
        learner_(shared_->settings, {}, 0),
        ranker_(agent(), learner_) {
    ranker_.on_choice = [this](const std::string& plan, const std::string& situation) {
      turn().report().transition(std::exchange(plan_, plan), plan, situation);
    };
    ranker_.on_evaluation = [this](const std::string& plan, const coping::Outcome& outcome,
                                   double event) {
      Appraisal appraisal{.event = plan};
      for (const std::string& subject : ranker_.subjects()) {
        if (appraisal.cause.empty()) appraisal.cause = asl::person_named(turn(), subject);
      }
      for (const auto& [name, value] : outcome) {
        appraisal.variables.push_back({name, to_thousandths(value)});
      }
      if (const double intensity = to_thousandths(std::min(1.0, std::abs(event))); intensity > 0) {
        appraisal.emotions.push_back({event > 0 ? "joy" : "distress", intensity});
      }
      turn().report().appraisal(std::move(appraisal));
    };
  }

 protected:
  /// Only who is in sight: where they all stand would change at every tick, and matters to no plan.
  void sense(std::vector<bdi::Term>& percepts) override {
    const std::optional<std::uint64_t> seed_before = std::exchange(seed_, turn().world().seed);
    if (!seed_before) initialize();
    if (seed_before && seed_before != seed_) learner_.reseed(turn().random().next());
    if (turn().tick() % kTicksPerSecond == 0) learner_.step();
    if (!std::ranges::equal(turn().agents(), seen_ids_, {}, &Body::id)) {
      seen_ids_.clear();
      seen_.clear();
      for (const Body& body : turn().agents()) {
        seen_ids_.push_back(body.id);
        seen_.push_back(bdi::Term::make("sees", {asl::name_term(body.name)}));
      }
    }
    percepts = seen_;
  }

  void report() override {
    Reporter& report = turn().report();
    if (!report.levels_due()) return;
    report.level(level_group::kEmotion, "joy", learner_.positive());
    report.level(level_group::kEmotion, "distress", learner_.negative());
    express();
    if (turn().tick() < next_full_report_ && !turn().batch().last) return;
    next_full_report_ = turn().tick() + kTicksBetweenFullReports;
    AslBot::report();
    for (const Body& body : turn().agents()) {
      report.level(level_group::kFeeling, body.name, learner_.opinion(lower(body.name)));
    }
    for (const auto& [plan, preference] : learner_.personality().usual_preferences()) {
      if (!check_name(plan)) report.level("preference", plan, preference);
    }
    for (const auto& [key, line] : learner_.personality().save()) {
      report.note("learned." + key, line);
    }
  }

 private:
  static constexpr Tick kTicksBetweenFullReports = Tick{10} * kTicksPerSecond;

  /// Its seed is known only from its first turn.
  void initialize() {
    Random& random = turn().random();
    coping::Personality personality{draw_emotionality(*shared_, random),
                                    draw_emotionality(*shared_, random)};
    for (const auto& [key, line] : learned_) personality.load(key, line);
    learner_ = coping::Learner(shared_->settings, std::move(personality), random.next());
    // Its face shows what passes its threshold. A flare beside it would show the rest too.
    turn().report().note("flare.colour", std::string("white"));
    turn().report().note("flare.size", 0.0);
  }

  void express() {
    const double felt = learner_.expressed();
    std::string face;
    if (felt != 0) face = felt > 0 ? "joy" : "distress";
    if (std::exchange(face_, face) != face) turn().send(Show{{{"expression", face}}});
  }

  std::shared_ptr<const PupilSettings> shared_;
  SavedLines learned_;
  coping::Learner learner_;
  coping::PlanRanker ranker_;
  std::optional<std::uint64_t> seed_;  ///< A fork may bring another.
  std::vector<AgentId> seen_ids_;
  std::vector<bdi::Term> seen_;
  std::string plan_;
  std::string face_;
  Tick next_full_report_ = 0;
};

coping::Settings read_coping_settings(const Section& section) {
  const auto whole = [&](std::string_view key, int least, int most, int usual) {
    return static_cast<int>(section.integer(key, least, most, usual));
  };
  constexpr int kMost = coping::Personality::kMostTrials;
  constexpr std::size_t kMostVariables = 16;
  const int first = whole("first_preference", 0, coping::kMostPreferred, 5);
  const int scatter = whole("preference_spread", 0, coping::kMostPreferred, 0);
  coping::Settings settings{
      .adapts = section.flag("adapts", true),
      .least_first_preference = std::max(0, first - scatter),
      .most_first_preference = std::min(coping::kMostPreferred, first + scatter),
      .initial_period = whole("initial_period", 0, kMost, 15),
      .reactions_teach = section.flag("reactions_teach", false),
      .noise = section.number("noise", 0, 1, 0.3),
      .first_stage = whole("first_stage", 0, kMost, 20),
      .patience = whole("patience", 1, kMost, 3),
      .impression = section.number("impression", 0, 2, 0.5)};
  for (const std::string& name : section.texts("variables")) {
    if (std::ranges::count(settings.variables, lower(name)) == 0) {
      settings.variables.push_back(lower(name));
    }
  }
  if (settings.variables.empty() || settings.variables.size() > kMostVariables) {
    section.fault("variables", "name from 1 to 16 things that an outcome is measured by");
  }
  return settings;
}

SavedLines read_learned(const Section& section, const coping::Settings& settings) {
  SavedLines lines;
  coping::Personality trial;
  for (const auto& [key, value] : section.attributes()) {
    const auto* line = std::get_if<std::string>(&value);
    try {
      if (line == nullptr) throw InputError("expected text");
      trial.load(key, *line);
      lines.emplace_back(key, *line);
    } catch (const InputError& error) {
      section.fault("", key + ": " + error.what());
    }
  }
  for (const auto& entry : trial.weights) {
    if (std::ranges::count(settings.variables, entry.first) > 0) continue;
    section.fault("weights", "this world has no variable " + quote(entry.first));
  }
  return lines;
}

}  // namespace

Faculty read_coping_faculty(const Section& root, const WorldSpec& /*world*/) {
  const Section section = root.section("coping");
  const auto shared = std::make_shared<const PupilSettings>(
      PupilSettings{.settings = read_coping_settings(section),
                    .usual = {.rate = section.number("decay", 0, 0.5, 0.03),
                              .uptake = section.number("uptake", 0, 5, 1),
                              .threshold = section.number("threshold", 0, 0.5, 0.15)},
                    .spread = section.number("spread", 0, 1, 0.5),
                    .beliefs = section.texts("beliefs")});
  return [shared](const Section& member, asl::Script script) -> BotMaker {
    script.beliefs.insert(script.beliefs.end(), shared->beliefs.begin(), shared->beliefs.end());
    return maker_of<Pupil>(std::move(script), shared,
                           read_learned(member.section("learned"), shared->settings));
  };
}

}  // namespace hamlet::cast
