#pragma once

#include <functional>
#include <string>
#include <vector>

#include "teach/classroom/store/class_list.h"
#include "teach/classroom/store/schema.h"
#include "teach/classroom/store/users.h"

namespace hamlet::classroom {

/// What a list has changed. All are names.
struct Enrolment {
  std::vector<std::string> added;
  std::vector<std::string> renamed;  ///< As "OLD to NEW".
  std::vector<std::string>
      namesakes;  ///< Those who were added, and whom only their order tells apart.
  std::vector<std::string> unlisted;  ///< In the class, but not on a list of the whole class.
};

/// Who is in the class, and how they prove it. Every change reaches the store, `tokens.csv` and
/// `users()` before it returns. Throws InputError.
class Students {
 public:
  Students(Database& store, const fs::path& folder);

  const Users& users() const { return users_; }
  const std::string& teacher_token() const { return teacher_token_; }
  const std::string& projector_token() const { return projector_token_; }

  /// Their rows, each with a `label`: the name, and a number if it is a namesake's.
  Json all();
  /// Null if there is none.
  Json find(Id id);

  /// Adds those who are new, and takes nobody out.
  Enrolment enrol(const std::vector<ListedStudent>& list, bool is_whole_class);
  /// Another student of that name who has never come, as when a list with no ids has had a name
  /// corrected. Null if there is none.
  Json unused_namesake(Id id, const std::string& typed);
  void rename(Id id, const std::string& typed, bool replaces_namesake);
  void set_muted(Id id, bool muted);
  void set_removed(Id id, bool removed);
  /// The old one, and its sign-ins, then open nothing.
  void renew_token(Id id);

  /// The key that stands for the token until it is given up, or is unused for hours.
  std::string sign_in(const std::string& token);
  void prolong(const std::string& key);
  void sign_out(const std::string& key);

 private:
  void change(const std::function<void()>& work);
  void set_name(const Json& student, const std::string& name);
  void set_token(const Json& student, const std::string& token);
  void agree_with_token_sheet();
  void publish_users();

  Database& store_;
  fs::path folder_;
  std::string teacher_token_;
  std::string projector_token_;
  Users users_;
};

}  // namespace hamlet::classroom
