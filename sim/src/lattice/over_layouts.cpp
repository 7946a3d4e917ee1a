#include "sim/src/lattice/over_layouts.hpp"

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/counts/binomial.hpp"
#include "sim/src/counts/population.hpp"
#include "sim/src/run_kernel.hpp"

namespace knightwalk::sim_detail {
namespace {

StreamKey key_for(StreamKey key, const Board& layout) {
  key.problem = Fingerprint().add(key.problem).add(layout.fingerprint()).value();
  return key;
}

bool gives_all_to_each(const Estimator& estimator) {
  return estimator.walks_are_per_run && !estimator.counts_survivors();
}

void add_weighted(std::vector<Probability>& sums, std::span<const Probability> values,
                  double weight) {
  sums.resize(std::max(sums.size(), values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) sums[i] += values[i] * weight;
}

}  // namespace

Kernel kernel_over_layouts(const Estimator& estimator, const Board& board, const Moves& moves,
                           const Machine& machine) {
  return [&estimator, board, moves, machine](const Block& block, BlockResult& found) {
    const auto layouts = static_cast<std::int64_t>(layouts_of(board));
    BlockResult sums;
    double weights = 0;
    const auto run = [&](std::int64_t number, std::uint64_t walks) {
      if (walks == 0) return;
      block.progress(static_cast<double>(number) / static_cast<double>(layouts));
      const Board layout = board.layout(number, block.start.fixed_cell());
      BlockResult one;
      kernel_of(estimator, layout, moves, machine)(
          {key_for(block.key, layout), block.start, walks, block.steps, block.progress}, one);
      for (std::size_t listed = 0; listed < one.survivors.size(); ++listed)
        found.add_survivors(listed, one.survivors[listed]);
      const double weight = gives_all_to_each(estimator) ? 1 : static_cast<double>(walks);
      add_weighted(sums.estimates, one.estimates, weight);
      add_weighted(sums.mean_squares, one.mean_squares, weight);
      weights += weight;
    };
    if (gives_all_to_each(estimator)) {
      for (std::int64_t number = 0; number < layouts; ++number) run(number, block.walks);
    } else {
      Binomial binomial(block.key);
      scatter(0, layouts, block.walks, binomial, run);
    }
    for (Probability& sum : found.estimates = sums.estimates) sum /= weights;
    for (Probability& sum : found.mean_squares = sums.mean_squares) sum /= weights;
  };
}

RunCost cost_over_layouts(const Estimator& estimator, RunSize size) {
  const Board& board = size.problem->board;
  auto layouts = static_cast<double>(layouts_of(board));
  if (!gives_all_to_each(estimator)) {
    const auto block_walks = static_cast<double>(estimator.block_walks.value_or(kMaxWalks));
    layouts = std::min(size.walks, layouts * std::ceil(size.walks / block_walks));
    size.walks /= layouts;
  }
  RunCost cost = estimator.on_chains.value().cost(size);
  cost.seconds = layouts * (cost.seconds + 1e-5 + 1e-8 * static_cast<double>(board.cells()));
  // Each thread is on a layout of its own.
  cost.bytes += std::exchange(cost.shared_bytes, 0);
  return cost;
}

std::vector<Curve<Probability>> pass_over_layouts(
    const Pass& pass, std::vector<Curve<Probability>> (*run)(const Pass&),
    PassCost (*cost)(const Batch&)) {
  const auto layouts = static_cast<double>(layouts_of(pass.batch->board));
  const PassCost all = cost(*pass.batch);
  std::vector<Curve<Probability>> sums;
  for_each_layout(
      *pass.batch, pass.progress, pass.machine, all.seconds / layouts, all.bytes,
      [&](const Batch& one, const Progress& part, const Machine& own) {
        return run({key_for(pass.key, one.board), &one, pass.walks, own, part});
      },
      [&](std::vector<Curve<Probability>> curves) {
        add_curves(sums, std::move(curves), [](Probability& sum, Probability one) { sum += one; });
      });
  for (Curve<Probability>& curve : sums) {
    for (Probability& sum : curve.values) sum /= layouts;
  }
  return sums;
}

}  // namespace knightwalk::sim_detail
