#include "teach/classroom/store/users.h"

#include "teach/classroom/store/database.h"

namespace hamlet::classroom {

std::optional<User> Users::find(std::string_view secret) const {
  const std::scoped_lock lock(mutex_);
  auto found = holders_.find(std::string(secret));
  if (found == holders_.end())
    found = holders_.find(std::string(secret.substr(0, secret.rfind('/'))));
  if (found == holders_.end() || found->second.expires.value_or(INT64_MAX) < now()) {
    return std::nullopt;
  }
  return found->second;
}

bool Users::is_muted(const std::string& seat) const {
  const std::scoped_lock lock(mutex_);
  return muted_seats_.contains(seat);
}

void Users::replace(Holders holders, std::set<std::string> muted_seats) {
  const std::scoped_lock lock(mutex_);
  holders_ = std::move(holders);
  muted_seats_ = std::move(muted_seats);
}

// The viewer is private, since a player from a page could take any name.
ClassAccess::ClassAccess(const Users& users, std::optional<std::int64_t> only_student)
    : Access({.private_viewer = true}, "127.0.0.1"), users_(users), only_student_(only_student) {}

std::optional<Error> ClassAccess::check(Role role, std::string_view token,
                                        std::string_view /*peer*/) const {
  const auto denial = [](const char* why) { return Error(error_code::kDenied, why); };
  const std::optional<User> user = users_.find(token);
  if (!user) return denial(role == Role::kAgent ? kUnknownToken : "sign in to the class first");
  if (user->removed) return denial(kRemoved);
  if (role == Role::kAgent && user->rank != Rank::kStudent)
    return denial("a bot needs a student's token");
  if (user->rank == Rank::kTeacher) return std::nullopt;
  if (role == Role::kControl) return denial("only the teacher may do that");
  if (only_student_ && (user->rank != Rank::kStudent || user->id != *only_student_)) {
    return denial("that is another's");
  }
  return std::nullopt;
}

}  // namespace hamlet::classroom
