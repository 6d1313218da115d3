#include "engine/loader/map_file.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/loader/text_rows.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// A text map as a spreadsheet saves it, with a separator after each cell but a row's last.
std::optional<std::string> without_separators(std::string_view text) {
  constexpr std::string_view kSeparators = ",;\t";
  std::string plain;
  for (const std::string_view line : split_lines(text)) {
    if (line.find_first_not_of(kSeparators) != std::string_view::npos) {
      if (line.size() < 3 || line.size() % 2 == 0) return std::nullopt;
      for (std::size_t i = 0; i < line.size(); i += 2) {
        const bool is_apart = i == 0 || kSeparators.find(line[i - 1]) != std::string_view::npos;
        if (!is_apart || !text_rows::kOwnLegend.spells(line.substr(i, 1))) return std::nullopt;
        plain += line[i];
      }
    }
    plain += '\n';
  }
  return plain.find('#') == std::string::npos ? std::nullopt : std::optional(plain);
}

MapFile load_by_format(WorldSource& source, const std::string& file, const std::string& path,
                       const std::vector<std::string>& walls) {
  const std::string& text = source.read(file);
  const std::string name = lower(file);
  const std::string opening = lower(trim(without_bom(text)).substr(0, 8));
  if (opening.starts_with('{') || opening.starts_with("<?") || opening.starts_with("<map") ||
      name.ends_with(".tmx") || name.ends_with(".tmj") ||
      (name.ends_with(".json") && !opening.starts_with('['))) {
    MapFile map = load_tiled_map(source, file, walls);
    map.is_tiled = true;
    return map;
  }
  if (!walls.empty()) {
    throw InputError(path + ": only a Tiled map has layers to take the walls from");
  }
  if (opening.starts_with("voxel") || name.ends_with(".3dmap")) {
    return {.grid = parse_voxel_map(text, path), .travel = Travel::kFlying};
  }
  if (opening.starts_with("type")) return {parse_moving_ai_map(text, path)};
  if (const auto plain = without_separators(text)) return {parse_text_map(*plain, path)};
  const TextFormat format = guess_text_format(text);
  if (format == TextFormat::kPacman) return load_pacman_layout(source, file);
  if (format == TextFormat::kBits) return {load_bit_grid(source, file)};
  if (format == TextFormat::kOwn) return {parse_text_map(text, path)};
  throw InputError(path +
                   ": this is not a map that Hamlet reads: a text map of '.' and '#', a Tiled or "
                   "Moving AI map, a Pacman layout, or a grid of 0 and 1");
}

}  // namespace

bool is_bare_map(const WorldSource& source) {
  return !lower(source.main_file()).ends_with(".toml");
}

MapFile load_map(WorldSource& source, const std::string& file,
                 const std::vector<std::string>& walls) {
  const std::string& text = source.read(file);
  const std::string path = printable(source.display_path(file));
  try {
    return load_by_format(source, file, path, walls);
  } catch (const InputError&) {
    // Only now, since a map that can be read may have any name.
    const std::string foreign = describe_foreign_map(file, text);
    if (foreign.empty()) throw;
    throw InputError(path + ": " + foreign);
  }
}

Grid uniform_grid(std::int64_t columns, std::int64_t rows, std::int64_t layers, char kind,
                  const std::string& where) {
  if (std::min({columns, rows, layers}) < 1 ||
      std::max({columns, rows, layers}) > kMostCellsASide || columns * rows * layers > kMostCells) {
    throw InputError(fmt::format(
        "{}: the map is {} by {} by {} cells; the limits are 1 to {} a side, and {} in all", where,
        columns, rows, layers, kMostCellsASide, kMostCells));
  }
  return {{static_cast<std::int32_t>(columns), static_cast<std::int32_t>(rows),
           static_cast<std::int32_t>(layers)},
          std::string(static_cast<std::size_t>(columns * rows * layers), kind)};
}

void open_stairwells(Grid& map, const std::function<std::string(Cell)>& origin_of, Faults& faults) {
  for (std::size_t index = 0; index < map.cells.size(); ++index) {
    const char kind = map.cells[index];
    if (kind != kLadder && !is_stairs(kind)) continue;
    if (kind == kLadder && kind_at(map, below(map.cell_at(index))) == kLadder) continue;
    const Cell over = above(map.cell_at(index));
    if (const char cover = kind_at(map, over); cover == kFloor || cover == kAir) {
      map.cells[map.index_of(over)] = kind == kLadder ? kLadder : kAir;
    }
  }
  for (std::size_t index = 0; index < map.cells.size(); ++index) {
    if (!is_stairs(map.cells[index])) continue;
    const Cell cell = map.cell_at(index);
    if (top_of_stairs(map, cell)) continue;
    faults.add(fmt::format(
        "{}: the stairs at {} lead nowhere; they need an open cell above them, and floor at {}",
        origin_of(cell), to_string(cell), to_string(above(cell + rise_of(map.cells[index])))));
  }
}

std::string to_string(Cell cell) {
  return cell.z == 0 ? fmt::format("[{}, {}]", cell.x, cell.y)
                     : fmt::format("[{}, {}, {}]", cell.x, cell.y, cell.z);
}

}  // namespace hamlet
