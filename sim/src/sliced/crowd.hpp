/// The crowds of a plain board: 512 walkers at a time, one in each bit of a vector.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "sim/src/sliced/kernels.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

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

class BoardStepper;

class SlicedCrowd {
 public:
  /// On a small board, so many fit the first cache.
  static constexpr std::uint64_t kMostWalks = WalkerBlock::kMostWalks / 2;

  enum class Use {
    /// The lost are dropped from time to time.
    counted,
    /// One step at a time, for restart().
    restarted,
    /// The lost keep their places. Mirrored walks start on the same cells and draw the same bits as
    /// paired ones, but take the opposite of each move, as on the board turned half round.
    paired,
    mirrored,
  };

  SlicedCrowd(const BoardStepper& stepper, const Machine& machine, Use use = Use::counted);

  /// Each group of a block has random bits of its own.
  Census begin(const Block& block, std::uint64_t group, std::size_t walks);

  /// Several steps may be taken at once. So at a step that the block does not list, the census may
  /// be that of an earlier step, unless the block is for a total.
  Census step() {
    if (next_ == run_) take_run();
    return {alive_after_[next_++], 0};
  }

  /// Replaces the lost by copies of the survivors, from the one numbered `first` on.
  void restart(std::size_t first) { kernels_.restart(work_.walkers, walks_, first); }
  /// Loses the first walker, whose place stays.
  void drop_first() { work_.walkers.pack(0)[0].words[0] &= ~std::uint64_t{1}; }

  static Cost cost(const Workload& work, Use use = Use::counted);

 private:
  void take_run();

  Board board_;
  Use use_;
  BoardPlan plan_;
  Kernels kernels_;
  Workspace work_;
  std::optional<MoveSampler> uniform_start_;

  std::size_t walks_ = 0;
  RunSchedule pace_{0, false};
  /// The steps taken, and the listed steps that lie ahead.
  std::int64_t steps_ = 0;
  std::span<const std::int64_t> ahead_;
  bool counts_every_step_ = false;
  /// The last run of steps, and how far step() has come in it.
  std::array<std::uint64_t, kLongestRun> alive_after_{};
  std::size_t run_ = 0;
  std::size_t next_ = 0;
};

class RestartingSlicedCrowd : public SlicedCrowd {
 public:
  RestartingSlicedCrowd(const BoardStepper& stepper, const Machine& machine)
      : SlicedCrowd(stepper, machine, Use::restarted) {}

  static Cost cost(const Workload& work) { return SlicedCrowd::cost(work, Use::restarted); }
};

}  // namespace knightwalk::sim_detail
