#include "hamlet/server/web/live.h"

#include <future>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/secrets.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/net/metrics.h"
#include "hamlet/server/web/controls.h"
#include "hamlet/server/web/history.h"

namespace hamlet::web {
namespace {

using namespace std::chrono_literals;

/// Well below the server's connections, so that there is always room for a control.
constexpr int kMostViewers = 256;
constexpr auto kHeartbeat = 1000ms;
/// A fast clock's frames go out in bundles.
constexpr auto kLeastInterval = 40ms;

std::string event(std::string_view name, std::string_view json) {
  return fmt::format("event: {}\ndata: {}\n\n", name, json);
}

std::string whom_it_awaits(const Session& session) {
  constexpr std::size_t kMostNamed = 4;
  const bool begun = session.has_begun();
  const std::vector<std::string> names = begun ? session.awaited_names() : session.absent_names();
  if (names.empty()) return begun && !session.deserted() ? "" : "Waiting for someone to join";
  return fmt::format(
      "Waiting for {} to {}",
      names.size() > kMostNamed ? fmt::format("{} agents", names.size()) : join(names, ", "),
      begun ? "answer" : "join");
}

class WebGateway final : public Gateway, private FrameSink {
 public:
  WebGateway(Hub& hub, const std::string& address, int port, LiveOptions options)
      : hub_(hub), history_(hub.session(), std::move(options.header)), players_(hub) {
    if (options.watched) history_.expect_viewers();
    note_clock();
    http_.emplace(address, port, dispatcher(hub.access(), routes(std::move(options.routes))));
    hub.session().watch(*this);
    hub.on_clock_change([this] { note_clock(); });
  }

  ~WebGateway() override {
    abandoned_ = true;
    http_.reset();
  }

  int port() const override { return http_->port(); }
  bool drained() const override { return viewers_ == 0; }

  void close() override {
    history_.draft().ended = true;
    publish();
  }

 private:
  void take(const Frame& frame) override {
    history_.take(frame);
    publish();
  }

  void note_clock() {
    history_.draft().paused = hub_.paused();
    history_.draft().speed = hub_.speed();
    publish();
  }

  void publish() {
    if (history_.publish() || std::exchange(retrying_, true)) return;
    hub_.post([this] {
      retrying_ = false;
      publish();
    });
  }

  /// Runs the work on the server's thread, and waits for it.
  Response between_ticks(const std::function<Response()>& work) {
    const auto task = std::make_shared<std::packaged_task<Response()>>(work);
    std::future<Response> result = task->get_future();
    hub_.post([task] { (*task)(); });
    while (result.wait_for(50ms) != std::future_status::ready) {
      if (abandoned_) return {"the session has ended", kText, 503};
    }
    return result.get();
  }

  std::vector<Route> routes(std::vector<LiveRoute> live) {
    const auto play = [this](Hub&, const Request& request) {
      const auto key = request.query.find("key");
      return Response{players_.obey(key == request.query.end() ? "" : key->second, request.body)};
    };
    const auto steer = [](Hub& hub, const Request& request) {
      control(hub, request.body);
      return Response();
    };
    const auto count = [](Hub& hub, const Request&) {
      return Response{hub.metrics().text(hub.session())};
    };
    live.push_back({"GET", "/metrics", Audience::kControllers, count});
    live.push_back({"POST", "/play", Audience::kGuests, play});
    live.push_back({"POST", "/control", Audience::kControllers, steer});

    std::vector<Route> all = viewer_routes(history_, std::nullopt);
    // A page asks this to learn whether to offer the controls.
    all.push_back({"GET", "/control", Audience::kControllers, [](auto&) { return Response(); }});
    all.push_back({"GET", "/events", Audience::kGuests, [this](const Request& request) {
                     if (viewers_ >= kMostViewers) return Response{"too many viewers", kText, 503};
                     return Response{
                         .type = "text/event-stream",
                         .stream = std::bind_front(&WebGateway::attend, this, request.peer)};
                   }});
    for (LiveRoute& route : live) {
      all.push_back({route.method, route.path, route.audience,
                     [this, handler = std::move(route.handler)](const Request& request) {
                       return between_ticks([&] { return handler(hub_, request); });
                     }});
    }
    return all;
  }

  /// A page's seat, if it takes one, lasts as long as its stream of events.
  void attend(const std::string& peer, const Response::Write& write) {
    ++viewers_;
    history_.expect_viewers();
    const std::string key = make_secret();
    hub_.post([this, key, peer] { players_.open(key, peer); });
    if (write(event("key", '"' + key + '"'))) keep_informed(write);
    --viewers_;
    hub_.post([this, key] { players_.close(key); });
  }

  void keep_informed(const Response::Write& write) {
    Status known{.first = 0};
    Tick sent = 0;
    while (!known.ended && !abandoned_) {
      Status told = history_.await_news(known, kHeartbeat);
      const bool idle = std::exchange(known, told) == told && !told.paused;
      if (idle) {
        told.remark =
            between_ticks([this] { return Response{whom_it_awaits(hub_.session())}; }).body;
      }
      // One who comes late or falls behind skips to the present, and may ask for the rest.
      const bool skips = sent < told.first - 1 || told.last - sent > Chapter::kMostTicks;
      for (Tick wanted = skips ? told.last : sent + 1; wanted <= told.last; wanted = sent + 1) {
        const Chapter chapter = history_.chapter_at(wanted);
        if (!write(event("chapter", chapter_json(chapter, sent + 1)))) return;
        sent = chapter.last();
      }
      if (!write(event("status", status_json(told)))) return;
      if (!told.ended) std::this_thread::sleep_for(kLeastInterval);
    }
  }

  Hub& hub_;
  History history_;
  Players players_;
  bool retrying_ = false;
  std::atomic<int> viewers_ = 0;
  std::atomic<bool> abandoned_ = false;  ///< The server's thread will run no more work.
  std::optional<HttpServer> http_;
};

}  // namespace

std::unique_ptr<Gateway> open_web_gateway(Hub& hub, const std::string& address, int port,
                                          LiveOptions options) {
  return std::make_unique<WebGateway>(hub, address, port, std::move(options));
}

}  // namespace hamlet::web
