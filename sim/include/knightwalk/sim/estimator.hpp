/// A simulation method, as a value. The built-in ones and a user's own are of this one type.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/sim/stream.hpp"

namespace knightwalk {

/// The work that one random stream serves: some of a count's walks, or one whole run.
struct Block {
  StreamKey key;
  Start start;
  std::uint64_t walks = 0;
  const Steps* steps = nullptr;
  /// Never empty. It throws if the work is to stop, so a long block must call it as it goes.
  Progress progress = [](double /*done*/) {};
};

/// What blocks found at each listed step. Zeros at the end may be left out.
struct BlockResult {
  /// For a noise model that counts survivors. A kernel adds to these.
  std::vector<std::uint64_t> survivors;
  /// For any other. A kernel sets these.
  std::vector<Probability> estimates;
  /// For an estimator that weighs its walks: the mean of the squared weights.
  std::vector<Probability> mean_squares{};

  void add_survivors(std::size_t listed, std::uint64_t count) {
    if (listed >= survivors.size()) survivors.resize(listed + 1);
    survivors[listed] += count;
  }
};

/// Runs blocks for one board and piece. Each thread has its own, so it may keep scratch space.
using Kernel = std::function<void(const Block&, BlockResult&)>;

/// One run that answers every start of a batch. Its key does not depend on the starts.
struct Pass {
  StreamKey key;
  const Batch* batch = nullptr;
  std::uint64_t walks = 0;
  Machine machine{};
  /// It may be empty.
  Progress progress{};
};

/// Of one pass on one core.
struct PassCost {
  double seconds = 0;
  double bytes = 0;
};

/// How long walks last, roughly.
struct WalkLength {
  /// The mean number of steps of a walk. It may be more than the problem's.
  double mean = 0;
  /// The steps in which the late survivors fall by a factor of e.
  double decay = 0;
};

/// How the cost of walks is judged when a budget is chosen. A store keeps the one that it began
/// with, since another might choose other work than it holds.
enum class CostModel { formula = 1, piloted = 2 };

/// A run whose cost is asked for.
struct RunSize {
  const Problem* problem = nullptr;
  double walks = 0;
  WalkLength length;
  CostModel model = CostModel::piloted;
};

/// The cost of walks that are taken one at a time, at 10 ns a step.
[[nodiscard]] double plain_walk_seconds(const RunSize& size);

/// Of one run on one core.
struct RunCost {
  double seconds = 0;
  double bytes = 0;
  /// What all threads together need besides.
  double shared_bytes = 0;
};

/// What takes the place of an estimator's kernel and costs on a chain or a lattice. Without
/// a kernel, its `run` or `pass` is called as on any board.
struct OnChains {
  std::function<Kernel(const Board&, const Moves&, const Machine&)> kernel{};
  std::function<RunCost(const RunSize&)> cost = [](const RunSize& size) {
    return RunCost{plain_walk_seconds(size)};
  };
};

inline constexpr std::uint64_t kDefaultReplicates = 16;

/// Give a name and `run`. The rest makes it faster, or its intervals sharper.
struct Estimator {
  std::string name;
  /// One run of `walks`: its survivors, or an unbiased estimate. It is called from several threads
  /// at once, and for each listed step count. Results repeat if all randomness comes from `random`.
  std::function<std::variant<Tally, Probability>(const Problem& problem, std::uint64_t walks,
                                                 Stream& random)>
      run{};
  /// It must outlive the estimator. With binomial_noise(), `run` must return a Tally.
  const NoiseModel* noise = &replicate_noise();
  /// Keys the random streams, so it must outlast any store of its work. By default a hash of the
  /// name.
  std::optional<SimMethod> stream{};
  /// In place of `run`: makes a kernel, which answers all listed steps in one pass.
  std::function<Kernel(const Board&, const Moves&, const Machine&)> kernel{};
  /// In place of either, for a method that counts no survivors: gives a curve for each start, at
  /// less than the cost of taking them one by one. A start's curve must not depend on the others.
  std::function<std::vector<Curve<Probability>>(const Pass&)> pass{};
  /// With `pass`, it takes the place of `seconds` and `bytes`.
  std::function<PassCost(const Batch&)> pass_cost{};
  /// For a count: threads and shards may cut it into blocks of this many walks.
  std::optional<std::uint64_t> block_walks{};
  /// Of one run on one core, to within a factor of about five. Shards are dealt by the figures for
  /// CostModel::formula, so stored shards fit together only while those stay the same.
  std::function<double(const RunSize&)> seconds = plain_walk_seconds;
  /// The memory that a run works in, if that can be much.
  std::function<double(const RunSize&)> bytes{};
  /// Whether the cost goes by the cells that are reached, so that more walks are nearly free.
  bool goes_by_cells = false;
  /// Whether each run gets all the walks as its population. Otherwise the runs share them.
  bool walks_are_per_run = false;
  /// By default an experiment tries budgets from 1,000 up to the first, each the second times the
  /// last.
  std::uint64_t largest_trial_budget = 100'000;
  std::uint64_t trial_budget_factor = 10;
  /// How many runs make an estimate by default, if it counts no survivors.
  std::uint64_t default_runs = kDefaultReplicates;
  /// Whether its kernel sets BlockResult::mean_squares.
  bool weighs_walks = false;
  /// Whether its kernel, like `run`, takes new walks for each listed step.
  bool walks_for_each_step = false;
  /// If given: why it does not apply to a problem, or nothing if it does.
  std::function<std::string(const Problem&)> why_not_for{};
  /// Without it, the estimator refuses chains and targets.
  std::optional<OnChains> on_chains{};

  /// The stream number, which also stands for the estimator in results.
  [[nodiscard]] SimMethod method() const;
  [[nodiscard]] bool counts_survivors() const { return noise->counts_survivors(); }
  /// What one of `runs` gets of a budget of `walks`, rounded up.
  [[nodiscard]] std::uint64_t walks_of_a_run(std::uint64_t walks, std::uint64_t runs) const {
    return walks_are_per_run ? walks : (walks + runs - 1) / runs;
  }
};

/// The built-in methods. Each gets further with more walks than those before it.
[[nodiscard]] const std::vector<Estimator>& estimators();

/// The built-in one that `method` stands for; `automatic` is walkers. Throws BadInput if there is
/// none.
[[nodiscard]] const Estimator& estimator_of(SimMethod method);

/// `auto`, and the name of every built-in method.
[[nodiscard]] const std::vector<Named<SimMethod>>& sim_methods();

/// Whether it has the name and the stream of a built-in method, by which other processes know it.
[[nodiscard]] bool is_built_in(const Estimator& estimator);

}  // namespace knightwalk
