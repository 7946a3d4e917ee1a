// One walk at a time: slow, and plainly right.
#include "sim/src/chains/methods.hpp"
#include "sim/src/estimators/table.hpp"
#include "sim/src/single_step.hpp"

namespace knightwalk::sim_detail {
namespace {

Kernel reference_kernel(const Board& board, const Moves& moves, const Machine& /*machine*/) {
  return [board, moves](const Block& block, BlockResult& found) {
    constexpr std::int64_t kLongWalk = 256;
    const Steps& steps = *block.steps;
    for (std::uint64_t i = 0; i < block.walks; ++i) {
      // With a stream of its own, a walk is the same however far the one before it went.
      Stream stream(block.key, i);
      const std::int64_t survived = steps_survived(board, moves, block.start, steps.last(), stream);
      if (survived >= kLongWalk) block.progress(0);
      for (std::size_t listed = 0; listed < steps.size() && steps[listed] <= survived; ++listed)
        found.add_survivors(listed, 1);
    }
  };
}

}  // namespace

Estimator reference_entry() {
  return {.name = "reference",
          .noise = &binomial_noise(),
          .stream = SimMethod::reference,
          .kernel = reference_kernel,
          .block_walks = 4096,
          .on_chains = reference_on_chains()};
}

}  // namespace knightwalk::sim_detail
