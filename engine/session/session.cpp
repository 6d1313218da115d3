#include "engine/session/session.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "base/secrets.h"
#include "engine/world/interventions.h"
#include "engine/world/known_map.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"

namespace hamlet {
namespace {

std::vector<std::string> reserved_names(const WorldSpec& spec, const SessionOptions& options) {
  if (options.resumes) return options.resumes->names;
  std::vector<std::string> names;
  names.reserve(spec.cast.size() + options.invited.size());
  for (const CastMember& member : spec.cast) {
    names.push_back(is_listed(options.without, member.name) ? "" : member.name);
  }
  names.insert(names.end(), options.invited.begin(), options.invited.end());
  return names;
}

SimulationState first_state(const WorldSpec& spec, const SessionOptions& options) {
  if (options.resumes) return {options.resumes->world, options.resumes->network};
  SimulationState state{initial_state(spec, options.seed)};
  state.world.keeps_hash = options.keeps_hash;
  return state;
}

template <class Element>
void append(std::vector<Element>& to, std::vector<Element>& from) {
  std::ranges::move(from, std::back_inserter(to));
}

/// As an assignment, but quicker, since most parts are empty in most ticks.
void copy_results(const Results& from, Results& to) {
  const auto copy = [](const auto& source, auto& target) {
    if (!source.empty() || !target.empty()) target = source;
  };
  const auto& [speech, events, poses, hash, scores, display, cells] = from;
  copy(speech, to.speech);
  copy(events, to.events);
  copy(poses, to.poses);
  to.hash = hash;
  copy(scores, to.scores);
  copy(display, to.display);
  copy(cells, to.cells);
}

/// Once a tick, so that a flood of commands causes no flood of errors.
void refuse_excess(Seat& seat, std::size_t limit, std::string_view what) {
  if (std::exchange(seat.outbox.told_of_limit, true)) return;
  seat.link->send(
      Error(error_code::kLimit,
            fmt::format("the limit is {} {} a tick; the rest are dropped", limit, what)));
}

/// Every onlooker is sent them, so more would let one agent choke the others' connections.
constexpr std::size_t kMostWeightOnShow = 4 * limits::kAttributeBytes;

std::size_t weight_on_show(const Command& command) {
  if (const auto* act = std::get_if<Act>(&command)) return weight(act->attributes);
  const auto* show = std::get_if<Show>(&command);
  return show != nullptr ? weight(show->attributes) : 0;
}

bool shows_too_much(const Outbox& outbox, const Command& command) {
  std::size_t total = weight_on_show(command);
  if (total == 0) return false;
  for (const Command& earlier : outbox.commands) total += weight_on_show(earlier);
  return total > kMostWeightOnShow;
}

}  // namespace

Session::Session(const WorldSpec& spec, SessionOptions options)
    : spec_(spec),
      options_(std::move(options)),
      simulation_(spec, options_.loss, first_state(spec, options_)),
      director_(spec, options_.seed,
                options_.resumes ? options_.resumes->director : DirectorState()),
      seats_(reserved_names(spec, options_), spec.seats) {
  if (!options_.resumes) return;
  for (Seat& seat : seats_) seat.in_world = seat.reserved && state().is_present(seat.id);
  for (const AgentId agent : options_.resumes->leaving) {
    seats_[agent].reserved = false;
    seats_[agent].departs = someone_departs_ = true;
  }
}

Session::Session(const WorldSpec& spec, SessionOptions options, SessionState saved,
                 const std::function<Link&(AgentId)>& link_of)
    : spec_(spec),
      options_(std::move(options)),
      simulation_(spec, options_.loss, std::move(saved.simulation)),
      director_(spec, options_.seed, saved.director),
      seats_(std::move(saved.seats)),
      frame_(std::move(saved.frame)),
      interventions_(std::move(saved.interventions)),
      held_(std::move(saved.held)) {
  for (Seat& seat : seats_) {
    someone_departs_ = someone_departs_ || seat.departs;
    if (seat.link == nullptr) continue;
    seat.link = &link_of(seat.id);
    ++connected_;
    if (seat.join.free_running) ++free_runners_;
    if (seat.awaited) ++awaited_;
  }
}

SessionState Session::save() const {
  return {simulation_.save(), director_.saved(), seats_, frame_, interventions_, held_};
}

void Session::retell(const Frame& frame) const {
  for (FrameSink* sink : sinks_) sink->take(frame);
}

Seat& Session::claim(const Join& join) {
  const bool has_one_seat = options_.resumes && !options_.resumes->sole_agent.empty();
  Seat& seat = seats_.claim(has_one_seat ? options_.resumes->sole_agent : join.name);
  seat.join.shown = join.shown;
  seat.seed = agent_seed(spec_, options_.seed, seat.name);
  seat.missed = 0;
  if (join.resumable && options_.grace.count() > 0) seat.secret = make_secret();
  return seat;
}

Seat& Session::reclaim(const Join& join) {
  Seat* const seat = seats_.find(join.name);
  if (seat == nullptr || !is_secret(seat->secret, join.secret)) {
    throw ProtocolError(error_code::kSeatLost,
                        fmt::format("no seat is held for {} under that secret, as happens once the "
                                    "grace time is over; join afresh",
                                    quote(join.name)));
  }
  // The agent may learn of a broken connection before we do.
  Link* const stale = seat->link;
  detach(*seat);
  if (stale != nullptr) stale->close({"the seat was resumed on another connection"});
  return *seat;
}

AgentId Session::join(Link& link, const Join& join) {
  if (const auto error = check(join)) throw ProtocolError(*error);
  Seat& seat = join.secret.empty() ? claim(join) : reclaim(join);
  seat.link = &link;
  Attributes shown = std::move(seat.join.shown);
  seat.join = join;
  seat.join.shown = std::move(shown);
  seat.join.token = seat.join.secret = "";
  if (seat.in_world) note_untold_cells(seat);
  ++connected_;
  if (join.free_running) ++free_runners_;
  Welcome welcome = welcome_of(seat);
  if (join.skip_map) welcome.map = nullptr;
  welcome.secret = seat.secret;
  if (!seat.secret.empty()) welcome.grace = std::chrono::duration<double>(options_.grace).count();
  link.send(welcome);
  return seat.id;
}

Welcome Session::welcome_of(const Seat& seat) const {
  Welcome welcome{.id = seat.id,
                  .name = seat.name,
                  .world = spec_.name,
                  .seed = agent_seed(spec_, options_.seed, seat.name),
                  .loss = options_.loss,
                  .map = spec_.map,
                  .places = spec_.places};
  // An SDK would drop a message that is fated to arrive, so here the network alone applies loss.
  if (!spec_.network.messages.empty()) welcome.loss = {};
  if (deadline_) welcome.deadline = std::chrono::duration<double>(*deadline_).count();
  return welcome;
}

/// Ends a connection or a hold, and leaves the rest of the seat as it is.
void Session::detach(Seat& seat) {
  if (std::exchange(seat.dropped_at, std::nullopt)) std::erase(held_, seat.id);
  if (std::exchange(seat.link, nullptr) == nullptr) return;
  seat.mailbox.clear();
  seat.unanswered = 0;
  set_awaited(seat, false);
  --connected_;
  if (seat.join.free_running) --free_runners_;
}

bool Session::drop(AgentId agent, Instant now) {
  Seat& seat = seats_[agent];
  if (seat.secret.empty()) {
    leave(agent);
    return false;
  }
  detach(seat);
  seat.dropped_at = now;
  held_.push_back(agent);
  return true;
}

std::vector<std::string> Session::expire(Instant now) {
  std::vector<std::string> names;
  while (!held_.empty() && seats_[held_.front()].dropped_at <= now - options_.grace) {
    names.push_back(seats_[held_.front()].name);
    leave(held_.front());
  }
  return names;
}

void Session::leave(AgentId agent) {
  Seat& seat = seats_[agent];
  const bool must_depart = seat.in_world || !seat.outbox.commands.empty();
  if (must_depart && !seat.departs) {
    seat.departs = someone_departs_ = true;
    seat.final_outbox = std::move(seat.outbox);
  }
  seat.outbox = {};
  seat.secret.clear();
  detach(seat);
  if (!seat.departs) seats_.release(seat);
}

bool Session::kick(std::string_view name, const std::string& reason) {
  const Seat* seat = seats_.find(name);
  if (seat == nullptr || !seat->taken()) return false;
  Link* const link = seat->link;
  leave(seat->id);
  if (link != nullptr) link->close({reason});
  return true;
}

void Session::intervene(Intervention intervention) {
  if (const auto error = check(intervention)) throw ProtocolError(*error);
  if (interventions_.size() >= limits::kInterventions) {
    throw ProtocolError(error_code::kLimit, fmt::format("the limit is {} interventions a tick",
                                                        limits::kInterventions));
  }
  if (const std::string* name = agent_of(intervention);
      name != nullptr && seats_.find(*name) == nullptr) {
    throw ProtocolError(error_code::kBadValue, "nobody here is called " + quote(*name));
  }
  if (const std::string fault = why_impossible(intervention, spec_); !fault.empty()) {
    throw ProtocolError(error_code::kBadValue, fault);
  }
  interventions_.push_back(std::move(intervention));
}

void Session::set_awaited(Seat& seat, bool awaited) {
  awaited_ += static_cast<int>(awaited) - static_cast<int>(std::exchange(seat.awaited, awaited));
}

void Session::accept(Seat& seat, Command& command) {
  if (const auto error = check(command)) return seat.link->send(*error);
  Outbox& outbox = seat.outbox;
  if (outbox.commands.size() == limits::kCommands) {
    return refuse_excess(seat, limits::kCommands, "commands");
  }
  if (std::holds_alternative<Say>(command) && ++outbox.speeches > limits::kSpeeches) {
    return refuse_excess(seat, limits::kSpeeches, "lines of speech");
  }
  if (shows_too_much(outbox, command)) {
    return refuse_excess(seat, kMostWeightOnShow, "bytes of attributes in acts and shows");
  }
  outbox.commands.push_back(std::move(command));
}

void Session::accept(Seat& seat, Report& report) {
  if (const auto error = check(report)) return seat.link->send(*error);
  Outbox& outbox = seat.outbox;
  const std::size_t bytes = outbox.report_bytes + weight(report);
  if (bytes > limits::kReportBytes) {
    return refuse_excess(seat, limits::kReportBytes, "bytes of mind report");
  }
  outbox.report_bytes = bytes;
  append(outbox.report.transitions, report.transitions);
  append(outbox.report.appraisals, report.appraisals);
  append(outbox.report.levels, report.levels);
  append(outbox.report.notes, report.notes);
  append(outbox.report.reasons, report.reasons);
}

void Session::accept_done(Seat& seat, Tick done) {
  if (seat.join.free_running) return;
  seat.unanswered = std::max(seat.unanswered - 1, 0);
  if (done == Reply::kOpenTick) done = tick();
  if (!seat.playing() || done < 1 || done > tick()) {
    seat.link->send(Error(error_code::kOutOfOrder, "DONE answers a batch that was not sent yet"));
  } else if (done < tick()) {
    seat.link->send(
        Error(error_code::kLate,
              fmt::format("the answer to tick {} came in tick {}; its commands apply "
                          "at the next tick. To be waited for, serve with --deadline none",
                          done, tick())));
  } else if (!seat.awaited) {
    seat.link->send(Error(error_code::kOutOfOrder, fmt::format("tick {} is done already", done)));
  } else {
    seat.mailbox.clear();
    set_awaited(seat, false);
  }
}

void Session::submit(AgentId agent, Reply& reply) {
  Seat& seat = seats_[agent];
  for (Command& command : reply.commands) accept(seat, command);
  if (!reply.report.empty()) accept(seat, reply.report);
  bool told = false;
  for (const MessageId message : reply.lost) {
    if (seat.mailbox.report_lost(message, frame_.losses) || std::exchange(told, true)) continue;
    seat.link->send(
        Error(error_code::kBadValue,
              fmt::format("message {} cannot be lost: it is in no batch that awaits an answer",
                          message)));
  }
  if (reply.done != 0) accept_done(seat, reply.done);
}

void Session::close_frame() {
  if (frame_.tick == 0) return;
  for (Seat& seat : seats_) {
    if (!seat.in_world) continue;
    Report& report = (seat.departs ? seat.final_outbox : seat.outbox).report;
    if (!report.empty()) frame_.reports.push_back({seat.id, std::exchange(report, {})});
  }
  std::ranges::sort(frame_.losses, {},
                    [](const Loss& loss) { return std::pair(loss.receiver, loss.message); });
  std::ranges::sort(frame_.misses);
  for (FrameSink* sink : sinks_) sink->take(frame_);
  director_.direct(frame_, state(), interventions_);
  frame_.tick = 0;
  auto& [arrivals, orders, departures, interventions] = frame_.inputs;
  arrivals.clear();  // Not replaced, so that they keep their memory.
  orders.clear();
  departures.clear();
  interventions.clear();
  frame_.losses.clear();
  frame_.delays.clear();
  frame_.reports.clear();
  frame_.misses.clear();
}

void Session::gather_inputs(Seat& seat) {
  if (seat.link == nullptr && !seat.in_world && !seat.departs) return;
  Inputs& inputs = frame_.inputs;
  if (!seat.in_world) inputs.arrivals.push_back({seat.id, seat.name, seat.join.shown});
  Outbox& outbox = seat.departs ? seat.final_outbox : seat.outbox;
  for (Command& command : outbox.commands) inputs.orders.push_back({seat.id, std::move(command)});
  outbox.commands.clear();
  outbox.speeches = outbox.report_bytes = 0;
  outbox.told_of_limit = false;
  seat.in_world = !std::exchange(seat.departs, false);
  if (seat.in_world) return;
  inputs.departures.push_back(seat.id);
  if (!seat.taken()) seats_.release(seat);
}

/// False for a body whose agent is away, or far behind.
bool Session::keeps_up(const Seat& seat) const {
  return seat.link != nullptr && (seat.unanswered < kMostUnanswered || at_last_tick());
}

void Session::note_untold_cells(Seat& seat) const {
  for (const auto& [index, kind] : state().actor(seat.id).known_cells) {
    seat.untold_cells.insert(index);
  }
}

/// Speech and events that an agent missed are gone, but its map must still catch up.
void Session::add_untold_cells(Seat& seat, Batch& batch) const {
  const ChangedCells& known = state().actor(seat.id).known_cells;
  for (std::size_t told = 0; told < kMostCellsLearnedATick && !seat.untold_cells.empty(); ++told) {
    const auto cell = known.find(seat.untold_cells.extract(seat.untold_cells.begin()).value());
    if (cell == known.end()) continue;
    batch.events.push_back(cell_event(*spec_.map, {cell->first, cell->second}));
  }
}

void Session::lose_batch(Seat& seat, const Batch& batch) {
  for (const Event& event : batch.events) {
    if (const auto news = cell_news_in(event, *spec_.map)) {
      seat.untold_cells.insert(static_cast<std::uint32_t>(spec_.map->index_of(news->cell)));
    }
  }
  for (const Speech& speech : batch.speech) {
    frame_.losses.push_back(simulation_.network().loss_of(speech, batch.self));
  }
  // A lagging agent is still waited for until the deadline, or the world would race ahead of it.
  set_awaited(seat, seat.link != nullptr);
  if (seat.awaited || seat.join.free_running) return;
  ++seat.missed;
  frame_.misses.push_back(seat.id);
}

void Session::send_batch(Seat& seat, Batch& batch) {
  batch.last = at_last_tick();
  batch.missed = seat.missed;
  if (!state().cells.empty()) add_untold_cells(seat, batch);
  if (seat.join.applies_loss) {
    for (const Speech& speech : batch.speech) {
      seat.mailbox.expect(simulation_.network().loss_of(speech, batch.self));
    }
  }
  set_awaited(seat, !seat.join.free_running);
  if (seat.join.resumable && seat.awaited) ++seat.unanswered;
  if (onlooker_ != nullptr) onlooker_->see(batch);
  seat.link->send(batch);
}

void Session::count_misses() {
  for (Seat& seat : seats_) {
    if (!seat.awaited) continue;
    ++seat.missed;
    frame_.misses.push_back(seat.id);
  }
}

void Session::advance() {
  if (!answered()) count_misses();
  if (!has_begun()) {
    director_.direct(options_.resumes ? options_.resumes->last_frame : Frame(), state(),
                     interventions_);
  }
  close_frame();
  for (Seat& seat : seats_) gather_inputs(seat);
  someone_departs_ = false;
  frame_.inputs.interventions.swap(interventions_);
  if (options_.resumes && options_.resumes->script) options_.resumes->script(frame_.inputs);
  copy_results(simulation_.step(frame_.inputs), frame_.results);
  frame_.tick = tick();
  const auto reception_of = [&](const Body& body) -> std::optional<Simulation::Reception> {
    // A recording that is served again has bodies with no seat.
    if (!seats_.has(body.id) || !seats_[body.id].in_world) return std::nullopt;
    const Seat& seat = seats_[body.id];
    const bool only_news = seat.link != nullptr && seat.link->wants_only_news() && !at_last_tick();
    if (only_news && seat.untold_cells.empty() && !simulation_.has_news(body.id))
      return std::nullopt;
    return Simulation::Reception{seat.seed, keeps_up(seat) && seat.join.applies_loss, only_news};
  };
  simulation_.hand_out(frame_, reception_of, [&](Batch& batch) {
    Seat& seat = seats_[batch.self.id];
    keeps_up(seat) ? send_batch(seat, batch) : lose_batch(seat, batch);
  });
  if (onlooker_ != nullptr) onlooker_->see(frame_);
}

void Session::finish(const std::string& reason) {
  close_frame();
  // A script's error may quote what only the rules know.
  const std::string& told = state().error.empty() ? reason : state().display.ending;
  for (const Seat& seat : seats_) kick(seat.name, told);
}

std::vector<std::string> Session::awaited_names() const {
  std::vector<std::string> names;
  for (const Seat& seat : seats_) {
    if (seat.awaited) names.push_back(seat.name);
  }
  return names;
}

std::vector<std::string> Session::absent_names() const {
  std::vector<std::string> names;
  for (const Seat& seat : seats_) {
    if (seat.reserved && seat.link == nullptr) names.push_back(seat.name);
  }
  return names;
}

}  // namespace hamlet
