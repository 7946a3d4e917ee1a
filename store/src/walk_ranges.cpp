#include "store/src/walk_ranges.hpp"

#include <algorithm>
#include <utility>

namespace knightwalk::store_detail {

std::vector<WalkRange> best_cover(std::vector<WalkRange> stored, std::uint64_t total,
                                  std::uint64_t grain) {
  std::erase_if(stored, [&](WalkRange range) {
    return range.first >= range.end || range.end > total || range.first % grain != 0 ||
           (range.end % grain != 0 && range.end != total);
  });
  const auto next_after = [&](std::size_t index) -> std::size_t {
    return std::lower_bound(stored.begin(), stored.end(), WalkRange{stored[index].end, 0}) -
           stored.begin();
  };
  // The most that the ranges from each one on can cover.
  std::vector<std::uint64_t> most(stored.size() + 1);
  for (std::size_t i = stored.size(); i-- > 0;) {
    most[i] = std::max(most[i + 1], stored[i].end - stored[i].first + most[next_after(i)]);
  }
  std::vector<WalkRange> cover;
  for (std::size_t i = 0; i < stored.size();) {
    const bool is_taken = most[i] > most[i + 1];
    if (is_taken) cover.push_back(stored[i]);
    i = is_taken ? next_after(i) : i + 1;
  }
  return cover;
}

std::vector<WalkRange> gaps_in(WalkRange wanted, const std::vector<WalkRange>& cover,
                               std::uint64_t grain) {
  std::vector<WalkRange> gaps;
  const auto leave_up_to = [&](std::uint64_t end) {
    end = std::min(end, wanted.end);
    for (const std::uint64_t cut : {end - end % grain, end}) {
      if (wanted.first < cut) gaps.push_back({std::exchange(wanted.first, cut), cut});
    }
  };
  for (const WalkRange range : cover) {
    leave_up_to(range.first);
    wanted.first = std::max(wanted.first, range.end);
  }
  leave_up_to(wanted.end);
  return gaps;
}

}  // namespace knightwalk::store_detail
