#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/src/passes.hpp"
#include "store/src/executors.hpp"

namespace knightwalk::store_detail {

// Cuts the item into parts of about `part_seconds`, deals each to the shard with the least so far,
// and returns this shard's. It goes by estimates alone, so every shard deals alike. The item stands
// for all that are answered `together`.
std::vector<WalkRange> ShardingExecutor::deal(const WorkRequest& work, std::size_t item,
                                              std::size_t together, double part_seconds) {
  const std::uint64_t total = work.range_of(item).end;
  const std::uint64_t grain = work.grain_of(item);
  const std::uint64_t grains = (total + grain - 1) / grain;
  const auto seconds_of = [&](WalkRange range) {
    return static_cast<double>(range.size()) * work.unit_seconds(item) *
           static_cast<double>(together);
  };
  const auto parts = std::min<std::uint64_t>(
      {grains, loads_.size(),
       static_cast<std::uint64_t>(std::ceil(seconds_of({0, total}) / part_seconds))});
  const auto edge = [&](std::uint64_t part) {
    return std::min(total, grains * part / parts * grain);
  };
  std::vector<WalkRange> own;
  for (std::uint64_t part = 0; part < parts; ++part) {
    const WalkRange range{edge(part), edge(part + 1)};
    const auto lightest = std::min_element(loads_.begin(), loads_.end());
    *lightest += seconds_of(range);
    if (std::cmp_equal(lightest - loads_.begin() + 1, shard_->number)) own.push_back(range);
  }
  return own;
}

void ShardingExecutor::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                               const Take& take, const Progress& progress) {
  if (work.is_pilot) return next_->execute(work, pieces, take, progress);
  if (!shard_) return;

  double seconds = 0;
  for (const WorkRequest::Item& item : work.items) seconds += item.seconds;
  // Whole items are dealt, since shards differ in the pieces that their stores lack.
  std::vector<std::vector<WalkRange>> own;
  for (std::size_t item = 0; item < work.items.size(); item = own.size()) {
    const std::size_t end = sim_detail::group_end(work, item);
    own.resize(end,
               deal(work, item, end - item, seconds / static_cast<double>(20 * shard_->count)));
  }
  std::vector<WorkPiece> kept;
  for (const WorkPiece& piece : pieces) {
    for (const WalkRange range : own[piece.item]) {
      const WalkRange both{std::max(range.first, piece.range.first),
                           std::min(range.end, piece.range.end)};
      if (both.first < both.end) kept.push_back({piece.item, both});
    }
  }
  next_->execute(work, kept, take, progress);
}

}  // namespace knightwalk::store_detail
