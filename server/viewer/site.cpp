#include "server/viewer/site.h"

#include <utility>

#include <fmt/core.h>

#include "base/secrets.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "server/viewer/branches.h"
#include "server/viewer/known_maps.h"
#include "server/viewer/trails.h"
#include "server/viewer/transcript.h"
#include "web/pages.h"

namespace hamlet::web {
namespace {

std::int64_t number_in(const Request& request, const std::string& key, std::int64_t most) {
  const auto found = request.query.find(key);
  const auto number = found == request.query.end() ? std::nullopt : parse_integer(found->second);
  if (number && *number >= 0 && *number <= most) return *number;
  throw InputError(fmt::format("'{}' must be a whole number from 0 to {}", key, most));
}

/// The JSON that the sender asks for, and may have. Throws if there is none.
std::function<std::string(Archive&)> document_for(const Visit& visit) {
  const Request& request = visit.request;
  const auto is = [&](const char* path) { return request.method == "GET" && request.path == path; };
  if (!is("/session") && !is("/segment") && !is("/transcript") && !is("/known") && !is("/why")) {
    throw HttpError(404, "there is no such page");
  }
  if (is("/session") && !visit.is_among(Audience::kWatchers)) {
    visit.require(Audience::kGuests);
    return [](Archive& archive) {
      // A recording has no seat to take, and so nothing to show a player.
      if (archive.recorded())
        throw HttpError(401, "this session is over, and its recording needs the watch token");
      return players_introduction_json(archive, server_id());
    };
  }
  visit.require(Audience::kWatchers);
  if (is("/session")) {
    return [](Archive& archive) {
      return introduction_json(archive, archive.recorded(), server_id());
    };
  }
  const Tick tick = number_in(request, "tick", WorldSpec::kMostTicks);
  if (is("/segment"))
    return [=](Archive& archive) { return segment_json(archive, archive.segment_at(tick)); };
  if (is("/why")) {
    const bool is_speech = request.query.contains("speech");
    const std::int64_t index = number_in(request, is_speech ? "speech" : "events", INT32_MAX);
    const Moment moment{.tick = tick,
                        .source = is_speech ? Moment::Source::kSpeech : Moment::Source::kEvent,
                        .index = static_cast<std::size_t>(index)};
    return [=](Archive& archive) { return trail_json(archive, moment); };
  }
  const auto agent = static_cast<AgentId>(number_in(request, "agent", WorldSpec::kMostSeats));
  return [=, documents = is("/known") ? known_maps : transcripts](Archive& archive) {
    return documents(archive, archive.segment_at(tick), agent, agent).front();
  };
}

}  // namespace

const std::string& server_id() {
  static const std::string kId = make_secret();
  return kId;
}

void serve_viewer(const Request& request, const Responder& respond, const Access& access,
                  BackgroundThread& background, std::function<Archive&()> archive) {
  if (auto file = page_file(request, "viewer", pages::viewer_script(), pages::viewer_style())) {
    return respond(std::move(*file));
  }
  // Both come before any token is checked, since another server has other tokens.
  if (const auto id = request.query.find("server");
      id != request.query.end() && id->second != server_id()) {
    return respond({kAnotherServer, kText, 409});
  }
  if (request.method == "GET" && request.path == "/ping") return respond({});
  if (serve_branches(request, respond, access, background, archive)) return;
  try {
    background.post(
        [respond, archive = std::move(archive), make = document_for({request, access})] {
          if (respond.is_abandoned()) return;
          respond(answer_or_refuse([&] { return Response{make(archive()), kJson}; }));
        },
        request.peer);
  } catch (const std::exception&) {
    respond(response_to_exception());
  }
}

}  // namespace hamlet::web
