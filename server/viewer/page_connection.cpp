#include "server/viewer/page_connection.h"

#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "proto/gamebots/agent_lines.h"
#include "proto/protocol_error.h"
#include "server/http/visit.h"
#include "server/session/control_service.h"
#include "server/viewer/site.h"
#include "server/viewer/transcript.h"

namespace hamlet::web {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostPages = 256;
constexpr std::size_t kPagesKeptForControllers = 16;
/// Past it, a player's oldest ticks go, so one who falls behind skips to the present.
constexpr std::size_t kMostPerceivedBytes = std::size_t{1} << 20U;
constexpr auto kHeartbeat = 900ms;
constexpr auto kLongestUnread = 30s;

std::string event(std::string_view name, std::string_view json) {
  return fmt::format("{} {}\n", name, json);
}

}  // namespace

PageConnection::PageConnection(ViewerState& viewer, LineSocket& socket)
    : viewer_(viewer),
      socket_(socket),
      player_(viewer.runner, *this, socket.peer() + " by browser") {
  player_.trust();
}

void PageConnection::on_line(std::string_view text) {
  gamebots::Line line;
  line.parse(text);
  if (line.type().empty()) return;
  if (line.is("HELLO")) {
    greet(line);
  } else if (!rights_) {
    throw ProtocolError(error_code::kOutOfOrder, "a page starts with HELLO");
  } else if (is_listed({"PAUSE", "RESUME", "STEP", "SPEED", "CUE"}, line.type())) {
    control(line);
  } else {
    play(line);
  }
  const Seat none;
  const Seat& seat = player_.seated() ? viewer_.runner.session().seats()[player_.agent()] : none;
  write(event("ok", answer_json(*rights_, seat.name, seat.secret)));
}

void PageConnection::on_error(const Error& error) {
  write(event("refused", refusal_json(error)));
  if (!rights_) socket_.close();
}

void PageConnection::on_hang_up(std::string_view how) {
  player_.hang_up(how);
  std::erase(viewer_.pages, this);
  self_.reset();
}

void PageConnection::greet(const gamebots::Line& line) {
  line.allow_only({"Token", "Server"});
  if (line.word("Server", server_id()) != server_id()) {
    throw ProtocolError(error_code::kNoSession, kAnotherServer);
  }
  const auto refused = [&, token = line.word("Token", "")](Audience audience) {
    return refusal(viewer_.runner.access(), audience, token, socket_.peer());
  };
  if (const auto error = refused(Audience::kGuests)) throw ProtocolError(*error);
  const Rights rights{!refused(Audience::kPlayers), !refused(Audience::kWatchers),
                      !refused(Audience::kControllers)};
  if (rights_) {
    rights_ = {rights_->play || rights.play, rights_->watch || rights.watch,
               rights_->control || rights.control};
    return;
  }
  if (viewer_.pages.size() >= kMostPages - (rights.control ? 0 : kPagesKeptForControllers)) {
    throw ProtocolError(error_code::kFull, "too many viewers");
  }
  rights_ = rights;
  watches_ = rights.watch;
  if (watches_) viewer_.history.expect_viewers();
  socket_.admit();
  viewer_.pages.push_back(this);
  viewer_.on_page();
}

void PageConnection::control(const gamebots::Line& line) {
  if (!rights_->control) throw ProtocolError(error_code::kDenied, "that needs the control token");
  ControlService& service = viewer_.runner.control();
  if (line.is("STEP")) return service.step(1);
  if (line.is("SPEED")) return service.set_speed(line.number("Value"));
  if (!line.is("CUE")) return service.set_paused(line.is("PAUSE"));
  line.allow_only({"Agent", "Name", "@"});
  service.intervene(Cue{line.word("Agent"), line.word("Name"), line.attributes()});
}

void PageConnection::play(const gamebots::Line& line) {
  if (!rights_->play) throw ProtocolError(error_code::kDenied, "this token takes no seat");
  if (viewer_.runner.ended()) throw ProtocolError(error_code::kOutOfOrder, "the session is over");
  AgentMessage message = gamebots::decode_agent_line(line);
  if (auto* join = std::get_if<Join>(&message)) {
    join->free_running = join->skip_map = join->resumable = true;
    join->applies_loss = false;
  } else if (!player_.seated() && std::holds_alternative<Reply>(message)) {
    throw ProtocolError(error_code::kOutOfOrder, "you are not in the story");
  }
  refusal_.reset();
  player_.receive(message);
  // The answer to the line says all that a farewell to it would.
  if (!std::holds_alternative<Reply>(message)) farewell_.reset();
  if (refusal_) throw ProtocolError(*refusal_);
}

void PageConnection::send(Batch& batch) {
  if (!watches_) batch_ = batch;
}

void PageConnection::close(const Farewell& farewell) {
  player_.forget();
  farewell_ = farewell;
  viewer_.refresh_soon();
}

void PageConnection::take(const Frame& frame) {
  if (!batch_) return;
  perceived_bytes_ +=
      perceived_.emplace_back(std::move(*batch_), frame, viewer_.runner.session()).bytes;
  batch_.reset();
  for (; perceived_bytes_ > kMostPerceivedBytes && perceived_.size() > 1; perceived_.pop_front()) {
    perceived_bytes_ -= perceived_.front().bytes;
    for (const auto& [index, kind] : perceived_.front().frame.results.cells) {
      skipped_cells_[index] = kind;
    }
  }
}

/// Why the clock is held up. A player is not told names that it may not know.
std::string PageConnection::remark() const {
  constexpr std::size_t kMostNamed = 4;
  const Session& session = viewer_.runner.session();
  const bool begun = session.has_begun();
  if (!watches_) {
    if (!session.answered()) return "Waiting for someone to answer";
    return begun ? "" : "Waiting for everyone to join";
  }
  const std::vector<std::string> names = begun ? session.awaited_names() : session.absent_names();
  if (names.empty()) return begun && !session.deserted() ? "" : "Waiting for someone to join";
  return fmt::format(
      "Waiting for {} to {}",
      names.size() > kMostNamed ? fmt::format("{} agents", names.size()) : join(names, ", "),
      begun ? "answer" : "join");
}

std::function<std::string()> PageConnection::news_for_watcher(const Status& status) {
  std::vector<std::pair<Segment, Tick>> parts;
  Tick sent = told_.last;
  // One who comes late or falls behind skips to the present, and may ask for the rest.
  const bool skips = sent < status.first - 1 || status.last - sent > Segment::kMostTicks;
  for (Tick wanted = skips ? status.last : sent + 1; wanted <= status.last; wanted = sent + 1) {
    sent = parts.emplace_back(viewer_.history.segment_at(wanted), sent + 1).first.last();
  }
  return [&history = viewer_.history, parts = std::move(parts)] {
    std::string events;
    for (const auto& [segment, from] : parts)
      events += event("segment", segment_json(history, segment, from));
    return events;
  };
}

std::function<std::string()> PageConnection::news_for_player() {
  perceived_bytes_ = 0;
  if (!skipped_cells_.empty()) {
    std::vector<CellChange>& cells = perceived_.front().frame.results.cells;
    for (const auto& [index, kind] : cells) skipped_cells_[index] = kind;
    cells = as_changes(std::exchange(skipped_cells_, {}));
  }
  return [&history = viewer_.history, ticks = std::exchange(perceived_, {})] {
    std::string events;
    for (const Perceived& tick : ticks) {
      const auto lines = transcript_entry(tick.frame, tick.batch.self.id, tick.batch_lines);
      events += event("perceived", perceived_json(history, tick, lines));
    }
    return events;
  };
}

bool PageConnection::refresh() {
  const Instant now = std::chrono::steady_clock::now();
  if (std::exchange(unsent_, socket_.unsent()) != socket_.unsent() || unsent_ == 0) read_at_ = now;
  if (now - read_at_ > kLongestUnread) socket_.close();
  if (is_encoding_ || unsent_ != 0) return false;
  Status status = viewer_.history.status();
  const bool is_unchanged = status == told_;
  if (told_.ended || (is_unchanged && !farewell_ && now - told_at_ < kHeartbeat)) return true;

  auto news = watches_ ? news_for_watcher(status) : news_for_player();
  told_ = status;
  told_at_ = now;
  if (is_unchanged && !status.paused && !status.ended) status.remark = remark();
  status.first = watches_ ? viewer_.history.first_tick() : std::max<Tick>(status.last, 1);
  if (!watches_) {
    status.limit = 0;
    // The figures, and a script's error, may hold what only the rules know.
    status.outcome.clear();
    if (status.ended && !status.remark.empty()) {
      status.remark = viewer_.runner.session().state().error.empty()
                          ? "Cut short"
                          : "Cut short: the world's rules have an error";
    }
  }
  std::string last_lines = event("status", status_json(status));
  if (farewell_) last_lines.insert(0, event("farewell", farewell_json(*farewell_)));
  farewell_.reset();

  is_encoding_ = true;
  const LoopRef<PageConnection> self{viewer_.runner.loop().handle(), self_};
  viewer_.encoder.post([self, news = std::move(news), last_lines = std::move(last_lines)] {
    self.call([lines = std::make_shared<std::string>(news() + last_lines)](PageConnection& page) {
      page.is_encoding_ = false;
      page.write(*lines);
      if (page.told_.ended) page.socket_.close();
    });
  });
  return true;
}

void PageConnection::write(const std::string& lines) {
  socket_.out() += lines;
  socket_.flush();
}

}  // namespace hamlet::web
