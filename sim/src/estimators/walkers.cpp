// 512 walks at a time, one in each bit of a vector.
#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>

#include "sim/src/chains/methods.hpp"
#include "sim/src/estimators/table.hpp"
#include "sim/src/walkers/sliced_walks.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Decides how many steps to take at a time, and when to drop the lost.
///
/// Both change which random bits a walker gets. So they go by what has happened, and never by the
/// steps that are left: a case then has the same counts alone as within a longer curve.
class RunSchedule {
 public:
  RunSchedule(std::uint64_t walks, bool steps_are_cheap)
      : alive_(walks),
        compaction_cost_(steps_are_cheap ? 2.5 : 0.3),
        longest_run_(steps_are_cheap ? kLongestRun : 1) {}

  [[nodiscard]] std::size_t run() const { return run_; }

  /// Takes what a run left of `slots` walkers. Returns whether to compact now.
  bool after_run(std::uint64_t alive, std::uint64_t slots) {
    // Compaction leaves about this many slots empty.
    const double gaps = static_cast<double>(slots) / 18;
    const auto droppable = [&](std::uint64_t living) {
      return std::max(0.0, static_cast<double>(slots - living) - gaps);
    };
    wasted_ += static_cast<double>(run_) * (droppable(alive_) + droppable(alive)) / 2;

    const std::uint64_t lost = std::exchange(alive_, alive) - alive;
    steps_ += run_;
    // The last run overshoots the horizon, so runs stay short beside the steps so far.
    if (lost * 3 < alive && run_ < longest_run_ && run_ * 2 <= steps_) run_ *= 2;
    if (lost > alive && run_ > 1) run_ /= 2;

    // Compacting pays once the steps spent on the lost have cost as much as it does, or most are
    // lost.
    const bool pays =
        wasted_ >= compaction_cost_ * static_cast<double>(slots) || 3 * alive <= slots;
    if (!pays || droppable(alive) < kPackWalks) return false;
    wasted_ = 0;
    return true;
  }

 private:
  std::uint64_t alive_;
  /// In steps of the whole block.
  double compaction_cost_;
  /// Only beside cheap steps does it matter how often a pack is fetched.
  std::size_t longest_run_;
  double wasted_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t run_ = 1;
};

void count_walkers(SlicedWalks& walks, const Block& block, BlockResult& found) {
  constexpr std::int64_t kStepsBetweenPolls = 256;
  walks.begin(block, 0, block.walks);
  const Steps& steps = *block.steps;
  std::size_t listed = 0;
  if (steps[0] == 0) found.add_survivors(listed++, block.walks);

  RunSchedule pace(block.walks, walks.is_plain_knight());
  std::array<std::uint64_t, kLongestRun> run_counts{};
  for (std::int64_t step = 0; listed < steps.size();) {
    const std::span alive_after(run_counts.data(), pace.run());
    const std::int64_t end = step + std::ssize(alive_after);
    unsigned counted = 1U << (pace.run() - 1);
    for (std::size_t next = listed; next < steps.size() && steps[next] <= end; ++next)
      counted |= 1U << (steps[next] - step - 1);
    walks.advance(alive_after, counted);
    for (; listed < steps.size() && steps[listed] <= end; ++listed)
      found.add_survivors(listed, alive_after[steps[listed] - step - 1]);
    if (alive_after.back() == 0 || listed == steps.size()) return;
    if (step / kStepsBetweenPolls != end / kStepsBetweenPolls) block.progress(0);
    step = end;
    if (pace.after_run(alive_after.back(), walks.walkers().packs() * kPackWalks)) walks.compact();
  }
}

/// What a step of walkers costs on top of the nominal, where holes or moves are too many for a
/// circuit and are looked up for each walker.
double look_up_seconds(const Problem& problem, WalkLength length) {
  constexpr std::int64_t kLargestTable = 1 << 15;
  const Board& board = problem.board;
  double seconds = 0;
  // Walks that last long are seldom near a hole.
  if (board.has_blocked_cells() && board.cells() > 1000)
    seconds += (board.cells() > kLargestTable ? 2.5e-9 : 6e-10) * std::min(1.0, 300 / length.mean);
  if (problem.moves.total_weight() > 100)
    seconds += problem.moves.total_weight() > kLargestTable ? 1e-8 : 6e-10;
  return seconds;
}

double walkers_seconds(const RunSize& size) {
  const Problem& problem = *size.problem;
  const double steps = 1 + std::min(static_cast<double>(problem.steps), size.length.mean);
  const double look_up =
      size.model == CostModel::formula ? 0 : look_up_seconds(problem, size.length);
  const double per_step =
      problem.moves.is_knight() && !problem.board.has_blocked_cells() ? 4e-11 : 4e-10 + look_up;
  // On a large board a random start is looked up, walker by walker.
  const bool looks_up = problem.start.is_uniform() && problem.board.cells() > 1000;
  return size.walks * (steps * per_step + (looks_up ? 5e-9 : 0));
}

}  // namespace

Estimator walkers_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine& machine) -> Kernel {
    return std::bind_front(count_walkers, SlicedWalks(board, moves, machine.simd));
  };
  return {.name = "walkers",
          .noise = &binomial_noise(),
          .stream = SimMethod::walkers,
          .kernel = kernel,
          .block_walks = WalkerBlock::kMostWalks,
          .seconds = walkers_seconds,
          .largest_trial_budget = 10'000'000,
          .on_chains = walkers_on_chains()};
}

}  // namespace knightwalk::sim_detail
