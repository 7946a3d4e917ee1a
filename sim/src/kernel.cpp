#include "sim/src/kernel.hpp"

#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/layouts.hpp"
#include "knightwalk/model/mixtures.hpp"
#include "sim/src/steppers/rows.hpp"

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
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_finite = sums[i].is_finite() && values[i].is_finite();
    sums[i] = is_finite ? sums[i] + values[i] * weight : HUGE_VAL;
  }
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
  const Batch batch{
      model, {block.starts.begin(), block.starts.end()}, *block.steps, block.quantity};
  const Cost cost = estimator.run->cost({&batch, static_cast<double>(block.walks)});
  const auto listed = static_cast<std::ptrdiff_t>(block.width());
  const auto solve = [&](const Batch& one, const Progress& progress, const Machine& own) {
    Block part{.key = block.key,
               .starts = one.starts,
               .walks = block.walks,
               .steps = block.steps,
               .quantity = block.quantity};
    if (progress) part.progress = progress;
    std::vector<Probability> all = run_on_layout(estimator, one.model, part, own).estimates;
    all.resize(one.starts.size() * listed);
    std::vector<std::vector<Probability>> curves;
    for (auto first = all.begin(); first != all.end(); first += listed)
      curves.emplace_back(first, first + listed);
    return curves;
  };
  std::vector<std::vector<Probability>> sums(batch.starts.size());
  for_each_layout(batch, block.progress, machine, cost.seconds, cost.bytes + cost.shared_bytes,
                  solve, [&](const std::vector<std::vector<Probability>>& curves) {
                    for (std::size_t i = 0; i < sums.size(); ++i)
                      add_weighted(sums[i], curves[i], 1);
                  });
  found.estimates.clear();
  for (const auto& curve : sums) std::ranges::copy(curve, std::back_inserter(found.estimates));
  for (Probability& sum : found.estimates) sum /= static_cast<double>(layouts_of(model));
}

bool runs_on_every_layout(const Estimator& estimator) {
  return estimator.walks_are_per_run() || estimator.run->answers_all_starts;
}

/// The block of one part of a mixture, with random numbers of its own.
Block block_of(const Start::Part& part, Block block, std::uint64_t walks) {
  Fingerprint hash = Fingerprint().add(block.key.problem);
  part.start.add_to(hash);
  block.key.problem = hash.value();
  block.starts = {&part.start, 1};
  block.walks = walks;
  return block;
}

/// Each walk picks its part at random, so that the survivors are a binomial count.
void scatter_over_parts(const Kernel& kernel, const Block& block, BlockResult& found) {
  const std::span<const Start::Part> parts = block.start().parts();
  std::vector<double> chances(parts.size());
  std::ranges::transform(parts, chances.begin(), &Start::Part::chance);
  Binomial binomial(block.key);
  RowDraw draw;
  const auto walks = draw.counts(Chain::Row{{}, chances, 1, 0}, block.walks, binomial);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (walks[i] > 0) kernel(block_of(parts[i], block, walks[i]), found);
  }
}

/// Every part gets a walk at least, since the rarest may hold most of the probability.
double walks_of(const Start::Part& part, const Estimator& estimator, double walks) {
  return estimator.walks_are_per_run() ? walks : std::min(walks, std::ceil(walks * part.chance));
}

/// The mean of the parts' curves, which `curve_of(part)` gives in their order.
std::vector<Probability> mean_over_parts(const Start& mixture, const auto& curve_of) {
  std::vector<Probability> sums;
  double total = 0;
  for (const Start::Part& part : mixture.parts()) {
    add_weighted(sums, curve_of(part), part.chance);
    total += part.chance;
  }
  // Dividing by the same sum keeps a certain case at exactly 1.
  for (Probability& sum : sums) sum /= total;
  return sums;
}

void run_on_every_part(const Estimator& estimator, const Kernel& kernel, const Block& block,
                       BlockResult& found) {
  const auto all = static_cast<double>(block.walks);
  found.mean_squares.clear();
  found.estimates = mean_over_parts(block.start(), [&](const Start::Part& part) {
    const double walks = walks_of(part, estimator, all);
    BlockResult one;
    kernel(block_of(part, block, walks < all ? static_cast<std::uint64_t>(walks) : block.walks),
           one);
    // A walk's weight grows by what its part has too few of them.
    add_weighted(found.mean_squares, one.mean_squares, part.chance * part.chance * all / walks);
    return std::move(one.estimates);
  });
}

/// For a sampler that answers all starts in one run.
void run_on_all_parts(const Kernel& kernel, const Block& block, BlockResult& found) {
  const std::vector<Start> parts = unmixed(block.starts);
  const std::size_t listed = block.width();
  BlockResult each;
  kernel({block.key, parts, block.walks, block.steps, block.progress, block.quantity}, each);
  each.estimates.resize(parts.size() * listed);
  const auto curve_of = [&](const Start::Part& part) {
    return std::span(each.estimates).subspan(index_among(parts, part.start) * listed, listed);
  };
  for (const Start& start : block.starts) {
    if (start.is_mixture()) {
      std::ranges::copy(mean_over_parts(start, curve_of), std::back_inserter(found.estimates));
    } else {
      std::ranges::copy(curve_of({start}), std::back_inserter(found.estimates));
    }
  }
}

/// A few of the parts stand for all.
Cost mixture_cost(const Estimator& estimator, Workload work) {
  Batch batch = unmixed(*work.batch);
  const std::span<const Start::Part> parts = work.start().parts();
  const double walks = work.walks;
  work.batch = &batch;
  if (estimator.run->answers_all_starts) return kernel_cost(estimator, work);
  const std::size_t stride = parts.size() / 16 + 1;
  Cost all;
  for (std::size_t i = 0; i < parts.size(); i += stride) {
    batch.starts = {parts[i].start};
    work.walks =
        estimator.walks_are_per_run() ? walks : 1 + walks / static_cast<double>(parts.size());
    const Cost one = kernel_cost(estimator, work);
    all = {all.seconds + one.seconds * static_cast<double>(stride), std::max(all.bytes, one.bytes),
           std::max(all.shared_bytes, one.shared_bytes)};
  }
  return all;
}

}  // namespace

Kernel kernel_of(const Estimator& estimator, const Model& model, const Machine& machine) {
  Kernel kernel = !model.sampling()
                      ? own_kernel(estimator, model, machine)
                      : std::bind_front(runs_on_every_layout(estimator) ? run_on_every_layout
                                                                        : scatter_over_layouts,
                                        std::cref(estimator), model, machine);
  return [&estimator, kernel = std::move(kernel)](const Block& block, BlockResult& found) {
    if (!has_mixture(block.starts)) return kernel(block, found);
    if (estimator.run->answers_all_starts) return run_on_all_parts(kernel, block, found);
    estimator.counts_survivors() ? scatter_over_parts(kernel, block, found)
                                 : run_on_every_part(estimator, kernel, block, found);
  };
}

Cost kernel_cost(const Estimator& estimator, Workload work) {
  if (const auto listed = work.batch->steps.list(); !listed.empty())
    require_steps_one_by_one(listed.back(), "a simulation");
  if (has_mixture(work.batch->starts)) return mixture_cost(estimator, work);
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
