// The environments for reinforcement learning. Their Python side is hamlet/rl/library.py.

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/log.h"
#include "engine/loader/world_spec.h"
#include "hamlet/proto/text.h"
#include "lab/learning/vector_environment.h"
#include "native/api.h"
#include "proto/gamebots/command_lines.h"
#include "proto/gamebots/server_lines.h"

namespace hamlet::native {
namespace {

using learning::Environment;
using learning::Outcome;
using learning::VectorEnvironment;

template <class Element>
std::span<Element> array_argument(Element* first, std::size_t size, std::size_t wanted) {
  if (size != wanted) {
    throw InputError(fmt::format("an array has {} elements, and not {}", size, wanted));
  }
  return {&required(first), size};
}

learning::CodingSpec coding_spec_from(const nlohmann::json& coding) {
  const auto radius = std::clamp<std::int64_t>(coding.at("radius"), -1, INT32_MAX);
  return {static_cast<std::int32_t>(radius), coding.at("planes"), coding.at("actions")};
}

Tick steps_from_json(const nlohmann::json& number) {
  if (number.is_number_integer() && number >= 1 && number <= WorldSpec::kMostTicks) return number;
  throw InputError(fmt::format("max_steps and ticks_per_step must be whole numbers from 1 to {}",
                               WorldSpec::kMostTicks));
}

std::shared_ptr<const learning::Task> task_from(const char* text) {
  const nlohmann::json given = json_argument(text);
  learning::Task task{.cast = BuiltInCast(given.at("world"), given.at("settings")),
                      .coding = learning::Coding(coding_spec_from(given.at("coding"))),
                      .learners = given.at("learners"),
                      .without = given.at("without"),
                      .ticks_per_step = steps_from_json(given.at("ticks_per_step"))};
  if (task.learners.empty()) throw InputError("there must be a learner");
  const std::vector<std::string> cast = task.cast.world().cast_names();
  for (const std::string& name : task.learners) {
    const std::string hint = is_listed(cast, name) ? "" : did_you_mean(name, cast);
    if (!hint.empty())
      log::warning("{} is not in the cast, so joins as a guest{}", quote(name), hint);
  }
  if (const auto& steps = given.at("max_steps"); !steps.is_null()) {
    task.ticks = 1 + steps_from_json(steps) * task.ticks_per_step;
  }
  if (const auto& steps = given.at("max_episode_steps"); !steps.is_null()) {
    task.cut_at = 1 + steps_from_json(steps) * task.ticks_per_step;
  }
  if (const auto& folder = given.at("record"); !folder.is_null()) task.record = folder;
  return std::make_shared<const learning::Task>(std::move(task));
}

/// What a Python bot knows, as far as a coding reads it.
class BotKnowledge {
 public:
  BotKnowledge(const char* text, const char* cells) {
    const nlohmann::json given = json_argument(text);
    map_ = {triple<Cell>(given.at("size")), std::string(text_argument(cells))};
    const Cell size = map_.size;
    if (std::min({size.x, size.y, size.z}) < 0 ||
        1.0 * size.x * size.y * size.z != static_cast<double>(map_.cells.size())) {
      throw InputError("the map's size does not match its cells");
    }
    for (const auto& place : given.at("places")) {
      places_.push_back({place.at(0), triple<Cell>(place.at(1)), triple<Cell>(place.at(2))});
    }
    batch_.self.location = triple<Vec3>(given.at("location"));
    for (const auto& body : given.at("agents")) {
      batch_.agents.push_back({.name = body.at(0),
                               .location = triple<Vec3>(body.at(1)),
                               .shown = attributes(body.at(2))});
    }
    batch_.items = items(given.at("items"));
    batch_.carried = items(given.at("carried"));
    batch_.percepts = attributes(given.at("percepts"));
  }

  learning::Knowledge get() const { return {map_, places_, batch_}; }

 private:
  template <class Triple>
  static Triple triple(const nlohmann::json& list) {
    const auto part = [&](std::size_t index) {
      constexpr std::int64_t kFar = 500'000'000;  // So that no distance overflows.
      return static_cast<std::int32_t>(std::clamp<std::int64_t>(list.at(index), -kFar, kFar));
    };
    return {part(0), part(1), part(2)};
  }

  static std::vector<Item> items(const nlohmann::json& list) {
    std::vector<Item> items;
    for (const auto& item : list) {
      items.push_back({item.at(0), item.at(1), triple<Vec3>(item.at(2))});
    }
    return items;
  }

  static Value value(const nlohmann::json& given) {
    if (given.is_boolean()) return given.get<bool>();
    if (given.is_number_integer()) return given.get<std::int64_t>();
    if (given.is_number()) return given.get<double>();
    if (given.is_string()) return given.get<std::string>();
    return given.get<Field>();
  }

  static Attributes attributes(const nlohmann::json& table) {
    Attributes attributes;
    for (const auto& [name, given] : table.items()) attributes.push_back({name, value(given)});
    return attributes;
  }

  Grid map_;
  std::vector<Place> places_;
  Batch batch_;
};

/// The command's name, and then its fields.
struct CommandAsJson {
  nlohmann::json list;

  void operator()(const auto& value, const CommandField& /*field*/) { add(value); }
  void one_of(const auto& any, std::initializer_list<CommandField> /*fields*/) {
    std::visit([&](const auto& value) { add(value); }, any);
  }
  void add(const auto& value) { list.push_back(value); }
  void add(const Vec3& at) { list.push_back({at.x, at.y, at.z}); }
  void add(const Attributes& /*attributes*/) {}  // No action has any.
};

learning::Arrays results_argument(const VectorEnvironment& all, float* observations,
                                  std::size_t floats, Outcome* outcomes, std::size_t count) {
  return {array_argument(observations, floats, all.size() * all.observation_size()),
          array_argument(outcomes, count, all.size())};
}

}  // namespace

extern "C" Status hamlet_coding_of_world(const char* world, const char* settings,
                                         const char** coding) {
  return guarded([&] {
    WorldSource source =
        WorldSource::open(std::string(text_argument(world)), json_argument(settings));
    const Setting all = load_settings(source);
    SettingsReader reader(all);
    const learning::CodingSpec spec =
        learning::read_coding(reader.root(), read_world_spec(reader.root(), source));
    reader.throw_faults();
    json_result({{"radius", spec.radius}, {"planes", spec.planes}, {"actions", spec.actions}},
                coding);
  });
}

extern "C" Status hamlet_coding_new(const char* spec, Handle* coding) {
  return guarded(
      [&] { required(coding) = make<learning::Coding>(coding_spec_from(json_argument(spec))); });
}

extern "C" Status hamlet_coding_observe(Handle handle, const char* knowledge, const char* cells,
                                        float* observation, std::size_t floats) {
  return guarded([&] {
    const Use<learning::Coding> coding(handle);
    coding->observe(BotKnowledge(knowledge, cells).get(),
                    array_argument(observation, floats, coding->size()));
  });
}

extern "C" Status hamlet_coding_command(Handle handle, const char* knowledge, const char* cells,
                                        std::int64_t action, const char** command) {
  return guarded([&] {
    std::visit(
        [&]<class Kind>(const Kind& chosen) {
          CommandAsJson written{nlohmann::json::array({Kind::kSpelling.name})};
          Kind::fields(chosen, written);
          json_result(written.list, command);
        },
        Use<learning::Coding>(handle)->command(action, BotKnowledge(knowledge, cells).get()));
  });
}

extern "C" Status hamlet_environment_new(const char* task, Handle* environment) {
  return guarded([&] { required(environment) = make<Environment>(task_from(task)); });
}

/// Of the same task, and with no episode.
extern "C" Status hamlet_environment_twin(Handle handle, Handle* twin) {
  return guarded([&] { required(twin) = make<Environment>(Use<Environment>(handle)->task()); });
}

/// A seed below 0 is the next one.
extern "C" Status hamlet_environment_reset(Handle handle, std::int64_t seed) {
  return guarded([&] {
    Use<Environment>(handle)->reset(seed < 0 ? std::nullopt : std::optional<std::uint64_t>(seed));
  });
}

extern "C" Status hamlet_environment_finish(Handle handle) {
  return guarded([&] { Use<Environment>(handle)->finish(); });
}

/// `lines` are commands in the text dialect.
extern "C" Status hamlet_environment_send(Handle handle, std::size_t learner, const char* lines) {
  return guarded([&] {
    const Use<Environment> environment(handle);
    gamebots::Line line;
    for (const std::string_view text : split_lines(text_argument(lines))) {
      line.parse(text);
      if (auto command = gamebots::decode_command(line)) environment->send(learner, *command);
    }
  });
}

/// An action below 0 is none.
extern "C" Status hamlet_environment_step(Handle handle, const std::int64_t* actions,
                                          std::size_t count) {
  return guarded([&] {
    const Use<Environment> environment(handle);
    const auto given = array_argument(actions, count, environment->task()->learners.size());
    for (std::size_t learner = 0; learner < count; ++learner) {
      if (given[learner] >= 0) environment->act(learner, given[learner]);
    }
    environment->step();
  });
}

/// `batches` are in the text dialect, with an empty line after each.
extern "C" Status hamlet_environment_read(Handle handle, float* observations, std::size_t floats,
                                          Outcome* outcomes, std::size_t count,
                                          const char** batches) {
  return guarded([&] {
    const Use<Environment> environment(handle);
    const learning::Task& task = *environment->task();
    const std::size_t size = task.coding.size();
    const learning::Arrays results{
        array_argument(observations, floats, task.learners.size() * size),
        array_argument(outcomes, count, task.learners.size())};
    std::string lines;
    for (std::size_t learner = 0; learner < count; ++learner) {
      environment->observe(learner, results.observations.subspan(learner * size, size));
      results.outcomes[learner] = environment->outcome(learner);
      gamebots::encode(environment->batch(learner), lines);
      lines += '\n';
    }
    text_result(std::move(lines), batches);
  });
}

extern "C" Status hamlet_environment_welcome(Handle handle, std::size_t learner,
                                             const char** welcome) {
  return guarded([&] {
    std::string lines;
    gamebots::encode(Use<Environment>(handle)->welcome(learner), lines);
    text_result(std::move(lines), welcome);
  });
}

extern "C" Status hamlet_environment_save(Handle handle, Handle* saved) {
  return guarded(
      [&] { required(saved) = make<Environment::Saved>(Use<Environment>(handle)->save()); });
}

extern "C" Status hamlet_environment_restore(Handle handle, Handle saved) {
  return guarded([&] { Use<Environment>(handle)->restore(*Use<Environment::Saved>(saved)); });
}

extern "C" Status hamlet_vector_new(const char* task, std::size_t size, std::int32_t autoreset,
                                    std::size_t threads, Handle* vector) {
  return guarded([&] {
    required(vector) = make<VectorEnvironment>(
        task_from(task), size, static_cast<learning::Autoreset>(autoreset), threads);
  });
}

extern "C" Status hamlet_vector_reset(Handle handle, const std::int64_t* seeds, float* observations,
                                      std::size_t floats, Outcome* outcomes, std::size_t count) {
  return guarded([&] {
    const Use<VectorEnvironment> all(handle);
    all->reset(array_argument(seeds, count, all->size()),
               results_argument(*all, observations, floats, outcomes, count));
  });
}

extern "C" Status hamlet_vector_step(Handle handle, const std::int64_t* actions,
                                     float* observations, std::size_t floats, Outcome* outcomes,
                                     std::size_t count, float* last_observations,
                                     Outcome* last_outcomes) {
  return guarded([&] {
    const Use<VectorEnvironment> all(handle);
    all->step(array_argument(actions, count, all->size()),
              results_argument(*all, observations, floats, outcomes, count),
              results_argument(*all, last_observations, floats, last_outcomes, count));
  });
}

extern "C" Status hamlet_vector_finish(Handle handle) {
  return guarded([&] { Use<VectorEnvironment>(handle)->finish(); });
}

}  // namespace hamlet::native
