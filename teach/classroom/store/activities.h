#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "teach/classroom/store/schema.h"

namespace hamlet::classroom {

namespace activity_kind {
inline constexpr const char* kLesson = "lesson";
inline constexpr const char* kLadder = "ladder";
inline constexpr const char* kWorld = "world";
}  // namespace activity_kind

/// A lesson, a ladder or a shared world: what a student has a page and a bot for.
struct Activity {
  Id id = 0;
  std::string name;  ///< Such as "04-paths" or "ladder-mines".
  std::string kind;
  std::string source;                ///< A lesson's folder, or a world as WorldSource opens it.
  std::vector<std::uint64_t> seeds;  ///< For hand-ins.
  std::optional<std::int64_t> opens;
  std::optional<std::int64_t> closes;
  bool hidden = false;

  // As its files were when they were last read.
  std::string title;
  std::string fault;  ///< Why they cannot be read.
  double points = 0;
  std::vector<std::string> seats;
  std::vector<std::string> teams;
  std::vector<std::string> references;

  /// Where its text and starters are. Empty for a built-in world.
  fs::path folder() const;
  bool has_opened() const { return !hidden && opens.value_or(0) <= now(); }
  /// Why a student may not play in it now, if they may not.
  std::string why_closed() const;
};

class Activities {
 public:
  /// With every lesson of the course.
  explicit Activities(Database& store);

  /// Lessons come first, in the order of their names.
  std::vector<const Activity*> all() const;
  const Activity* find(Id id) const;
  /// By its id, its name, or as `hamlet grade` names a lesson. Null if there is none.
  const Activity* named(const std::string& name) const;
  /// What a student's bot must not read.
  std::vector<std::string> secret_paths() const;

  /// Adds it, or unhides it if it is there already. Throws InputError.
  const Activity& add(const std::string& kind, const std::string& source);
  void schedule(Id id, std::optional<std::int64_t> opens, std::optional<std::int64_t> closes,
                bool hidden);
  /// Reads its files again, so that a teacher's edits need no restart.
  void reload(Id id);

 private:
  const Activity& load(Id id);

  Database& store_;
  std::map<Id, Activity> activities_;
};

}  // namespace hamlet::classroom
