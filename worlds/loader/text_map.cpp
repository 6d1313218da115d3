#include "hamlet/worlds/loader/text_map.h"

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {

Grid parse_text_map(std::string_view text, const std::string& path) {
  Grid grid{.size = {0, 0, 1}};
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view row = trim(line);
    if (row.empty()) continue;
    if (const std::size_t bad = row.find_first_not_of(".#"); bad != std::string_view::npos) {
      throw InputError(fmt::format("{}:{}:{}: a cell is '.' (floor) or '#' (wall), not {}", path,
                                   number, row.data() - line.data() + bad + 1,
                                   quote(row.substr(bad, 1))));
    }
    if (row.size() > kMostCellsASide || grid.size.y == kMostCellsASide) {
      throw InputError(
          fmt::format("{}:{}: the limit is {} cells a side", path, number, kMostCellsASide));
    }
    const auto width = static_cast<std::int32_t>(row.size());
    if (grid.size.y > 0 && width != grid.size.x) {
      throw InputError(fmt::format("{}:{}: this row has {} cells, but the first has {}", path,
                                   number, width, grid.size.x));
    }
    grid.size.x = width;
    ++grid.size.y;
    grid.cells += row;
  }
  if (grid.cells.find(kFloor) == std::string::npos) {
    throw InputError(fmt::format("{}: the map has no floor", path));
  }
  return grid;
}

}  // namespace hamlet
