#include "server/http/visit.h"

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"

namespace hamlet::web {
namespace {

/// Whether the Host header is one that no other site can point at this machine.
bool is_unforgeable(std::string_view host) {
  if (host.starts_with('[')) return true;
  const std::string_view name = host.substr(0, host.find(':'));
  return equals_any_case(name, "localhost") ||
         name.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace

bool is_from_another_site(const Request& request) {
  return !request.origin.empty() && !equals_any_case(request.origin, "http://" + request.host) &&
         !equals_any_case(request.origin, "https://" + request.host);
}

std::optional<Error> refusal(const Access& access, Audience audience, std::string_view token,
                             std::string_view peer) {
  const bool may_watch = audience == Audience::kWatchers || audience == Audience::kGuests;
  const bool may_play = audience == Audience::kPlayers || audience == Audience::kGuests;
  auto error = access.check(may_watch ? Role::kWatch : Role::kControl, token, peer);
  if (!error || !may_play || access.options().private_viewer) return error;
  return access.check(Role::kAgent, token, peer);
}

std::string peer_of(const Request& request, const Access& access) {
  // A local request under another host name comes from a proxy, or by DNS rebinding.
  const bool is_disguised = access.is_this_machine(request.peer) && !is_unforgeable(request.host);
  const bool is_stranger = is_disguised || request.is_forwarded || is_from_another_site(request);
  return is_stranger ? "someone through " + request.peer : request.peer;
}

bool Visit::is_among(Audience audience) const {
  return !refusal(access, audience, request.token, peer_of(request, access));
}

void Visit::require(Audience audience) const {
  const auto error = refusal(access, audience, request.token, peer_of(request, access));
  if (!error) return;
  if (is_from_another_site(request)) throw HttpError(403, "another site's page needs a token");
  throw HttpError(401, error->text);
}

Response response_to_exception() {
  try {
    throw;
  } catch (const HttpError& error) {
    return {error.what(), kText, error.status};
  } catch (const ProtocolError& fault) {
    return {fault.error().text, kText, 400};
  } catch (const InputError& error) {
    return {error.what(), kText, 400};
  } catch (const std::exception& error) {
    return {error.what(), kText, 500};
  }
}

Response answer_or_refuse(const std::function<Response()>& answer) {
  try {
    return answer();
  } catch (const std::exception&) {
    return response_to_exception();
  }
}

std::optional<Response> page_file(const Request& request, std::string_view name,
                                  std::string_view script, std::string_view style) {
  if (request.method != "GET") return std::nullopt;
  if (request.path == fmt::format("/{}.js", name)) {
    return Response{std::string(script), "text/javascript; charset=utf-8"};
  }
  if (request.path == fmt::format("/{}.css", name)) {
    return Response{std::string(style), "text/css; charset=utf-8"};
  }
  if (request.path != "/") return std::nullopt;
  return Response{
      fmt::format(
          R"({0}<link rel="stylesheet" href="{1}.css"><body><script src="{1}.js"></script>)",
          kPageStart, name),
      kHtml};
}

}  // namespace hamlet::web
