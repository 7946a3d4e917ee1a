// Times a method and plain walks on this thread alone and in turns. A machine that is busy or that
// changes its pace then slows them alike, and the spread of the turns measures the noise that is
// left.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "experiments/src/converge/measures.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/sim/executor.hpp"

namespace knightwalk::experiments_detail {
namespace {

/// A turn is repeated until it lasts this long, and plain walks are at full speed by five times it.
constexpr double kTurnSeconds = 1e-3;
constexpr std::uint64_t kMostTurns = 8;

/// Of one of that many copies of the job.
double cpu_seconds(const SimJob& job, const Estimator& estimator, std::size_t copies,
                   const ConvergeOptions& options, const Progress& progress) {
  WorkRequest work{&estimator, {copies, {job}}, options.seed, {1, options.machine.simd}};
  const double before = thread_cpu_seconds();
  std::ignore = run_work(std::move(work), local_executor(), progress);
  return std::max(1e-9, thread_cpu_seconds() - before) / static_cast<double>(copies);
}

std::size_t copies_in_a_turn(double seconds) {
  return static_cast<std::size_t>(std::clamp(kTurnSeconds / seconds, 1.0, 1000.0));
}

/// `time_replicate` takes a turn, and gives the seconds of one replicate.
Replicates take_turns(SimJob job, double seconds, const std::function<double()>& time_replicate,
                      std::uint64_t turns, const ConvergeOptions& options,
                      const Progress& progress) {
  constexpr int kWarmUps = 3;
  const std::size_t copies = copies_in_a_turn(seconds);
  job.walks = 1024;
  job.replicates = 1;
  Replicates found;
  // A short count has more overhead for each walk, so each turn takes the walks that the last
  // found.
  for (int turn = -kWarmUps; found.count() < turns; ++turn) {
    if (turn >= 0) seconds = time_replicate();
    const double rate =
        static_cast<double>(job.walks) /
        cpu_seconds(job, estimator_of(SimMethod::walkers), copies, options, progress);
    if (turn >= 0) found.add(rate * seconds);
    job.walks = 1 + static_cast<std::uint64_t>(rate * std::min(seconds, 5 * kTurnSeconds));
  }
  return found;
}

Measured<double> with_error_times(const Replicates& found, double factor) {
  const double mean = found.mean().to_double();
  return {mean, mean * found.relative_standard_error() * factor};
}

}  // namespace

Measured<double> plain_walks_in_equal_time(const SimJob& job, const Estimator& estimator,
                                           const ConvergeOptions& options,
                                           const Progress& progress) {
  const double first = cpu_seconds(job, estimator, 1, options, progress);
  const auto time_replicate = [&] {
    return cpu_seconds(job, estimator, copies_in_a_turn(first), options, progress);
  };
  // Timing must not take much longer than the experiment.
  const std::uint64_t turns =
      first < 10 * kTurnSeconds ? kMostTurns
                                : std::clamp<std::uint64_t>(options.replicates / 8, 3, kMostTurns);
  // Each turn depends on the one before, so two are worth one.
  return with_error_times(take_turns(job, first, time_replicate, turns, options, progress),
                          std::numbers::sqrt2);
}

Measured<double> plain_walks_in(double seconds, const SimJob& job, const ConvergeOptions& options,
                                const Progress& progress) {
  return with_error_times(take_turns(
                              job, seconds, [=] { return seconds; }, kMostTurns, options, progress),
                          std::sqrt(kMostTurns + 2));
}

}  // namespace knightwalk::experiments_detail
