#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/admission/access.h"

namespace hamlet::classroom {

enum class Rank { kProjector, kStudent, kTeacher };

struct User {
  Rank rank = Rank::kProjector;
  std::int64_t id = 0;  ///< A student's. The teacher's drafts and runs are kept under 0.
  std::string name;
  std::string seat;
  bool removed = false;
  std::optional<std::int64_t> expires;  ///< For a sign-in.
};

/// Who holds each token, and each key of a sign-in. Any thread may ask.
class Users {
 public:
  using Holders = std::unordered_map<std::string, User>;

  /// A token may be followed by a slash and an activity.
  std::optional<User> find(std::string_view secret) const;
  bool is_muted(const std::string& seat) const;
  void replace(Holders holders, std::set<std::string> muted_seats);

 private:
  mutable std::mutex mutex_;
  Holders holders_;
  std::set<std::string> muted_seats_;
};

inline constexpr const char* kRemoved = "your teacher has removed you";
inline constexpr const char* kUnknownToken =
    "give the token that you got from your teacher, with --token";

/// Opens a session or a replay to the teacher, and to the class or to one student.
class ClassAccess final : public Access {
 public:
  ClassAccess(const Users& users, std::optional<std::int64_t> only_student);

  std::optional<Error> check(Role role, std::string_view token,
                             std::string_view peer) const override;
  bool needs_token(Role /*role*/, std::string_view /*peer*/) const override { return true; }
  bool has_token(Role /*role*/) const override { return true; }

 private:
  const Users& users_;
  std::optional<std::int64_t> only_student_;
};

}  // namespace hamlet::classroom
