#include "server/host/host.h"

#include <algorithm>
#include <utility>

#include <sys/resource.h>

#include "base/log.h"
#include "server/http/visit.h"
#include "server/viewer/live.h"

namespace hamlet {
namespace {

/// On a host of many sessions, for all of them together.
constexpr std::size_t kMostGrpcConnections = 20'000;

web::Response upgrade(const SessionHandle& session, const web::Request& request) {
  const bool is_page = request.path == "/events";
  if (!request.websocket || request.method != "GET") {
    return {"this address takes a WebSocket", web::kText, 426};
  }
  const Access& access = *session.access;
  const bool may_have_token =
      access.has_token(Role::kAgent) || (is_page && access.has_token(Role::kWatch));
  const std::string peer = web::peer_of(request, access);
  if (peer != request.peer && !may_have_token) {
    return {
        "another site's page, or a client behind a proxy, needs a token, and this server has "
        "none; start it with --token",
        web::kText, 403};
  }
  return {.take_over = [session, is_page, offer = *request.websocket, peer](Caller caller) {
    caller.peer = peer;
    if (!is_page) return pass_to(session, std::move(caller), {.websocket = offer});
    session.call(
        [held = std::make_shared<Caller>(std::move(caller)), offer](SessionRunner& runner) {
          runner.find<web::LiveViewer>()->adopt_page(std::move(*held), offer);
        });
  }};
}

void answer(const SessionHandle& session, const web::Request& request,
            const web::Responder& respond) {
  if (request.path == "/agent" || request.path == "/events") {
    return respond(upgrade(session, request));
  }
  session.call([request, respond](SessionRunner& runner) {
    runner.find<web::LiveViewer>()->answer(request, respond);
  });
}

}  // namespace

std::optional<SessionPage> session_page_of(const web::Request& request) {
  constexpr std::string_view kStart = "/sessions/";
  if (!request.path.starts_with(kStart)) return std::nullopt;
  const std::size_t end = std::min(request.path.find('/', kStart.size()), request.path.size());
  SessionPage page{request.path.substr(kStart.size(), end - kStart.size()), request};
  page.request.path.erase(0, end);
  return page;
}

Host::Host(const PortContext& context, const SessionDirectory& sessions, HostOptions options)
    : sessions_(sessions), options_(std::move(options)) {
  const auto port_at = [this](int offset) {
    return options_.port == 0 ? 0 : options_.port + offset;
  };
  const auto listen = [&](TextPort port, const char* purpose, const char* who) {
    acceptors_.push_back(
        listen_on(context, options_.address, port_at(static_cast<int>(port)), who,
                  [this, port](Caller caller) { accept(std::move(caller), port); }));
    ports_.push_back({purpose, acceptors_.back()->port()});
  };
  const auto find = [&sessions](const std::string& id) { return sessions.get(id); };
  const SessionRouter by_id = [find](const std::string& id, const std::string&) {
    return find(id);
  };
  if (options_.only == nullptr) {
    choosers_.emplace(context, options_.route_bots ? options_.route_bots : by_id);
  }
  listen(TextPort::kBot, "bot", "bots");
  if (!options_.route_bots) {
    listen(TextPort::kControl, "control", "control");
    listen(TextPort::kObserver, "observer", "observers");
    grpc_ = open_grpc_gateway(
        context, options_.address, port_at(HostOptions::kGreatestPortOffset - 1),
        options_.only != nullptr ? options_.only->most_agent_connections() : kMostGrpcConnections,
        find, options_.only);
    ports_.push_back({"grpc", grpc_->port()});
  }
  if (!options_.has_web_port) return;
  http_.emplace(context, options_.address, port_at(HostOptions::kGreatestPortOffset),
                std::bind_front(&Host::route, this), options_.most_body_bytes);
  ports_.push_back({"web", http_->port()});
}

int Host::port(std::string_view purpose) const {
  return std::ranges::find(ports_, purpose, &Port::purpose)->number;
}

void Host::close() {
  acceptors_.clear();
  if (grpc_) grpc_->close();
}

void Host::accept(Caller caller, TextPort port) {
  if (choosers_) return choosers_->adopt(std::move(caller), port);
  pass_to(options_.only->handle(), std::move(caller), {port});
}

void Host::route(const web::Request& request, const web::Responder& respond) {
  if (options_.only != nullptr) return answer(options_.only->handle(), request, respond);
  const auto page = session_page_of(request);
  const auto session =
      page && !page->request.path.empty() ? sessions_.find(page->id) : std::nullopt;
  const bool is_agent_path = page && page->request.path == "/agent";
  if (request.websocket && !request.path.ends_with("/events") && !(session && is_agent_path)) {
    const Error refusal = is_agent_path
                              ? no_such_session(page->id)
                              : Error(error_code::kNoSession,
                                      "on a host, an agent's path ends in /sessions/ID/agent");
    return respond({.take_over = [this, offer = *request.websocket, refusal](Caller caller) {
      choosers_->turn_away(std::move(caller), offer, refusal);
    }});
  }
  if (!session) return options_.other_pages(request, respond);
  answer(*session, page->request, respond);
}

void raise_open_file_limit(int connections) {
  constexpr rlim_t kOwnUse = 64;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  if (limit.rlim_cur >= static_cast<rlim_t>(connections) + kOwnUse) return;
  log::warning("this process may open only {} files, too few for {} connections; see 'ulimit -Hn'",
               limit.rlim_cur, connections);
}

}  // namespace hamlet
