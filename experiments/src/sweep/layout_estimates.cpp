#include "experiments/src/sweep/layout_estimates.hpp"

#include <algorithm>

#include "experiments/src/sweep/layout_means.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/estimate_cost.hpp"
#include "sim/src/sampling_plan.hpp"

namespace knightwalk::experiments_detail {

namespace {

/// The jobs of those layouts, by layout and then by start.
std::vector<SimJob> layout_jobs(const Batch& batch, std::uint64_t first, std::uint64_t end) {
  std::vector<SimJob> jobs;
  for (std::uint64_t number = first; number < end; ++number) {
    for (SimJob& job : on_layout(batch, number, {}, [](const Batch&one, const Progress& /*part*/) {
           return jobs_of({&one, 1});
         }))
      jobs.push_back(std::move(job));
  }
  return jobs;
}

/// Keeps the largest budget, and the smallest effective sample size.
void merge_plans(Estimate& all, const Estimate& one) {
  const std::optional<double> size =
      all.is_missing() ? one.effective_sample_size
                       : std::min(all.effective_sample_size, one.effective_sample_size);
  if (one.tally.walks > all.tally.walks) all = one;
  all.effective_sample_size = size;
}

}  // namespace

double layouts_seconds(const Batch& batch, const EstimateOptions& options,
                       std::uint64_t all_starts) {
  // Traps change no estimate of the cost, and would take long to draw.
  return static_cast<double>(layouts_of(batch.board)) *
         sim_detail::estimate_seconds(without_traps(batch), options, all_starts);
}

EstimateOptions layout_options(const Grid& grid, EstimateOptions options) {
  constexpr std::uint64_t kWalksOfALayout = 10'000;
  constexpr double kSplittingSeconds = 4;
  if (options.precision || options.interval) {
    throw BadInput(
        "with random traps the layouts set the interval; leave out --precision and --interval, and "
        "give more --layouts");
  }
  if (sim_detail::named_estimator(options) == nullptr) {
    const EstimateOptions sharp{.method = SimMethod::splitting, .replicates = 2};
    const Chunks chunks(grid, {},
                        [&](const Batch& batch) { return layouts_seconds(batch, sharp, 1); });
    const bool is_cheap =
        !options.walks && !options.seconds && chunks.seconds() <= kSplittingSeconds;
    options.method = is_cheap ? sharp.method : SimMethod::walkers;
  }
  options.survey_seconds = 0;
  // The spread between layouts outweighs that within one, so each needs little work.
  const Estimator& named = *sim_detail::named_estimator(options);
  if (named.walks_are_per_run && !named.counts_survivors())
    options.replicates = options.replicates.value_or(2);
  if (!named.goes_by_cells && !options.seconds)
    options.walks = options.walks.value_or(kWalksOfALayout);
  return options;
}

void estimate_layouts(const Batch& batch, const EstimateOptions& options, std::uint64_t all_starts,
                      const std::function<void(const EstimatedCase&)>& take,
                      const Progress& progress) {
  const std::uint64_t layouts = layouts_of(batch.board);
  const std::size_t starts = batch.starts.size();
  const std::size_t steps = batch.steps.size();
  const Traps traps = batch.board.lattice().traps.value_or(Traps());
  // A job holds its board, so a group of layouts must fit in some tens of megabytes.
  const double bytes = 1000 + static_cast<double>(batch.board.cells()) * (0.2 + 8 * traps.density) *
                                  (1 + traps.density * static_cast<double>(starts));
  const auto group = static_cast<std::uint64_t>(
      std::max(1.0, std::min(5e7 / bytes, 1e5 / static_cast<double>(starts * steps))));
  LayoutMeans means(batch);
  std::vector<Estimate> plans(starts * steps);
  Stages stages(progress, static_cast<double>(layouts));
  for (std::uint64_t first = 0; first < layouts; first += group) {
    const std::uint64_t end = std::min(first + group, layouts);
    const auto curves = estimate(layout_jobs(batch, first, end), options,
                                 stages.next(static_cast<double>(end - first)), all_starts);
    for (std::size_t i = 0; i < curves.size() * steps; ++i) {
      const Estimate& one = curves[i / steps].values[i % steps];
      if (one.is_missing()) continue;
      means.add(i / steps % starts, i % steps, one.value);
      merge_plans(plans[i % plans.size()], one);
    }
  }
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const LayoutMean& mean = means.at(i / steps, i % steps);
    if (mean.count() < layouts) continue;
    EstimatedCase found{batch.problem(i / steps, i % steps), plans[i],
                        mean.interval(options.confidence)};
    Estimate& all = found.estimate;
    all.tally.survivors = 0;
    all.replicates = layouts;
    all.interval.reset();
    // The interval over layouts holds for any unbiased estimates, however poor each one is.
    all.vouched = true;
    all.value = mean.mean();
    all.low = found.over_layouts->low;
    all.high = found.over_layouts->high;
    take(found);
  }
}

}  // namespace knightwalk::experiments_detail
