#include "hamlet/engine/engine.h"

#include <iterator>
#include <map>
#include <stdexcept>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "base/log.h"
#include "engine/embed/bot_seat.h"
#include "engine/record/recorder.h"
#include "engine/session/tally.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"

namespace hamlet {
namespace {

template <class Element>
void prepend(std::vector<Element>& earlier, std::vector<Element>& list) {
  list.insert(list.begin(), std::move_iterator(earlier.begin()), std::move_iterator(earlier.end()));
}

/// Swaps the lists, so that both keep their memory. std::swap would take five times as long.
void take_batch(Batch& from, Batch& to) {
  auto& [tick, last, missed, self, place, moving, carried, agents, items, speech, events,
         percepts] = from;
  to.tick = tick;
  to.last = last;
  to.missed = missed;
  to.self = self;
  if (to.place != place) to.place = place;
  to.moving = moving;
  to.carried.swap(carried);
  to.agents.swap(agents);
  to.items.swap(items);
  to.speech.swap(speech);
  to.events.swap(events);
  to.percepts.swap(percepts);
}

/// Keeps what the session sends, for the engine's owner to ask for.
struct SteeredSeat final : Link {
  void send(const Welcome&) override {}
  void send(Batch& next) override {
    if (std::exchange(has_batch_of_step, true)) {
      prepend(batch.speech, next.speech);
      prepend(batch.events, next.events);
    }
    take_batch(next, batch);
  }
  bool wants_only_news() const override { return step_goes_on; }
  void send(const Error& error) override { refusal = error.text; }
  void close(const Farewell&) override {}

  Batch batch;
  std::string refusal;
  // In a step of several ticks.
  bool has_batch_of_step = false;
  bool step_goes_on = false;
};

using Occupant = std::variant<BotSeat, SteeredSeat>;
/// A map, since the session holds their addresses.
using Occupants = std::map<AgentId, Occupant>;

SessionOptions checked_options(const WorldSpec& spec, const EngineOptions& options) {
  const Tick ticks = options.ticks.value_or(spec.ticks);
  if (ticks < 0 || ticks > WorldSpec::kMostTicks) {
    throw InputError(
        fmt::format("ticks must be from 0 to {}, not {}", WorldSpec::kMostTicks, ticks));
  }
  for (const MessageKind kind : kMessageKinds) {
    const double rate = options.loss[kind];
    if (rate >= 0 && rate <= 1) continue;
    throw InputError(fmt::format("a rate of loss must be from 0 to 1, not {}", rate));
  }
  return {
      .seed = options.seed, .ticks = ticks, .loss = options.loss, .keeps_hash = options.keeps_hash};
}

}  // namespace

struct Engine::Snapshot::Data {
  WorldDefinition world;
  SessionOptions options;
  SessionState session;
  Occupants occupants;
  Tally tally;
  std::optional<Ending> ending;
};

struct Engine::State {
  State(WorldDefinition definition, const EngineOptions& options)
      : world(std::move(definition)),
        session(*world.spec_, checked_options(*world.spec_, options)),
        tally(world.name(), options.seed, world.spec_->outcomes) {
    session.watch(tally);
  }

  explicit State(const Snapshot::Data& saved)
      : world(saved.world),
        occupants(saved.occupants),
        session(*world.spec_, saved.options, saved.session,
                [this](AgentId agent) -> Link& {
                  return std::visit([](Link& link) -> Link& { return link; }, occupants.at(agent));
                }),
        tally(saved.tally),
        ending(saved.ending) {
    session.watch(tally);
    for (auto& [agent, occupant] : occupants) {
      if (auto* bot = std::get_if<BotSeat>(&occupant)) bot->move_to(session);
    }
  }

  ~State() {
    try {
      if (recorder) end(false, "the engine was destroyed");
    } catch (const std::exception& error) {
      log::error("{}", error.what());
    }
  }

  void require_open(std::string_view call) const {
    if (!ending) return;
    throw std::logic_error(fmt::format("{}(): the session is over: {}", call, ending->reason));
  }

  void require_hash(std::string_view call) const {
    if (session.options().keeps_hash) return;
    throw std::logic_error(fmt::format("{}(): the engine was made with keeps_hash = false", call));
  }

  /// `join` gives the occupant its seat, whose number is not known until then.
  template <class JoinSession>
  AgentId admit(Occupant occupant, JoinSession join) {
    Occupants newcomer;
    newcomer.emplace(0, std::move(occupant));
    auto node = newcomer.extract(0);
    try {
      node.key() = join(node.mapped());
    } catch (const ProtocolError& error) {
      throw InputError(error.what());
    }
    return occupants.insert(std::move(node)).position->first;
  }

  Occupant& occupant(AgentId agent) {
    const auto found = occupants.find(agent);
    if (found == occupants.end()) throw InputError(fmt::format("nobody has seat {}", agent));
    return found->second;
  }

  SteeredSeat& steered(AgentId agent) {
    if (auto* seat = std::get_if<SteeredSeat>(&occupant(agent))) return *seat;
    throw InputError(fmt::format("a bot has seat {}; to steer an agent, use join()", agent));
  }

  void end(bool complete, const std::string& reason) {
    if (ending) return;
    session.finish(reason);
    ending = tally.summary(complete, reason).ending;
    if (const auto finished = std::move(recorder)) finished->finish(*ending);
  }

  WorldDefinition world;
  Occupants occupants;
  Session session;
  Tally tally;
  std::unique_ptr<Recorder> recorder;
  std::optional<Ending> ending;
  Reply reply;  ///< A member, so that its buffers are reused.
};

Engine::Engine(WorldDefinition world, const EngineOptions& options)
    : state_(std::make_unique<State>(std::move(world), options)) {}
Engine::Engine(const Snapshot& snapshot) : state_(std::make_unique<State>(*snapshot.data_)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

AgentId Engine::seat(const std::string& name, std::shared_ptr<Bot> bot, Attributes shown) {
  state_->require_open("seat");
  if (!bot) throw InputError("seat(): the bot is null; to steer an agent yourself, use join()");
  return state_->admit(BotSeat(std::move(bot)), [&](Occupant& occupant) {
    return std::get<BotSeat>(occupant).join(state_->session, name, std::move(shown));
  });
}

AgentId Engine::join(const std::string& name, Attributes shown) {
  state_->require_open("join");
  return state_->admit(SteeredSeat(), [&](Occupant& occupant) {
    return state_->session.join(std::get<SteeredSeat>(occupant),
                                {.name = name, .shown = std::move(shown), .free_running = true});
  });
}

void Engine::leave(AgentId agent) {
  state_->require_open("leave");
  state_->occupant(agent);
  state_->session.leave(agent);
  state_->occupants.erase(agent);
}

Welcome Engine::welcome(AgentId agent) const {
  state_->occupant(agent);
  return state_->session.welcome_of(state_->session.seats()[agent]);
}

const Batch& Engine::batch(AgentId agent) const { return state_->steered(agent).batch; }

void Engine::send(AgentId agent, Command command) {
  state_->require_open("send");
  SteeredSeat& seat = state_->steered(agent);
  if (const auto error = check(command)) throw InputError(error->text);
  // The session tells of a tick's limit only once, but every command that it drops must throw.
  const std::vector<Command>& queued = state_->session.seats()[agent].outbox.commands;
  const std::size_t before = queued.size();
  state_->reply.commands.clear();
  state_->reply.commands.push_back(std::move(command));
  state_->session.submit(agent, state_->reply);
  if (queued.size() == before) throw InputError(seat.refusal);
}

bool Engine::step(Tick ticks) {
  state_->require_open("step");
  if (ticks < 1) throw InputError(fmt::format("step(): ticks must be 1 or more, not {}", ticks));
  Session& session = state_->session;
  for (Tick tick = 1; tick <= ticks && !session.at_last_tick(); ++tick) {
    for (auto& [agent, occupant] : state_->occupants) {
      auto* seat = std::get_if<SteeredSeat>(&occupant);
      if (seat == nullptr) continue;
      if (tick == 1) seat->has_batch_of_step = false;
      seat->step_goes_on = tick < ticks;
    }
    session.advance();
  }
  if (!session.at_last_tick()) return true;
  const Ending ending = session.ending();
  state_->end(ending.complete, ending.reason);
  if (!ending.complete) throw InputError(ending.reason);
  return false;
}

void Engine::run() {
  while (!is_over()) step();
}

void Engine::end(const std::string& reason) { state_->end(true, reason); }

Engine::Snapshot Engine::save() const {
  const State& now = *state_;
  for (const auto& [agent, occupant] : now.occupants) {
    const auto* seat = std::get_if<BotSeat>(&occupant);
    if (seat == nullptr || dynamic_cast<const UnsavableBot*>(&seat->bot()) == nullptr) continue;
    throw std::logic_error(
        fmt::format("save(): {}'s mind cannot be saved; record the session, and fork the recording",
                    now.session.seats()[agent].name));
  }
  return Snapshot(std::make_shared<const Snapshot::Data>(Snapshot::Data{
      now.world, now.session.options(), now.session.save(), now.occupants, now.tally, now.ending}));
}

void Engine::restore(const Snapshot& snapshot) {
  if (state_->recorder) {
    throw std::logic_error("restore(): a recording holds one history; end() it first");
  }
  *this = Engine(snapshot);
}

void Engine::record(const std::string& path, bool overwrite) {
  State& state = *state_;
  state.require_open("record");
  state.require_hash("record");
  if (tick() > 0 || state.recorder) {
    throw std::logic_error("record(): call it once, before the first step");
  }
  const SessionOptions& options = state.session.options();
  RecordingHeader header =
      describe_session(*state.world.source_, *state.world.spec_, options.seed, options.loss);
  header.ticks = options.ticks;
  try {
    state.recorder = std::make_unique<Recorder>(
        path, overwrite ? Recorder::IfPresent::kOverwrite : Recorder::IfPresent::kRefuse, header);
  } catch (const RecordingExists& error) {
    throw RecordingExists(fmt::format("{}, or call record() with overwrite = true", error.what()));
  }
  state.session.watch(*state.recorder);
}

Tick Engine::tick() const { return state_->session.tick(); }

std::uint64_t Engine::hash() const {
  state_->require_hash("hash");
  return state_->session.state().hash;
}

std::vector<Body> Engine::bodies() const {
  std::vector<Body> bodies;
  for (const Actor& actor : state_->session.state().actors) {
    if (actor.present()) bodies.push_back(actor.body);
  }
  return bodies;
}

std::int64_t Engine::score(AgentId agent) const {
  state_->occupant(agent);
  const WorldState& world = state_->session.state();
  return world.is_present(agent) ? world.actor(agent).score : 0;
}

const std::vector<Event>& Engine::events() const { return state_->session.results().events; }

std::vector<Speech> Engine::speech() const {
  std::vector<Speech> speech;
  for (const Utterance& said : state_->session.results().speech) speech.push_back(said.speech);
  return speech;
}

bool Engine::is_over() const { return state_->ending.has_value(); }

bool Engine::timed_out() const { return state_->session.timed_out(); }

const std::string& Engine::ending() const {
  static const std::string none;
  return is_over() ? state_->ending->reason : none;
}

const Attributes& Engine::outcome() const {
  static const Attributes none;
  return is_over() ? state_->ending->outcome : none;
}

}  // namespace hamlet
