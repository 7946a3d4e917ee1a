#include <cmath>

#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/sparse/methods.hpp"

namespace knightwalk::exact_detail {

std::vector<Lifetime> lifetimes_over_layouts(
    const Batch& batch, const Progress& progress,
    const std::function<void(const std::vector<Lifetime>&)>& see) {
  std::vector<Lifetime> mixed(batch.starts.size(), {.median = {}, .decay = std::nan("")});
  double count = 0;
  const auto take = [&](const std::vector<Lifetime>& found) {
    if (see) see(found);
    ++count;
    for (std::size_t i = 0; i < mixed.size(); ++i) {
      Lifetime& all = mixed[i];
      all.lacks_median = all.can_end = all.can_end || found[i].can_end;
      // The variance within the layouts, and Welford's between them.
      const double gap = found[i].mean - all.mean;
      all.mean += gap / count;
      all.variance += (found[i].variance + gap * (found[i].mean - all.mean) - all.variance) / count;
      if (!std::isfinite(all.mean)) all.mean = all.variance = HUGE_VAL;
    }
  };
  const Cost cost = endless_cost(batch, false);
  for_each_layout(
      batch, progress, {}, 3 * cost.seconds, 1.5 * cost.bytes,
      [](const Batch& one, const Progress& part, const Machine& /*own*/) {
        return sparse_moments(one, part);
      },
      take);
  return mixed;
}

}  // namespace knightwalk::exact_detail
