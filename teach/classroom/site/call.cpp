#include "teach/classroom/site/call.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "teach/classroom/play/languages.h"

namespace hamlet::classroom {

const Activity& Call::activity(const char* kind) const {
  const Activity* const found = room.activities.find(id);
  if (found == nullptr || (kind != nullptr && found->kind != kind)) {
    throw web::HttpError(404, "this class has no such page");
  }
  if (!is_teacher() && !found->has_opened()) throw web::HttpError(403, "that is not open yet");
  return *found;
}

const Activity& Call::open_activity(const char* kind) const {
  const Activity& found = activity(kind);
  const std::string why = is_teacher() ? found.fault : found.why_closed();
  if (!why.empty()) throw web::HttpError(403, why);
  return found;
}

Id Call::student() const {
  const auto asked = request.query.find("student");
  if (asked == request.query.end()) return user.id;
  const Id student = parse_integer(asked->second).value_or(-1);
  if (student == user.id) return student;
  if (!is_teacher()) throw web::HttpError(403, "that is another's");
  if (room.students.find(student).is_null()) throw web::HttpError(404, "there is no such student");
  return student;
}

std::string Call::text(const char* key, const char* otherwise) const {
  if (body.contains(key) && body[key].is_string()) return body[key];
  if (otherwise != nullptr && !body.contains(key)) return otherwise;
  throw web::HttpError(400, fmt::format("'{}' must be a text", key));
}

std::string Call::language() const {
  std::string language = text("language");
  if (std::ranges::count(kLanguages, language) == 0) {
    throw web::HttpError(400, "'language' must be py, js, cpp or asl");
  }
  return language;
}

std::string Call::runnable_language() const {
  if (!room.sandbox_fault.empty())
    throw web::HttpError(503, "this server cannot run bots; play from your own machine");
  if (!can_run(language()))
    throw web::HttpError(400, "this server lacks what runs " + file_of_bot(language()));
  return language();
}

std::string Call::code() const {
  std::string code = text("code");
  if (code.size() > kMostCodeBytes) {
    throw web::HttpError(413, fmt::format("a bot may have at most {} bytes, and this has {}",
                                          kMostCodeBytes, code.size()));
  }
  return code;
}

web::Response json_answer(const Json& document, int status) {
  return {lab::line_of(document) + '\n', web::kJson, status};
}

web::Response error_answer() {
  try {
    throw;
  } catch (const StoreError& error) {
    const std::string_view why = error.what();
    return json_answer({{"error", fmt::format("the server cannot save that ({}); tell your teacher",
                                              why.substr(why.rfind(": ") + 2))}},
                       507);
  } catch (const Json::exception& error) {
    return json_answer({{"error", printable(error.what())}}, 400);
  } catch (const std::exception&) {
    const web::Response plain = web::response_to_exception();
    return json_answer({{"error", plain.body}}, plain.status);
  }
}

Json describe(const Activity& activity, const User& user) {
  const auto time = [](const std::optional<std::int64_t>& when) {
    return when ? Json(*when) : Json();
  };
  Json described{{"id", activity.id},
                 {"name", activity.name},
                 {"kind", activity.kind},
                 {"title", activity.title},
                 {"opens", time(activity.opens)},
                 {"closes", time(activity.closes)},
                 {"has_opened", activity.has_opened()},
                 {"is_open", activity.why_closed().empty()}};
  if (user.rank == Rank::kTeacher) {
    described.update({{"source", activity.source},
                      {"hidden", activity.hidden},
                      {"fault", activity.fault},
                      {"seeds", activity.seeds}});
  }
  return described;
}

}  // namespace hamlet::classroom
