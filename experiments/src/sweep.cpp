#include "knightwalk/experiments/sweep.hpp"

#include "base/src/resources.hpp"
#include "exact/src/sparse/methods.hpp"
#include "experiments/src/layout_estimates.hpp"
#include "experiments/src/layout_means.hpp"
#include "model/src/chunks.hpp"
#include "model/src/lattices/layouts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>
#include "sim/src/estimate_cost.hpp"
#include "sim/src/sampling_plan.hpp"

namespace knightwalk {

using namespace base_detail;
using namespace experiments_detail;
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
  const ExactMethod chosen = chosen_method(batch, options.method, options.digits);
  std::optional<LayoutMeans> means;
  std::vector<Curve<Fraction>> fractions;
  std::vector<Curve<Probability>> values;
  if (batch.board.has_layouts()) means = solve_layouts(batch, chosen, options.machine, progress);
  if (chosen == ExactMethod::fraction) fractions = solve_as_fractions(batch, progress);
  if (means || chosen != ExactMethod::fraction)
    values = solve(means ? without_traps(batch) : batch, chosen, progress, options.machine);
  SolvedCase solved{batch.problem(0, 0), chosen, 0.0, {}};
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    solved.problem.start = batch.starts[start];
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      solved.problem.steps = batch.steps[step];
      if (chosen == ExactMethod::fraction) {
        solved.probability = solved.fraction.emplace(fractions[start].values[step]).probability();
      } else {
        solved.method = batch.steps[step] == kEndless ? ExactMethod::markov : chosen;
        solved.probability = means ? means->at(start, step).mean() : values[start].values[step];
      }
      if (means)
        solved.over_layouts = exact_interval(means->at(start, step), solved.problem,
                                             options.confidence, values[start].values[step]);
      take(solved);
    }
  }
}

/// Each start's lifetime.
std::vector<LifetimeCase> lifetime_cases(const Batch& batch, double confidence,
                                         const Progress& progress) {
  std::vector<LayoutMean> means(batch.board.has_layouts() ? batch.starts.size() : 0);
  const auto see = [&](const std::vector<Lifetime>& found) {
    for (std::size_t i = 0; i < found.size(); ++i) means[i].add(found[i].mean);
  };
  const std::vector<Lifetime> found =
      means.empty() ? lifetimes(batch, progress)
                    : exact_detail::lifetimes_over_layouts(batch, progress, see);
  const std::vector<Lifetime> longest =
      means.empty() ? found : exact_detail::sparse_moments(without_traps(batch), progress);
  std::vector<LifetimeCase> cases;
  for (std::size_t start = 0; start < found.size(); ++start) {
    const Problem endless{batch.board, batch.moves, batch.starts[start], kEndless};
    LifetimeCase& one = cases.emplace_back(LifetimeCase{endless, found[start]});
    one.problem.steps = 0;
    if (!means.empty())
      one.over_layouts = exact_interval(means[start], endless, confidence, longest[start].mean);
  }
  return cases;
}

/// The chances of each step are cheap where the mean may be out of reach, and must not wait for it.
bool leaves_out_the_mean(const Batch& batch, const LifetimeOptions& options) {
  constexpr double kMostCells = 50'000;
  return options.has_steps && batch.board.goes_as_chain() &&
         static_cast<double>(batch.board.cells()) > kMostCells;
}

std::vector<LifetimeCase> unknown_lifetimes(const Batch& batch) {
  const double unknown = std::nan("");
  std::vector<LifetimeCase> cases;
  cases.reserve(batch.starts.size());
  for (const Start start : batch.starts)
    cases.push_back(
        {{batch.board, batch.moves, start, 0}, {unknown, unknown, {}, unknown, true, true}});
  return cases;
}

void lifetime_batch(const Batch& batch, const LifetimeOptions& options,
                    const std::function<void(const LifetimeCase&)>& take,
                    const Progress& progress) {
  Stages stages(progress, options.has_steps ? 2 : 1);
  const std::vector<LifetimeCase> cases =
      leaves_out_the_mean(batch, options)
          ? unknown_lifetimes(batch)
          : lifetime_cases(batch, options.confidence, stages.next(1));
  std::optional<LayoutMeans> means;
  std::vector<Curve<Probability>> chances;
  if (options.has_steps && batch.board.has_layouts()) {
    means = ending_layouts(batch, options.machine, stages.next(1));
  } else if (options.has_steps) {
    chances = ending_chances(batch, stages.next(1), options.machine);
  }
  for (std::size_t start = 0; start < cases.size(); ++start) {
    take(cases[start]);
    for (std::size_t step = 0; options.has_steps && step < batch.steps.size(); ++step) {
      LifetimeCase one{batch.problem(start, step), cases[start].lifetime,
                       means ? means->at(start, step).mean() : chances[start].values[step]};
      if (means)
        one.over_layouts = exact_interval(means->at(start, step), one.problem, options.confidence);
      take(one);
    }
  }
}

/// Each counts once for each layout, for that is how the time is shared.
std::uint64_t starts_in(const Grid& grid) {
  return count_cases(grid) / grid.steps.size() * layouts_of(grid.boards.front());
}

/// `options` must outlive the result.
Chunks estimation_chunks(const Grid& grid, const EstimateOptions& options) {
  const std::uint64_t cases = count_cases(grid);
  const std::uint64_t starts = starts_in(grid);
  // Each chunk repeats the passes over its board, so such a method gets more starts at once.
  const Estimator* const named = named_estimator(options);
  const Chunks::Limits limits = named != nullptr && named->pass
                                    ? Chunks::Limits{1U << 20U, 1U << 18U, true}
                                    : Chunks::Limits{1U << 17U};
  Chunks chunks(grid, limits, [&options, starts](const Batch& batch) {
    return batch.board.has_layouts() ? layouts_seconds(batch, options, starts)
                                     : estimate_seconds(batch, options, starts);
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
  require_confidence(options.confidence);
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
  lifetime_grid(
      grid, {}, [&](const LifetimeCase& found) { take(found.problem, found.lifetime); }, progress);
}

void lifetime_grid(const Grid& grid, const LifetimeOptions& options,
                   const std::function<void(const LifetimeCase&)>& take, const Progress& progress) {
  require_confidence(options.confidence);
  Grid asked = grid;
  if (!options.has_steps) asked.steps = {0};
  for_each_batch(
      asked, kCasesTogether,
      [&](const Batch& batch) {
        return (leaves_out_the_mean(batch, options) ? 0 : lifetime_seconds(batch)) +
               (options.has_steps ? ending_seconds(batch) : 0);
      },
      [&](const Batch& batch, const Progress& part) { lifetime_batch(batch, options, take, part); },
      progress);
}

void estimate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const EstimatedCase&)>& take,
                   const Progress& progress) {
  const std::uint64_t starts = starts_in(grid);
  const auto has_layouts = [](const auto& board) { return board.has_layouts(); };
  const bool any_traps = std::any_of(grid.boards.begin(), grid.boards.end(), has_layouts);
  if (any_traps && !std::all_of(grid.boards.begin(), grid.boards.end(), has_layouts))
    throw BadInput("only some boards have random traps; give the others a density of 0");
  const EstimateOptions own = any_traps ? layout_options(grid, options) : options;
  const Chunks chunks = affordable_chunks(grid, own);
  const auto simulate_chunk = [&](std::span<const Batch> chunk, const Progress& chunk_progress) {
    if (any_traps) {
      Stages stages(chunk_progress, static_cast<double>(chunk.size()));
      for (const Batch& batch : chunk) estimate_layouts(batch, own, starts, take, stages.next(1));
      return;
    }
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
