#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/space.h"

namespace hamlet {

/// Something that a rule module points out to viewers, such as an alarm or a lit fuse.
struct Mark {
  std::string name;  ///< Tells marks apart.
  std::string kind;  ///< What to draw. Among changes, empty means that the mark is gone.
  Vec3 location;
  std::string label;

  bool operator==(const Mark&) const = default;
};

/// The cells of one field that changed, by Grid::index_of, and their new values.
struct FieldChange {
  std::string name;
  std::vector<std::int32_t> cells;
  Field values;

  bool operator==(const FieldChange&) const = default;
};

/// What one tick changed in a Display.
struct DisplayChanges {
  std::vector<FieldChange> fields;
  std::vector<Mark> marks;
  Attributes figures;
  std::string ending;

  bool operator==(const DisplayChanges&) const = default;

  bool empty() const {
    return fields.empty() && marks.empty() && figures.empty() && ending.empty();
  }
};

/// What rule modules show to viewers and to the outcome. Agents perceive none of it.
struct Display {
  static constexpr std::size_t kMostFields = 16;

  std::map<std::string, Field> fields;  ///< A number for each cell of the map.
  std::map<std::string, Mark> marks;
  Attributes figures;
  std::string ending;  ///< Why the world is over, once it is.

  bool operator==(const Display&) const = default;

  bool is_full_for(const std::string& field) const {
    return fields.size() >= kMostFields && !fields.contains(field);
  }
  /// What turns an earlier display into this one.
  DisplayChanges changes_since(const Display& earlier) const;
  /// Follows a tick, on a map of so many cells. Cells beyond the map are left out, as are fields
  /// past the limit.
  void apply(const DisplayChanges& changes, std::size_t cells);
};

}  // namespace hamlet
