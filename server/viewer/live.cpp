#include "server/viewer/live.h"

#include <utility>

#include "server/viewer/site.h"

namespace hamlet::web {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostPageConnections = 512;
/// A fast clock's frames go out in bundles.
constexpr auto kLeastInterval = 40ms;
constexpr auto kLongestInterval = 1s;

}  // namespace

LiveViewer::LiveViewer(SessionRunner& runner, LiveOptions options)
    : runner_(runner),
      outcome_(std::move(options.outcome)),
      history_(runner.session(), std::move(options.archive)),
      state_{.runner = runner,
             .history = history_,
             .refresh_soon = [this] { refresh_within(0s); },
             .on_page = [this] { note_page(); }},
      port_{{runner.context(), kMostPageConnections}} {
  note_clock();
  runner.session().watch(*this);
  runner.on_clock_change([this] { note_clock(); });
}

void LiveViewer::answer(const Request& request, const Responder& respond) {
  if (request.method != "GET" || request.path != "/metrics") {
    return serve_viewer(request, respond, runner_.access(), requests_,
                        [this]() -> Archive& { return history_; });
  }
  respond(answer_or_refuse([&] {
    Visit{request, runner_.access()}.require(Audience::kWatchers);
    return Response{runner_.context().metrics->text(runner_.session())};
  }));
}

void LiveViewer::adopt_page(Caller caller, const WebSocketOffer& offer) {
  // Not the agents' LineServer, which closes its connections before a page has had its last frames.
  if (!lines_) lines_.emplace(runner_, /*are_pages=*/true);
  const auto page = [this](LineSocket& socket) {
    return std::make_unique<PageConnection>(state_, socket);
  };
  lines_->adopt(std::move(caller), port_, {.protocol = page, .websocket = offer});
}

void LiveViewer::wait_for_page(std::optional<std::chrono::milliseconds> timeout) {
  runner_.set_paused(true);
  waits_for_page_ = true;
  if (timeout) page_timeout_ = runner_.loop().after(*timeout, [this] { stop_waiting(); });
}

void LiveViewer::note_page() {
  has_had_page_ = true;
  stop_waiting();
  refresh_within(0s);
}

void LiveViewer::stop_waiting() {
  // A controller who has stepped it meanwhile wants it paused.
  if (std::exchange(waits_for_page_, false) && !runner_.session().has_begun()) {
    runner_.set_paused(false);
  }
}

void LiveViewer::close() {
  Status& status = history_.draft();
  status.ended = true;
  status.outcome = outcome_();
  if (const Ending& ending = *runner_.ending(); !ending.complete) {
    status.remark = "Cut short: " + ending.reason;
  }
  publish();
}

void LiveViewer::take(const Frame& frame) {
  history_.take(frame);
  for (PageConnection* page : state_.pages) page->take(frame);
  publish();
}

void LiveViewer::note_clock() {
  if (!runner_.paused()) waits_for_page_ = false;
  history_.draft().paused = runner_.paused();
  history_.draft().speed = runner_.speed();
  publish();
}

void LiveViewer::publish() {
  if (history_.publish()) return refresh_within(0s);
  if (std::exchange(retrying_, true)) return;
  runner_.loop().post([this] {
    retrying_ = false;
    publish();
  });
}

void LiveViewer::refresh_within(std::chrono::nanoseconds delay) {
  if (state_.pages.empty()) return;
  const auto now = std::chrono::steady_clock::now();
  const auto due = std::max(now + delay, refreshed_at_ + kLeastInterval);
  if (refresh_ && refresh_due_ <= due) return;
  refresh_due_ = due;
  refresh_ = runner_.loop().after(due - now, [this] { refresh(); });
}

void LiveViewer::refresh() {
  refresh_.reset();
  refreshed_at_ = std::chrono::steady_clock::now();
  bool is_done = true;
  for (PageConnection* page : state_.pages) is_done = page->refresh() && is_done;
  refresh_within(is_done ? kLongestInterval : 0s);
}

}  // namespace hamlet::web
