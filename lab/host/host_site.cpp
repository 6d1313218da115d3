#include "lab/host/host_site.h"

#include <algorithm>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "hamlet/proto/text.h"
#include "lab/replay/replay.h"
#include "server/viewer/site.h"
#include "web/pages.h"

namespace hamlet::lab {
namespace {

using web::Audience;
using web::HttpError;
using web::Request;
using web::Responder;
using web::Response;
using web::Visit;

Response json_response(const Json& document, int status = 200) {
  return {line_of(document) + '\n', web::kJson, status};
}

/// For the exception that is being handled.
Response api_error() {
  const Response plain = web::response_to_exception();
  return json_response({{"error", plain.body}}, plain.status);
}

Response with_summary(const Summary& summary, const Json& description) {
  Json document = json_of(summary);
  document.update(description);
  // A live session's open tick is not in the hash yet.
  document["ticks"] = summary.ticks;
  return json_response(document);
}

/// As the sender reaches this host, which may be through a proxy.
Json addresses_of(const std::string& id, const Request& request, const Host& host, bool has_tls) {
  const std::string authority =
      request.host.empty() ? fmt::format("localhost:{}", host.port("web")) : request.host;
  const std::string name = web::without_port(authority);
  const std::string rest = fmt::format("{}://{}{}/sessions/{}/", request.is_https ? "s" : "",
                                       authority, request.prefix, id);
  return {
      {"viewer", "http" + rest},
      {"websocket", "ws" + rest + "agent"},
      {"text", fmt::format("gamebots://{}:{}/{}", name, host.port("bot"), id)},
      {"grpc", fmt::format("grpc{}://{}:{}/{}", has_tls ? "s" : "", name, host.port("grpc"), id)},
      {"control", fmt::format("{}:{}", name, host.port("control"))},
      {"observer", fmt::format("{}:{}", name, host.port("observer"))}};
}

}  // namespace

void HostSite::answer(const Request& request, const Responder& respond) {
  const bool is_api = request.path.starts_with("/api/");
  try {
    if (is_api) return answer_api(request, respond);
    if (const auto page = session_page_of(request)) return show_past(*page, respond);
    if (auto file = web::page_file(request, "host", pages::host_script(), pages::host_style())) {
      return respond(std::move(*file));
    }
    if (request.path != "/metrics") throw HttpError(404, "there is no such page");
    Visit{request, access_}.require(Audience::kWatchers);
    respond(
        {fmt::format("# HELP hamlet_sessions Sessions that are running.\n"
                     "# TYPE hamlet_sessions gauge\nhamlet_sessions {}\n",
                     sessions_.running())});
  } catch (const std::exception&) {
    respond(is_api ? api_error() : web::response_to_exception());
  }
}

const Sessions::Entry& HostSite::entry_of(const std::string& id) const {
  const auto found = sessions_.entries().find(id);
  if (found == sessions_.entries().end()) throw HttpError(404, "there is no session " + quote(id));
  return found->second;
}

Json HostSite::describe(const Sessions::Entry& entry, const Request& request,
                        bool with_tokens) const {
  const SessionRecord& record = entry.record;
  Json document{
      {"id", record.id},
      {"world", record.world},
      {"seed", record.seed},
      {"live", entry.live.has_value()},
      {"ticks", entry.live ? entry.live->handle.status->tick.load() : record.ticks},
      {"complete", record.ending && record.ending->complete},
      {"changed",
       fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(record.changed)))},
      {"addresses",
       addresses_of(record.id, request, *host_, !access_.options().tls_certificate.empty())}};
  if (entry.live) {
    const SharedStatus& status = *entry.live->handle.status;
    document["connected"] = std::max(status.connected - entry.live->built_in_players, 0);
    document["clock"] = status.paused ? "paused" : (status.tick == 0 ? "waiting" : "running");
  }
  if (record.ending) document["reason"] = record.ending->reason;
  if (with_tokens) {
    const auto [agent, watch, control] = folder_.tokens_of(record.id);
    document["tokens"] = {{"agent", agent}, {"watch", watch}, {"control", control}};
  }
  return document;
}

void HostSite::answer_api(const Request& request, const Responder& respond) {
  std::vector<std::string_view> parts = split(request.path, '/');
  if (parts.size() > 3 && parts.back().empty()) parts.pop_back();
  const bool names_one = parts.size() > 3;
  std::string route = request.method + " /api/" + std::string(parts[2]) + (names_one ? "/ID" : "");
  for (std::size_t i = 4; i < parts.size(); ++i) route += '/' + std::string(parts[i]);

  if (route == "GET /api/sessions") return list(request, respond);
  if (route == "POST /api/sessions") return create(request, respond);
  if (route == "GET /api/worlds") {
    Visit{request, access_}.require(Audience::kWatchers);
    return respond(json_response(worlds_.names()));
  }
  const bool deletes = route == "DELETE /api/sessions/ID";
  const bool downloads = route == "GET /api/sessions/ID/recording";
  if (!deletes && !downloads && route != "GET /api/sessions/ID") {
    throw HttpError(404, "the API has no " + quote(request.method + ' ' + request.path));
  }
  const std::string id(parts[3]);
  const auto access = sessions_.access_to(id);
  const Visit visit{request, *access};
  visit.require(deletes ? Audience::kControllers : Audience::kWatchers);
  const Sessions::Entry& entry = entry_of(id);
  if (downloads) {
    return respond({.type = "application/octet-stream", .file = folder_.recording_of(id)});
  }
  const bool controls = visit.is_among(Audience::kControllers);
  if (deletes) sessions_.end(id, "it was ended on request");
  if (deletes || !entry.live || !entry.live->handle.loop->is_open()) {
    return sessions_.after_end(id, [=, this] { summarise(id, request, controls, respond); });
  }
  entry.live->handle.call([respond, live = *entry.live,
                           description = describe(entry, request, controls)](SessionRunner&) {
    const Presence counts_as_use = live.handle.status->enter();
    respond(with_summary(live.tally->summary(false, ""), description));
  });
}

void HostSite::list(const Request& request, const Responder& respond) const {
  const Visit visit{request, access_};
  visit.require(Audience::kWatchers);
  std::vector<const Sessions::Entry*> entries;
  for (const auto& [id, entry] : sessions_.entries()) entries.push_back(&entry);
  // So that the answer's cost does not grow with the folder.
  constexpr std::size_t kMostPastListed = 10'000;
  std::ranges::stable_sort(entries, std::greater(), [](const Sessions::Entry* entry) {
    return std::pair(entry->live.has_value(), entry->record.changed);
  });
  entries.resize(std::min(entries.size(), sessions_.running() + kMostPastListed));
  const bool controls = visit.is_among(Audience::kControllers);
  Json documents = Json::array();
  for (const auto* entry : entries) documents.push_back(describe(*entry, request, controls));
  respond(json_response(documents));
}

void HostSite::create(const Request& request, const Responder& respond) {
  Visit{request, access_}.require(Audience::kControllers);
  SessionRequest wanted = read_session_request(request.body);
  if (!wanted.id.empty() && sessions_.is_taken(wanted.id)) {
    throw HttpError(409, "id: there is a session " + quote(wanted.id) + " already, live or past");
  }
  if (sessions_.running() >= sessions_.limits().most) {
    throw HttpError(429, fmt::format("this host runs at most {} sessions; end one, or start it "
                                     "with a greater --max-sessions",
                                     sessions_.limits().most));
  }
  sessions_.start(std::move(wanted), [=, this](const Sessions::Entry* entry, const auto& fault) {
    try {
      if (entry == nullptr) std::rethrow_exception(fault);
      respond(json_response(describe(*entry, request, /*with_tokens=*/true), 201));
    } catch (const std::exception&) {
      respond(api_error());
    }
  });
}

/// Of a session that is over.
void HostSite::summarise(const std::string& id, const Request& request, bool with_tokens,
                         const Responder& respond) {
  summaries_.post([respond, path = folder_.recording_of(id),
                   description = describe(entry_of(id), request, with_tokens)] {
    if (respond.is_abandoned()) return;
    try {
      respond(with_summary(replay(path, {}).summary, description));
    } catch (const std::exception& error) {
      Json document = description;
      document["complete"] = false;
      document["reason"] = error.what();
      respond(json_response(document));
    }
  });
}

void HostSite::show_past(const SessionPage& page, const Responder& respond) {
  entry_of(page.id);
  if (page.request.path.empty()) return respond({.status = 308, .location = page.id + '/'});
  if (page.request.websocket) throw HttpError(410, "that session is over");
  sessions_.after_end(page.id, [this, page, respond] {
    web::serve_viewer(page.request, respond, *sessions_.access_to(page.id), viewers_,
                      [this, path = folder_.recording_of(page.id)]() -> web::Archive& {
                        return archives_.open(path);
                      });
  });
}

}  // namespace hamlet::lab
