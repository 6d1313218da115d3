#pragma once

#include <map>
#include <optional>
#include <string>

#include "teach/classroom/play/job_queue.h"
#include "teach/classroom/store/activities.h"
#include "teach/classroom/store/students.h"

namespace hamlet::classroom {

/// The entries of every ladder, their matches and their ratings.
class Ladders {
 public:
  /// An entry is given matches of its own until it has had so many.
  static constexpr int kMatchesToSettle = 24;
  static constexpr int kMostForfeitsInARow = 3;
  static constexpr int kMostEntriesADay = 50;  ///< Of one student.

  Ladders(Database& store, const Activities& activities, Students& students)
      : store_(store), activities_(activities), students_(students) {}

  /// In place of the student's last, and with none of its rating. Throws InputError.
  Id enter(const Activity& ladder, Id student, const std::string& language,
           const std::string& code);
  /// The next match for an unsettled entry of any ladder, if there is one.
  std::optional<Job> next_match();
  /// After a match that could not be played, a ladder is paused until this is called.
  void resume(Id ladder) { failures_.erase(ladder); }
  std::string failure_of(Id ladder) const {
    return failures_.contains(ladder) ? failures_.at(ladder) : "";
  }

  /// Of the current entries, best first, without their code.
  Json standings(const Activity& ladder);
  /// The latest 200, newest first.
  Json matches_of(Id entry);
  /// Who entered it, as classmates may know them.
  std::string player_of(const Json& entry);

 private:
  Json current_entries(const Activity& ladder);
  void enter_references(const Activity& ladder);
  std::vector<Json> draw(const Activity& ladder);
  void rate(const Activity& ladder, Id match, const std::vector<Json>& entries, Json result);

  Database& store_;
  const Activities& activities_;
  Students& students_;
  std::map<Id, std::string> failures_;
  std::size_t turn_ = 0;  ///< So that ladders take turns.
};

}  // namespace hamlet::classroom
