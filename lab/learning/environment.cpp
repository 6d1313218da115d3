#include "lab/learning/environment.h"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "engine/record/recorder.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet::learning {

void Environment::reset(std::optional<std::uint64_t> seed) {
  if (seed > kGreatestSeed) throw InputError("a seed must be below 2^53");
  finish();
  state_.first_seed = seed.value_or(state_.first_seed);
  state_.episodes = seed ? 0 : state_.episodes + 1;
  if (!seed) seed = mix(mix(state_.first_seed, "episode"), state_.episodes) & kGreatestSeed;

  const Task& task = *task_;
  Engine engine(task.cast.world(),
                {.seed = *seed, .ticks = task.ticks, .keeps_hash = task.record.has_value()});
  std::vector<std::string> absent = task.without;
  const std::vector<std::string> cast = task.cast.world().cast_names();
  state_.learners.clear();
  for (const std::string& name : task.learners) {
    const AgentId agent = engine.join(name);
    state_.learners.push_back({.agent = agent,
                               .welcome = engine.welcome(agent),
                               .outcome = {.seed = static_cast<std::int64_t>(*seed)}});
    if (is_listed(cast, name)) absent.push_back(name);
  }
  task.cast.seat_all(engine, absent);
  engine_ = std::move(engine);
  try {
    if (task.record) start_recording(*seed);
    play(1);
  } catch (...) {
    engine_.reset();
    throw;
  }
  for (Learner& learner : state_.learners) learner.outcome.reward = 0;
}

void Environment::start_recording(std::uint64_t seed) {
  const std::filesystem::path folder = *task_->record;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(printable(folder.string()) + ": " + error.message());
  // Opening is the test, since another process may want the same name at the same time.
  for (int number = 1;; ++number) {
    try {
      return engine_->record(folder / fmt::format("seed{}-{}.hamlet", seed, number));
    } catch (const RecordingExists&) {
      continue;
    }
  }
}

void Environment::finish() {
  std::optional<Engine> engine = std::exchange(engine_, std::nullopt);
  if (engine && task_->record) engine->end("the learner left the episode");
}

void Environment::require_episode() const {
  if (!engine_) throw std::logic_error("call reset() first");
}

const Environment::Learner& Environment::at(std::size_t learner) const {
  require_episode();
  if (learner >= state_.learners.size()) throw InputError("there is no such learner");
  return state_.learners[learner];
}

Knowledge Environment::knowledge(const Learner& learner) const {
  return {*learner.welcome.map, learner.welcome.places, *learner.batch};
}

void Environment::send(std::size_t learner, Command command) {
  const AgentId agent = at(learner).agent;
  if (!engine_->is_over()) engine_->send(agent, std::move(command));
}

void Environment::act(std::size_t learner, std::int64_t action) {
  send(learner, task_->coding.command(action, knowledge(at(learner))));
}

void Environment::follow_map(Learner& learner) {
  for (const Event& event : learner.batch->events) {
    const std::optional<CellNews> news = cell_news_in(event, *learner.welcome.map);
    if (!news) continue;
    // Copy on write: with owners beyond its own two pointers, the map is the world's or a saved
    // state's too.
    if (learner.changed_map.use_count() != 2) {
      learner.welcome.map = learner.changed_map = std::make_shared<Grid>(*learner.welcome.map);
    }
    learner.changed_map->cells[learner.changed_map->index_of(news->cell)] = news->kind;
  }
}

void Environment::update_outcome(Learner& learner) const {
  Outcome& outcome = learner.outcome;
  const bool is_over = engine_->is_over();
  const bool timed_out = is_over && engine_->timed_out();
  const std::int64_t score = engine_->score(learner.agent);
  const bool is_dead = text_attribute(learner.batch->self.shown, "condition") == "dead";
  outcome.reward = score - std::exchange(outcome.score, score);
  outcome.tick = learner.batch->tick;
  outcome.terminated = is_dead || (is_over && !timed_out) ? 1 : 0;
  outcome.truncated = timed_out || (task_->cut_at && outcome.tick >= *task_->cut_at) ? 1 : 0;
}

void Environment::play(Tick ticks) {
  if (!engine_->is_over()) engine_->step(ticks);
  for (Learner& learner : state_.learners) {
    learner.batch = &engine_->batch(learner.agent);
    follow_map(learner);
    update_outcome(learner);
  }
}

void Environment::step() {
  require_episode();
  play(task_->ticks_per_step);
}

void Environment::observe(std::size_t learner, std::span<float> out) const {
  task_->coding.observe(knowledge(at(learner)), out);
}

Environment::Saved Environment::save() const {
  require_episode();
  for (const std::string& name : task_->cast.world().cast_names()) {
    if (is_listed(task_->learners, name) || is_listed(task_->without, name)) continue;
    throw std::logic_error(
        name + "'s mind cannot be copied; let a learner take that role, or list it in `without`");
  }
  return {task_, engine_->save(), state_};
}

void Environment::restore(const Saved& saved) {
  if (task_->record || saved.task->record) {
    throw std::logic_error("a recording holds one history, so nothing is restored with `record`");
  }
  engine_.emplace(saved.engine);
  task_ = saved.task;
  state_ = saved.state;
  for (Learner& learner : state_.learners) learner.batch = &engine_->batch(learner.agent);
}

}  // namespace hamlet::learning
