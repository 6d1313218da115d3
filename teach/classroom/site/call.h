#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "server/http/visit.h"
#include "teach/classroom/classroom.h"

namespace hamlet::classroom {

inline constexpr std::size_t kMostCodeBytes = std::size_t{64} << 10U;

/// What a lesson that has no starter in a language begins with, by its files' ending.
using BlankBots = std::map<std::string, std::string>;

/// One request to the API, by someone who has been let in. The methods throw HttpError.
struct Call {
  Classroom& room;
  const BlankBots& blank_bots;
  int bot_port = 0;
  const web::Request& request;
  const web::Responder& respond;
  User user;
  Id id = 0;  ///< The number in its path.
  Json body;

  bool is_teacher() const { return user.rank == Rank::kTeacher; }
  /// The one that the path names, if the user may see it.
  const Activity& activity(const char* kind = nullptr) const;
  /// The same, if they may also play in it now.
  const Activity& open_activity(const char* kind = nullptr) const;
  /// The user's own id, or for the teacher the one that `?student=` gives.
  Id student() const;

  // These read the body.
  std::string text(const char* key, const char* otherwise = nullptr) const;
  std::string language() const;
  /// The same, if this server can run it.
  std::string runnable_language() const;
  std::string code() const;
};

web::Response json_answer(const Json& document, int status = 200);
/// For the exception that is being handled.
web::Response error_answer();

struct Route {
  std::string pattern;  ///< Such as "GET runs/ID".
  Rank least_rank;
  /// Null means that it answers by itself, later.
  std::function<Json(const Call&)> answer;
};

std::vector<Route> lesson_routes();
std::vector<Route> run_routes();
std::vector<Route> game_routes();
std::vector<Route> teacher_routes();

/// What any page shows of it.
Json describe(const Activity& activity, const User& user);

}  // namespace hamlet::classroom
