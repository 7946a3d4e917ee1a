#include "store/stretches.hpp"

#include <algorithm>
#include <utility>

namespace knightwalk {

std::vector<Stretch> best_cover(std::vector<Stretch> stored, std::uint64_t total,
                                std::uint64_t grain) {
  std::erase_if(stored, [&](Stretch stretch) {
    return stretch.first >= stretch.end || stretch.end > total || stretch.first % grain != 0 ||
           (stretch.end % grain != 0 && stretch.end != total);
  });
  const auto next_after = [&](std::size_t index) -> std::size_t {
    return std::lower_bound(stored.begin(), stored.end(), Stretch{stored[index].end, 0}) -
           stored.begin();
  };
  // The most that the stretches from each one on can cover.
  std::vector<std::uint64_t> most(stored.size() + 1);
  for (std::size_t i = stored.size(); i-- > 0;) {
    most[i] = std::max(most[i + 1], stored[i].end - stored[i].first + most[next_after(i)]);
  }
  std::vector<Stretch> cover;
  for (std::size_t i = 0; i < stored.size();) {
    const bool is_taken = most[i] > most[i + 1];
    if (is_taken) cover.push_back(stored[i]);
    i = is_taken ? next_after(i) : i + 1;
  }
  return cover;
}

std::vector<Stretch> gaps_in(Stretch wanted, const std::vector<Stretch>& cover,
                             std::uint64_t grain) {
  std::vector<Stretch> gaps;
  const auto leave_up_to = [&](std::uint64_t end) {
    end = std::min(end, wanted.end);
    for (const std::uint64_t cut : {end - end % grain, end}) {
      if (wanted.first < cut) gaps.push_back({std::exchange(wanted.first, cut), cut});
    }
  };
  for (const Stretch stretch : cover) {
    leave_up_to(stretch.first);
    wanted.first = std::max(wanted.first, stretch.end);
  }
  leave_up_to(wanted.end);
  return gaps;
}

}  // namespace knightwalk
