#include "sim/src/kernel.hpp"

#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/random/binomial.hpp"

namespace knightwalk::sim_detail {
namespace {

/// The sampler's kernel, with its results in the form that the noise model reads.
Kernel own_kernel(const Estimator& estimator, const Model& model, const Machine& machine) {
  return [&estimator, kernel = estimator.run->kernel(model, machine)](const Block& block,
                                                                      BlockResult& found) {
    kernel(block, found);
    if (estimator.counts_survivors()) {
      if (found.estimates.empty()) return;
      throw BadInput("the estimator " + in_quotes(estimator.name) +
                     " returned no count; return a Tally, or use replicate_noise()");
    }
    const std::vector<std::uint64_t> counts = std::exchange(found.survivors, {});
    found.estimates.resize(std::max(found.estimates.size(), counts.size()));
    for (std::size_t i = 0; i < counts.size(); ++i)
      found.estimates[i] += Tally{block.walks, counts[i]}.estimate();
  };
}

BlockResult run_on_layout(const Estimator& estimator, const Model& layout, Block block,
                          const Machine& machine) {
  block.key.problem = Fingerprint().add(block.key.problem).add(layout.fingerprint()).value();
  BlockResult found;
  own_kernel(estimator, layout, machine)(block, found);
  return found;
}

void add_weighted(std::vector<Probability>& sums, std::span<const Probability> values,
                  double weight) {
  sums.resize(std::max(sums.size(), values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) sums[i] += values[i] * weight;
}

void scatter_over_layouts(const Estimator& estimator, const Model& model, const Machine& machine,
                          const Block& block, BlockResult& found) {
  const auto layouts = static_cast<std::int64_t>(layouts_of(model));
  Binomial binomial(block.key);
  scatter(0, layouts, block.walks, binomial, [&](std::int64_t number, std::uint64_t walks) {
    block.progress(static_cast<double>(number) / static_cast<double>(layouts));
    Block part = block;
    part.walks = walks;
    const BlockResult one =
        run_on_layout(estimator, model.layout(number, block.start()), part, machine);
    for (std::size_t listed = 0; listed < one.survivors.size(); ++listed)
      found.add_survivors(listed, one.survivors[listed]);
    add_weighted(found.estimates, one.estimates, static_cast<double>(walks));
    add_weighted(found.mean_squares, one.mean_squares, static_cast<double>(walks));
  });
  for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
  for (Probability& sum : found.mean_squares) sum /= static_cast<double>(block.walks);
}

void run_on_every_layout(const Estimator& estimator, const Model& model, const Machine& machine,
                         const Block& block, BlockResult& found) {
  const Batch batch{model, {block.starts.begin(), block.starts.end()}, *block.steps};
  const Cost cost = estimator.run->cost({&batch, static_cast<double>(block.walks)});
  const auto listed = std::ssize(batch.steps.list());
  const auto solve = [&](const Batch& one, const Progress& progress, const Machine& own) {
    Block part{block.key, one.starts, block.walks, block.steps};
    if (progress) part.progress = progress;
    std::vector<Probability> all = run_on_layout(estimator, one.model, part, own).estimates;
    all.resize(one.starts.size() * listed);
    std::vector<std::vector<Probability>> curves;
    for (auto first = all.begin(); first != all.end(); first += listed)
      curves.emplace_back(first, first + listed);
    return curves;
  };
  found.estimates.assign(batch.starts.size() * listed, 0.0);
  for_each_layout(batch, block.progress, machine, cost.seconds, cost.bytes + cost.shared_bytes,
                  solve, [&](const std::vector<std::vector<Probability>>& curves) {
                    for (std::size_t i = 0; i < found.estimates.size(); ++i)
                      found.estimates[i] += curves[i / listed][i % listed];
                  });
  for (Probability& sum : found.estimates) sum /= static_cast<double>(layouts_of(model));
}

bool runs_on_every_layout(const Estimator& estimator) {
  return estimator.walks_are_per_run() || estimator.run->answers_all_starts;
}

}  // namespace

Kernel kernel_of(const Estimator& estimator, const Model& model, const Machine& machine) {
  if (!model.sampling()) return own_kernel(estimator, model, machine);
  return std::bind_front(
      runs_on_every_layout(estimator) ? run_on_every_layout : scatter_over_layouts,
      std::cref(estimator), model, machine);
}

Cost kernel_cost(const Estimator& estimator, Workload work) {
  const Model& model = work.batch->model;
  if (!model.sampling()) return estimator.run->cost(work);
  double visits = 1;
  if (!runs_on_every_layout(estimator)) {
    const auto block_walks = static_cast<double>(estimator.budget.block_walks.value_or(kMaxWalks));
    visits = std::min(work.walks,
                      static_cast<double>(layouts_of(model)) * std::ceil(work.walks / block_walks));
    work.walks /= visits;
  }
  const Cost one = estimator.run->cost(work);
  // Each thread is on a layout of its own, and shares no table.
  return {runs_on_every_layout(estimator)
              ? seconds_over_layouts(*work.batch, one.seconds)
              : visits * (one.seconds + 1e-5 + 1e-8 * model.size().states),
          one.bytes + one.shared_bytes};
}

}  // namespace knightwalk::sim_detail
