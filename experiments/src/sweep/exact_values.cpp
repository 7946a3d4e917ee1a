// The sweeps of the exact solvers.
#include "experiments/src/sweep/batches.hpp"
#include "experiments/src/sweep/layout_means.hpp"
#include "knightwalk/experiments/sweep.hpp"

namespace knightwalk {

using namespace experiments_detail;

namespace {

/// What the layouts of random traps gave, and the values without traps, which bound them.
class LayoutIntervals {
 public:
  LayoutIntervals(const Batch& batch, ExactMethod method, const Machine& machine,
                  const Progress& progress)
      : means_(solve_layouts(
            batch, method,
            [=](const Batch& one, const Progress& part, const Machine& own) {
              return solve(one, method, part, own);
            },
            machine, progress)),
        bounds_(solve(without_traps(batch), method, progress, machine)) {}

  void complete(SolvedCase& solved, std::size_t start, std::size_t step, double confidence) const {
    const LayoutMean& mean = means_.at(start, step);
    if (!solved.fraction) solved.probability = mean.mean();
    LayoutInterval& ends = solved.over_layouts.emplace(
        exact_interval(mean, solved.problem, confidence, bounds_[start].values[step]));
    // A fraction's last bits may differ from those of the mean.
    if (ends.low == ends.high) ends.low = ends.high = solved.probability;
    ends.low = std::min(ends.low, solved.probability);
    ends.high = std::max(ends.high, solved.probability);
  }

 private:
  LayoutMeans means_;
  std::vector<Curve<Probability>> bounds_;
};

void solve_batch(const Batch& batch, const ExactOptions& options,
                 const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  const ExactMethod chosen = chosen_method(batch, options.method, options.digits);
  const bool as_fractions = chosen == ExactMethod::fraction;
  std::optional<LayoutIntervals> layouts;
  std::vector<Curve<Fraction>> fractions;
  std::vector<Curve<Probability>> values;
  // An interval needs only doubles, which are far quicker than fractions.
  if (batch.board.has_layouts())
    layouts.emplace(batch, as_fractions ? chosen_method(batch, ExactMethod::automatic) : chosen,
                    options.machine, progress);
  if (as_fractions) fractions = solve_as_fractions(batch, progress);
  if (!as_fractions && !layouts) values = solve(batch, chosen, progress, options.machine);
  SolvedCase solved{batch.problem(0, 0), chosen, 0.0, {}};
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    solved.problem.start = batch.starts[start];
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      solved.problem.steps = batch.steps[step];
      if (as_fractions) {
        solved.probability = solved.fraction.emplace(fractions[start].values[step]).probability();
      } else {
        solved.method = batch.steps[step] == kEndless ? ExactMethod::markov : chosen;
        if (!layouts) solved.probability = values[start].values[step];
      }
      if (layouts) layouts->complete(solved, start, step, options.confidence);
      take(solved);
    }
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

}  // namespace knightwalk
