#include "sim/src/run_kernel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/src/lattice/over_layouts.hpp"

namespace knightwalk::sim_detail {
namespace {

[[noreturn]] void refuse_result(const Estimator& estimator, const Problem& problem,
                                std::string_view result, std::string_view remedy) {
  throw BadInput(fmt::format("the estimator {} returned {} for the {}; {}",
                             in_quotes(estimator.name), result, to_string(problem), remedy));
}

/// Adds what one call of `run` returns to the listed step with that index.
void run_once(const Estimator& estimator, const Problem& problem, const Block& block,
              std::size_t listed, BlockResult& found) {
  Stream random(block.key);
  const std::variant<Tally, Probability> result = estimator.run(problem, block.walks, random);
  if (const Tally* const tally = std::get_if<Tally>(&result)) {
    if (tally->walks != block.walks || tally->survivors > tally->walks) {
      refuse_result(estimator, problem,
                    fmt::format("{} survivors of {} walks", tally->survivors, tally->walks),
                    fmt::format("return Tally{{walks, survivors}} with the {} that it was given",
                                counted(block.walks, "walk")));
    }
    if (estimator.counts_survivors()) return found.add_survivors(listed, tally->survivors);
    found.estimates.emplace_back(tally->estimate());
    return;
  }
  const Probability estimate = std::get<Probability>(result);
  if (estimator.counts_survivors())
    refuse_result(estimator, problem, "no count", "return a Tally, or use replicate_noise()");
  if (!(estimate.mantissa() >= 0 && std::isfinite(estimate.mantissa())))
    refuse_result(estimator, problem, to_string(estimate),
                  "return a finite estimate that is not negative");
  found.estimates.push_back(estimate);
}

}  // namespace

Kernel kernel_of(const Estimator& estimator, const Board& board, const Moves& moves,
                 const Machine& machine) {
  if (board.has_layouts()) return kernel_over_layouts(estimator, board, moves, machine);
  const auto& make = board.is_plain() ? estimator.kernel : estimator.on_chains.value().kernel;
  if (make) return make(board, moves, machine);
  return [&estimator, board, moves](const Block& block, BlockResult& found) {
    const Steps& steps = *block.steps;
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      block.progress(static_cast<double>(listed) / static_cast<double>(steps.size()));
      run_once(estimator, {board, moves, block.start, steps[listed]}, block, listed, found);
    }
  };
}

}  // namespace knightwalk::sim_detail
