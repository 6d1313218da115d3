#pragma once

#include <string>
#include <vector>

#include "hamlet/server/net/guard/access.h"
#include "hamlet/server/web/http.h"
#include "hamlet/server/web/page_data.h"

namespace hamlet::web {

enum class Audience {
  kAnyone,       ///< For what tells nothing of the session, such as a page's script.
  kGuests,       ///< Controllers; and those who may join as agents, unless the viewer is private.
  kControllers,  ///< This machine, or whoever has the control token.
};

/// A handler runs on the connection's thread. If it throws InputError or ProtocolError, the
/// answer is 400 with that text.
struct Route {
  std::string method;  ///< GET or POST.
  std::string path;
  Audience audience = Audience::kControllers;
  HttpServer::Handler handler;
};

/// The page and what it reads of any session. The archive must outlive them.
std::vector<Route> viewer_routes(Archive& archive, std::optional<Status> recorded);

/// Gives each request to its route, if its sender and the page that it comes from may ask.
HttpServer::Handler dispatcher(const Access& access, std::vector<Route> routes);

/// How the page's HTML begins, served or exported. Its script builds all the rest.
inline constexpr std::string_view kPageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hamlet</title>
<link rel="icon" href="data:,">
)";

}  // namespace hamlet::web
