#include "engine/world/change_index.h"

#include <algorithm>

#include "engine/world/known_map.h"

namespace hamlet {

ChangeIndex::ChangeIndex(const StepContext& context) : context_(context) {
  const Cell size = context.map().size;
  shape_.size = {size.x / kSide + 1, size.y / kSide + 1, size.z};
  for (const auto& [index, kind] : context.state.cells) add(index);
}

void ChangeIndex::add(std::uint32_t index) {
  const Cell cell = context_.map().cell_at(index);
  Square& square = squares_[shape_.index_of({cell.x / kSide, cell.y / kSide, cell.z})];
  square.cells.insert(index);
  ++square.changes;
}

bool ChangeIndex::look_at(const Square& square, const Actor& actor, std::vector<Cell>& news) const {
  const Grid& map = context_.map();
  const std::int64_t range = std::int64_t{context_.spec.senses.sight} + kCellSize;
  bool knows_all = true;
  for (const std::uint32_t index : square.cells) {
    const Cell cell = map.cell_at(index);
    const bool is_near = within(actor.body.location, centre_of(cell), range);
    if ((!is_near && !knows_all) || map.cells[index] == known_kind(context_, actor, cell)) continue;
    knows_all = false;
    if (news.size() == kMostCellsLearnedATick) break;
    if (is_near && context_.sight.sees_cell(actor.body, cell)) news.push_back(cell);
  }
  return knows_all;
}

std::vector<Cell> ChangeIndex::news_in_sight(const Actor& actor) {
  const Cell eye = cell_of(actor.body.location);
  const std::int32_t range = context_.spec.senses.sight / kCellSize + 1;
  const Cell low{std::max(eye.x - range, 0) / kSide, std::max(eye.y - range, 0) / kSide,
                 std::max(eye.z - range, 0)};
  const Cell high{std::min((eye.x + range) / kSide, shape_.size.x - 1),
                  std::min((eye.y + range) / kSide, shape_.size.y - 1),
                  std::min(eye.z + range, shape_.size.z - 1)};
  auto& known = known_[actor.body.id];
  std::vector<Cell> news;
  for_each_in_box(low, {low.x, high.y, high.z}, [&](Cell first) {
    const auto end = squares_.upper_bound(shape_.index_of({high.x, first.y, first.z}));
    for (auto entry = squares_.lower_bound(shape_.index_of(first)); entry != end; ++entry) {
      const auto& [number, square] = *entry;
      std::uint64_t& changes_known = known[number];
      if (changes_known != square.changes && look_at(square, actor, news)) {
        changes_known = square.changes;
      }
    }
  });
  return news;
}

}  // namespace hamlet
