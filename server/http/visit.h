#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/admission/access.h"
#include "server/http/http_server.h"

namespace hamlet::web {

enum class Audience {
  kGuests,       ///< Players and watchers.
  kPlayers,      ///< Controllers; and those who may join as agents, unless the viewer is private.
  kWatchers,     ///< Those who may see everything, as controllers may too.
  kControllers,  ///< Whoever has the control token; or this machine, if the server has no token.
};

/// Why that peer, with that token, is not of the audience, if it is not.
std::optional<Error> refusal(const Access& access, Audience audience, std::string_view token,
                             std::string_view peer);

bool is_from_another_site(const Request& request);

/// The sender, as Access is to see it. Its address counts for nothing if it is a proxy or another
/// site's page.
std::string peer_of(const Request& request, const Access& access);

/// A refusal with a status of its own.
struct HttpError : std::runtime_error {
  HttpError(int code, const std::string& text) : std::runtime_error(text), status(code) {}

  int status;
};

/// A request, and what its sender may do.
struct Visit {
  const Request& request;
  const Access& access;

  bool is_among(Audience audience) const;
  /// Throws HttpError unless the sender is.
  void require(Audience audience) const;
};

/// For the exception that is being handled: 400 for bad input, 500 for what has no status.
Response response_to_exception();
/// What `answer` gives, or the response to what it throws.
Response answer_or_refuse(const std::function<Response()>& answer);

/// How a page's HTML begins, served or exported. Its script builds all the rest.
inline constexpr std::string_view kPageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hamlet</title>
<link rel="icon" href="data:,">
)";

/// The page, if the request is for `/`, `/NAME.js` or `/NAME.css`. Anyone may have those.
std::optional<Response> page_file(const Request& request, std::string_view name,
                                  std::string_view script, std::string_view style);

}  // namespace hamlet::web
