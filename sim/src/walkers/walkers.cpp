#include "sim/src/walkers/walkers.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "sim/src/walkers/kernels.hpp"

namespace knightwalk {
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
  /// In steps of the whole walkers.
  double compaction_cost_;
  /// Only beside cheap steps does it matter how often a pack is fetched.
  std::size_t longest_run_;
  double wasted_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t run_ = 1;
};

class SlicedWalker {
 public:
  SlicedWalker(const Board& board, const Moves& moves, InstructionSet set)
      : board_(board),
        plan_(board, moves),
        kernels_(kernels_for(plan_, set)),
        work_{.walkers = WalkerBlock(plan_.position_bits()),
              .wires = std::vector<Plane>(PlaneMap::kWires)} {
    work_.wires[1] = filled(true);
  }

  void operator()(const Block& block, SurvivorCounts& counts) {
    begin(block);
    const Steps& steps = *block.steps;
    std::size_t listed = 0;
    if (steps[0] == 0) counts.add(listed++, block.walks);

    RunSchedule pace(block.walks, plan_.plain_knight);
    std::array<std::uint64_t, kLongestRun> run_counts{};
    for (std::int64_t step = 0; listed < steps.size();) {
      const std::span alive_after(run_counts.data(), pace.run());
      const std::int64_t end = step + std::ssize(alive_after);
      unsigned counted = 1U << (pace.run() - 1);
      for (std::size_t next = listed; next < steps.size() && steps[next] <= end; ++next)
        counted |= 1U << (steps[next] - step - 1);
      kernels_.advance(plan_, work_, alive_after, counted);
      for (; listed < steps.size() && steps[listed] <= end; ++listed)
        counts.add(listed, alive_after[steps[listed] - step - 1]);
      if (alive_after.back() == 0 || listed == steps.size()) return;
      if (step / kStepsBetweenPolls != end / kStepsBetweenPolls) block.poll();
      step = end;
      if (pace.after_run(alive_after.back(), work_.walkers.packs() * kPackWalks))
        kernels_.compact(work_.walkers);
    }
  }

 private:
  void begin(const Block& block) {
    work_.random.seed(block.key);
    work_.walkers.keep_first(block.walks);
    if (block.start.is_uniform()) {
      if (!uniform_start_) uniform_start_ = uniform_start_sampler(board_, plan_);
      kernels_.scatter(*uniform_start_, work_);
    } else {
      kernels_.place(plan_.position(block.start.cell()), work_.walkers);
    }
  }

  Board board_;
  Plan plan_;
  Kernels kernels_;
  Workspace work_;
  std::optional<MoveSampler> uniform_start_;
};

}  // namespace

BlockWalker sliced_walker(const Board& board, const Moves& moves, InstructionSet set) {
  return SlicedWalker(board, moves, set);
}

}  // namespace knightwalk
