/// Random walks, counted.
///
/// The counts follow from the seed, method, replicate, board, moves, start and number of walks.
/// They never depend on threads, instruction set, other jobs, or which steps are asked for.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

/// A method by the number that keys its random streams, which never changes. Not every method has
/// an enumerator; sim_methods() in estimator.hpp names them all.
enum class SimMethod {
  automatic = 0,
  /// One walk at a time: slow, and plainly right.
  reference = 1,
  /// 512 walks at a time, one in each bit of a vector.
  walkers = 2,
  /// A count for each cell, split by binomial draws: the same distribution, at any number of walks.
  population = 3,
  /// The same with the population refilled; see splitting.hpp.
  splitting = 4,
};

/// Splitting run backwards, which answers every start of a board in one pass.
inline constexpr SimMethod kMeshMethod{5};

/// The method that `method` stands for where survivors are counted: `automatic` is walkers. Only
/// estimate() chooses among them all.
[[nodiscard]] SimMethod chosen_method(SimMethod method);

inline constexpr std::uint64_t kDefaultWalks = 1'000'000;

class Dispatcher;

struct SimOptions {
  SimMethod method = SimMethod::walkers;
  /// For each start, unless a job gives its own.
  std::uint64_t walks = kDefaultWalks;
  std::uint64_t seed = 1;
  /// Runs that differ only in this are independent.
  std::uint64_t replicate = 0;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
};

/// The walks from one start.
struct SimJob {
  Board board{};
  Moves moves{};
  Start start{};
  Steps steps{10};
  /// 0 for the walks of the options.
  std::uint64_t walks = 0;
  /// The independent runs of a method that counts no survivors.
  std::uint64_t replicates = 1;
  /// The case of the last step.
  [[nodiscard]] Problem longest() const { return {board, moves, start, steps.last()}; }
};

[[nodiscard]] inline std::uint64_t walks_of(const SimJob& job, const SimOptions& options) {
  return job.walks != 0 ? job.walks : options.walks;
}

/// One curve for each job. The threads share all jobs, so pass many small ones together, with those
/// of one board next to each other.
///
/// Throws std::invalid_argument for a start that is not an open cell, a job that is too large, or
/// a method that counts no survivors.
[[nodiscard]] std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs,
                                                 const SimOptions& options = {},
                                                 const Progress& progress = {});

/// One curve for each start.
[[nodiscard]] std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options = {},
                                                 const Progress& progress = {});

[[nodiscard]] Tally simulate(const Problem& problem, const SimOptions& options = {});

/// A job for each start.
[[nodiscard]] std::vector<SimJob> jobs_of(const Batch& batch);
[[nodiscard]] std::vector<SimJob> jobs_of(std::span<const Batch> batches);

}  // namespace knightwalk
