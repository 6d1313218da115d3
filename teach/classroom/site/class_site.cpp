#include "teach/classroom/site/class_site.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "server/viewer/site.h"
#include "teach/classroom/site/manual_site.h"
#include "teach/classroom/site/results.h"
#include "web/pages.h"

namespace hamlet::classroom {
namespace {

Json body_of(const web::Request& request) {
  if (request.body.empty()) return Json::object();
  // No request needs more, and an object's members are searched linearly.
  constexpr int kMostParts = 100;
  int parts = 0;
  const Json::parser_callback_t count = [&parts](int, Json::parse_event_t, Json&) {
    if (++parts > kMostParts) throw web::HttpError(400, "the body has too many parts");
    return true;
  };
  Json body = Json::parse(request.body, count);
  if (!body.is_object()) throw web::HttpError(400, "the body must be a JSON object");
  return body;
}

/// Who plays each seat, for the viewer.
Json players_in(const Json& played, const Activity& activity) {
  Json players = Json::array();
  if (!played["result"].contains("teams")) {
    for (const std::string& seat : activity.seats)
      players.push_back(Json::array({seat, played["author"]}));
    return players;
  }
  for (const Json& team : played["result"]["teams"]) {
    for (const Json& seat : team["seats"]) {
      // The viewer starts with the first.
      players.insert(team.value("is_own", false) ? players.begin() : players.end(),
                     Json::array({seat, team["player"]}));
    }
  }
  return players;
}

}  // namespace

ClassSite::ClassSite(Classroom& room, BlankBots blank_bots)
    : room_(room),
      blank_bots_(std::move(blank_bots)),
      viewer_version_(
          fmt::format("{:x}", mix(mix(0, pages::viewer_script()), pages::viewer_style()))) {
  for (const auto& routes : {lesson_routes(), run_routes(), game_routes(), teacher_routes()}) {
    routes_.insert(routes_.end(), routes.begin(), routes.end());
  }
}

void ClassSite::answer(const web::Request& request, const web::Responder& respond) try {
  if (web::is_from_another_site(request))
    throw web::HttpError(403, "another site's page may not use the class");
  if (request.path.starts_with("/api/")) return answer_api(request, respond);
  if (request.path.starts_with("/replays/")) return show_replay(request, respond);
  if (request.path == "/manual") return respond({.status = 308, .location = "manual/"});
  if (request.path.starts_with("/manual/")) {
    return respond(manual_file(request.path.substr(std::strlen("/manual"))));
  }
  if (auto file = web::page_file(request, "class", pages::class_script(), pages::class_style())) {
    return respond(std::move(*file));
  }
  auto file = web::page_file(request, "viewer", pages::viewer_script(), pages::viewer_style());
  if (!file)
    throw web::HttpError(404, request.path.starts_with("/sessions/") ? "that round is over"
                                                                     : "there is no such page");
  // Every run opens the viewer anew.
  file->is_immutable = request.query.contains("version");
  respond(std::move(*file));
} catch (const std::exception&) {
  respond(error_answer());
}

User ClassSite::user_of(const web::Request& request) const {
  const std::optional<User> user = room_.students.users().find(request.token);
  if (!user) throw web::HttpError(401, "sign in first");
  if (user->removed) throw web::HttpError(401, kRemoved);
  return *user;
}

Json ClassSite::sign_in(const Json& body) {
  const std::string typed(trim(body.at("token").get<std::string>()));
  // A phone may have added a capital, and a printed slip shows the token in groups of letters.
  std::string plain = lower(typed);
  std::erase(plain, ' ');
  for (const std::string& token : {typed, plain}) {
    const std::optional<User> user = room_.students.users().find(token);
    if (!user || user->expires ||
        (user->rank == Rank::kStudent && token.find('/') != std::string::npos))
      continue;
    if (user->removed) throw web::HttpError(401, kRemoved);
    return {{"key", room_.students.sign_in(token)}};
  }
  throw web::HttpError(401, "nobody has that token; ask your teacher for yours");
}

void ClassSite::answer_api(const web::Request& request, const web::Responder& respond) {
  std::vector<std::string> parts;
  Id id = 0;
  for (const std::string_view part :
       split(std::string_view(request.path).substr(std::strlen("/api/")), '/')) {
    const std::optional<Id> number = parse_integer(part);
    id = number.value_or(id);
    parts.emplace_back(number ? "ID" : part);
  }
  const std::string pattern = request.method + ' ' + join(parts, "/");
  if (pattern == "POST sign-in") return respond(json_answer(sign_in(body_of(request))));
  const User user = user_of(request);
  if (pattern == "POST sign-out") {
    room_.students.sign_out(request.token);
    return respond(json_answer(Json::object()));
  }
  const auto route = std::ranges::find(routes_, pattern, &Route::pattern);
  if (route == routes_.end())
    throw web::HttpError(404, "the API has no " + quote(request.method + ' ' + request.path));
  if (user.rank < route->least_rank) throw web::HttpError(403, "your token does not open that");
  const Json document =
      route->answer({room_, blank_bots_, bot_port_, request, respond, user, id, body_of(request)});
  if (!document.is_null()) respond(json_answer(document));
}

/// At `/replays/run/ID/N/` and `/replays/match/ID/0/`, for the Nth seed.
void ClassSite::show_replay(const web::Request& request, const web::Responder& respond) {
  const std::vector<std::string_view> parts = split(request.path, '/');
  if (parts.size() != 6 || request.method != "GET")
    throw web::HttpError(404, "there is no such page");
  if (parts[5].empty()) {
    return respond(
        {fmt::format(R"({0}<link rel="stylesheet" href="../../../../viewer.css?version={1}">)"
                     R"(<body><script src="../../../../viewer.js?version={1}"></script>)",
                     web::kPageStart, viewer_version_),
         web::kHtml});
  }
  const Id id = parse_integer(parts[3]).value_or(0);
  Json played = (parts[2] == "match" ? match_as_seen : run_as_seen)(room_, id, user_of(request),
                                                                    /*with_files=*/true);
  const Json& replays = played["result"]["replays"];
  const auto index = static_cast<std::size_t>(parse_integer(parts[4]).value_or(-1));
  if (index >= replays.size() || replays[index]["file"].is_null())
    throw web::HttpError(404, "that run has no such replay");
  const auto archive = [this, path = room_.folder.path() /
                                     replays[index]["file"].get<std::string>()]() -> web::Archive& {
    return archives_.open(path);
  };
  if (parts[5] != "session") {
    web::Request inner = request;
    inner.path = '/' + std::string(parts[5]);
    return web::serve_viewer(inner, respond, ClassAccess(room_.students.users(), std::nullopt),
                             viewers_, archive);
  }
  const Json extras{{"players", players_in(played, *room_.activities.find(played["activity"]))},
                    {"prints", replays[index].value("prints", Json::array())}};
  viewers_.post([respond, archive, extras] {
    respond(web::answer_or_refuse([&] {
      Json introduction = Json::parse(web::introduction_json(archive(), archive().recorded()));
      introduction.update(extras);
      // Beside the page's own account of a bot's end, the sandbox's would only confuse.
      Json& remark = introduction["recorded"]["remark"];
      if (remark.get<std::string>().find(" (process ") != std::string::npos)
        remark = "Cut short: a bot has stopped";
      return json_answer(introduction);
    }));
  });
}

}  // namespace hamlet::classroom
