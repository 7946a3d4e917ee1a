#include "knightwalk/experiments/sweep.hpp"

#include "base/src/resources.hpp"
#include "model/src/chunks.hpp"

#include <fmt/format.h>

#include <tuple>
#include "sim/src/estimate_cost.hpp"
#include "sim/src/sampling_plan.hpp"

namespace knightwalk {

using namespace base_detail;
using namespace model_detail;
using namespace sim_detail;

namespace {

/// For work that is done batch by batch. Each batch of a board repeats the pass over it, so they
/// hold many cases.
void for_each_batch(const Grid& grid, std::uint64_t most_cases, const Chunks::Seconds& seconds,
                    const std::function<void(const Batch&, const Progress&)>& visit,
                    const Progress& progress) {
  const Chunks chunks(grid, {.cases = most_cases, .starts = 1U << 20U}, seconds);
  require_time(chunks.seconds(), "this grid", "ask for fewer boards, starts or steps");
  const auto visit_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    Stages stages(chunk_progress, sum_over_batches(chunk, seconds));
    for (const Batch& batch : chunk) visit(batch, stages.next(seconds(batch)));
  };
  chunks.for_each(visit_chunk, progress);
}

constexpr std::uint64_t kCasesTogether = 1U << 22U;

void solve_batch(const Batch& batch, const ExactOptions& options,
                 const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  SolvedCase solved{
      batch.problem(0, 0), chosen_method(batch, options.method, options.digits), 0.0, {}};
  const ExactMethod chosen = solved.method;
  const auto hand_over = [&](const auto& curves, auto set_value) {
    for (std::size_t start = 0; start < curves.size(); ++start) {
      solved.problem.start = batch.starts[start];
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        solved.problem.steps = batch.steps[step];
        solved.method = batch.steps[step] == kEndless && chosen != ExactMethod::fraction
                            ? ExactMethod::markov
                            : chosen;
        set_value(curves[start].values[step]);
        take(solved);
      }
    }
  };
  if (solved.method == ExactMethod::fraction) {
    hand_over(solve_as_fractions(batch, progress), [&](const Fraction& fraction) {
      solved.probability = fraction.probability();
      solved.fraction = fraction;
    });
  } else {
    hand_over(solve(batch, solved.method, progress, options.machine),
              [&](Probability value) { solved.probability = value; });
  }
}

/// `options` must outlive the result.
Chunks estimation_chunks(const Grid& grid, const EstimateOptions& options) {
  const std::uint64_t cases = count_cases(grid);
  const std::uint64_t starts = cases / grid.steps.size();
  // Each chunk repeats the passes over its board, so such a method gets more starts at once.
  const Estimator* const named = named_estimator(options);
  const Chunks::Limits limits = named != nullptr && named->pass
                                    ? Chunks::Limits{1U << 20U, 1U << 18U, true}
                                    : Chunks::Limits{1U << 17U};
  Chunks chunks(grid, limits, [&options, starts](const Batch& batch) {
    return estimate_seconds(batch, options, starts);
  });
  require_affordable(chunks.seconds(), cases, options);
  return chunks;
}

/// The same, but a refusal names another method if one would be accepted.
Chunks affordable_chunks(const Grid& grid, const EstimateOptions& options) {
  try {
    return estimation_chunks(grid, options);
  } catch (const TooExpensive& refusal) {
    // What a precision takes is known only after its pilots.
    if (options.precision || options.estimator) throw;
    for (const SimMethod method : {SimMethod::population, SimMethod::walkers}) {
      EstimateOptions other = options;
      other.method = method;
      try {
        std::ignore = estimation_chunks(grid, other);
      } catch (const std::invalid_argument&) {
        continue;
      }
      throw refusal.with_remedy(fmt::format("the method {} can do it", estimator_of(method).name));
    }
    throw;
  }
}

}  // namespace

void solve_grid(const Grid& grid, const ExactOptions& options,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  const bool may_hold_fractions = options.method == ExactMethod::fraction || options.digits;
  for_each_batch(
      grid, may_hold_fractions ? kCasesTogether / 16 : kCasesTogether,
      [&](const Batch& batch) {
        return solve_seconds(batch, chosen_method(batch, options.method, options.digits));
      },
      [&](const Batch& batch, const Progress& part) { solve_batch(batch, options, take, part); },
      progress);
}

void distribution_grid(const Grid& grid, const std::function<void(const Distribution&)>& take,
                       const Progress& progress) {
  for_each_batch(
      grid, grid.steps.size(), distribution_seconds,
      [&](const Batch& batch, const Progress& part) { distributions(batch, take, part); },
      progress);
}

void lifetime_grid(const Grid& grid,
                   const std::function<void(const Problem&, const Lifetime&)>& take,
                   const Progress& progress) {
  Grid without_steps = grid;
  without_steps.steps = {0};
  const auto visit = [&](const Batch& batch, const Progress& part) {
    const std::vector<Lifetime> found = lifetimes(batch, part);
    for (std::size_t i = 0; i < found.size(); ++i) take(batch.problem(i, 0), found[i]);
  };
  for_each_batch(without_steps, kCasesTogether, lifetime_seconds, visit, progress);
}

void estimate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const EstimatedCase&)>& take,
                   const Progress& progress) {
  const std::uint64_t starts = count_cases(grid) / grid.steps.size();
  const Chunks chunks = affordable_chunks(grid, options);
  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    const std::vector<SimJob> jobs = jobs_of(chunk);
    const auto curves = estimate(jobs, options, chunk_progress, starts);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const SimJob& job = jobs[i];
      for (std::size_t step = 0; step < job.steps.size(); ++step) {
        if (curves[i].values[step].is_missing()) continue;
        take({{job.board, job.moves, job.start, job.steps[step]}, curves[i].values[step]});
      }
    }
  };
  chunks.for_each(simulate_chunk, progress);
}

}  // namespace knightwalk
