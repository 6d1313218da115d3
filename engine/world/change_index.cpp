#include "engine/world/change_index.h"

#include <algorithm>
#include <utility>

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
  square.erase(std::exchange(latest_changes_[index], ++changes_));
  square.emplace_hint(square.end(), changes_, index);
}

void ChangeIndex::look_at(const Square& square, const Actor& actor, Backlog& backlog,
                          std::vector<Cell>& news) const {
  for (auto change = square.rbegin();
       change != square.rend() && change->first > backlog.last_change; ++change) {
    backlog.cells.insert(change->second);
  }
  backlog.last_change = changes_;
  const Grid& map = context_.map();
  const std::int64_t range = std::int64_t{context_.spec.senses.sight} + kCellSize;
  std::erase_if(backlog.cells, [&](std::uint32_t index) {
    const Cell cell = map.cell_at(index);
    if (news.size() == kMostCellsLearnedATick ||
        !within(actor.body.location, centre_of(cell), range)) {
      return false;
    }
    if (map.cells[index] == known_kind(context_, actor, cell)) return true;
    if (context_.sight.sees_cell(actor.body, cell)) news.push_back(cell);
    return false;
  });
}

std::vector<Cell> ChangeIndex::news_in_sight(const Actor& actor) {
  const Cell eye = cell_of(actor.body.location);
  const std::int32_t range = context_.spec.senses.sight / kCellSize + 1;
  const Cell low{std::max(eye.x - range, 0) / kSide, std::max(eye.y - range, 0) / kSide,
                 std::max(eye.z - range, 0)};
  const Cell high{std::min((eye.x + range) / kSide, shape_.size.x - 1),
                  std::min((eye.y + range) / kSide, shape_.size.y - 1),
                  std::min(eye.z + range, shape_.size.z - 1)};
  auto& backlogs = backlogs_[actor.body.id];
  std::vector<Cell> news;
  for_each_in_box(low, {low.x, high.y, high.z}, [&](Cell first) {
    const auto end = squares_.upper_bound(shape_.index_of({high.x, first.y, first.z}));
    for (auto entry = squares_.lower_bound(shape_.index_of(first)); entry != end; ++entry) {
      look_at(entry->second, actor, backlogs[entry->first], news);
    }
  });
  return news;
}

}  // namespace hamlet
