#include "server/viewer/branches.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "server/viewer/site.h"

namespace hamlet::web {
namespace {

constexpr std::string_view kBranches = "/branches";

Branches& branches_of(Archive& trunk) {
  Branches* branches = trunk.branches();
  if (branches != nullptr) return *branches;
  throw HttpError(404,
                  "this server plays no branches of this session; open its recording with "
                  "`hamlet replay FILE --watch`");
}

std::function<std::string(Branches&)> work_for(const Visit& visit) {
  const Request& request = visit.request;
  // A branch costs the server as much as a session does.
  visit.require(Audience::kControllers);
  if (request.method == "POST") {
    return [body = request.body](Branches& branches) { return branches.play(body); };
  }
  if (request.method != "GET") throw HttpError(405, "this takes GET or POST");
  const auto value_of = [&](const char* key) {
    return request.query.contains(key) ? request.query.at(key) : std::string();
  };
  const auto tick = parse_integer(value_of("tick"));
  if (!tick) throw InputError("'tick' must be a whole number");
  return [tick = *tick, agent = value_of("agent")](Branches& branches) {
    return branches.offer(tick, agent);
  };
}

}  // namespace

bool serve_branches(const Request& request, const Responder& respond, const Access& access,
                    BackgroundThread& background, const std::function<Archive&()>& trunk) {
  if (!request.path.starts_with(kBranches)) return false;
  try {
    if (request.path == kBranches) {
      background.post(
          [respond, trunk, work = work_for({request, access})] {
            if (respond.is_abandoned()) return;
            respond(answer_or_refuse([&] { return Response{work(branches_of(trunk())), kJson}; }));
          },
          request.peer);
      return true;
    }
    // "", "branches", the id, and one of the viewer's addresses.
    const std::vector<std::string_view> parts = split(request.path, '/');
    const auto id =
        parts.size() == 4 && parts[1] == "branches" ? parse_integer(parts[2]) : std::nullopt;
    if (!id) throw HttpError(404, "there is no such page");
    Request inner = request;
    inner.path = '/' + std::string(parts[3]);
    serve_viewer(inner, respond, access, background,
                 [trunk, id = *id]() -> Archive& { return branches_of(trunk()).archive(id); });
  } catch (const std::exception&) {
    respond(response_to_exception());
  }
  return true;
}

std::vector<std::string> changed_terms(const Era& earlier, const Era& later) {
  std::vector<std::string> changes;
  if (later.seed != earlier.seed) changes.push_back(fmt::format("seed {}", later.seed));
  if (later.loss != earlier.loss) changes.push_back("loss " + to_string(later.loss));
  // A fork adds its settings to the end of those that it inherits.
  const auto added = std::ranges::mismatch(earlier.overrides, later.overrides).in2;
  changes.insert(changes.end(), added, later.overrides.end());
  return changes;
}

}  // namespace hamlet::web
