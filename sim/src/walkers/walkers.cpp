#include "walkers/walkers.hpp"

#include <array>
#include <optional>
#include <span>
#include <utility>

#include "walkers/kernels.hpp"

namespace knightwalk {
namespace {

/// Decides how many steps to take at a time, and when to drop the lost.
///
/// Both change which random bits a walker gets. So they go by what has happened, and never by the
/// steps that are left: a case then has the same counts alone as within a longer curve.
class Pace {
 public:
  Pace(std::uint64_t walks, bool steps_are_cheap)
      : alive_(walks), compaction_cost_(steps_are_cheap ? 28 : 4) {}

  [[nodiscard]] std::size_t run() const { return run_; }

  /// Takes the counts of a run over `slots` walkers. Returns whether to compact now.
  bool after_run(std::span<const std::uint64_t> alive_after, std::uint64_t slots) {
    const std::uint64_t lost = alive_ - alive_after.back();
    steps_ += run_;
    // The last run overshoots the horizon, so runs stay short beside the steps so far.
    if (lost * 6 < alive_ && run_ < kLongestRun && run_ * 8 <= steps_) run_ *= 2;
    if (lost * 3 > alive_ && run_ > 1) run_ /= 2;
    alive_ = alive_after.back();

    // Compacting pays once the steps spent on the lost have cost as much as it does, or most are
    // lost.
    for (const std::uint64_t alive : alive_after) wasted_ += slots - alive;
    const bool frees_a_pack = slots - alive_ >= kPackWalks;
    const bool pays = 8 * wasted_ >= compaction_cost_ * slots || 3 * alive_ <= slots;
    if (frees_a_pack && pays) wasted_ = 0;
    return frees_a_pack && pays;
  }

 private:
  std::uint64_t alive_;
  std::uint64_t compaction_cost_;  // In eighths of a step.
  std::uint64_t wasted_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t run_ = 1;
};

class SlicedWalker {
 public:
  SlicedWalker(const Board& board, const Moves& moves, InstructionSet set)
      : board_(board),
        plan_(board, moves),
        kernels_(kernels_for(plan_, set)),
        work_{.herd = Herd(kWalkersBlockWalks, plan_.position_bits()),
              .wires = std::vector<Plane>(PlaneMap::kWires)},
        spare_(work_.herd) {
    work_.wires[1] = filled(true);
  }

  void operator()(const Block& block, SurvivorCounts& counts) {
    begin(block);
    const Steps& steps = *block.steps;
    std::size_t listed = 0;
    if (steps[0] == 0) counts.add(listed++, block.walks);

    Pace pace(block.walks, plan_.plain_knight);
    std::array<std::uint64_t, kLongestRun> run_counts{};
    for (std::int64_t step = 0; listed < steps.size();) {
      const std::span alive_after(run_counts.data(), pace.run());
      kernels_.advance(plan_, work_, alive_after);
      for (const std::uint64_t alive : alive_after) {
        if (alive == 0) return;
        if (++step == steps[listed]) counts.add(listed++, alive);
        if (listed == steps.size()) return;
      }
      if (pace.after_run(alive_after, work_.herd.packs() * kPackWalks)) {
        kernels_.compact(work_.herd, spare_);
        std::swap(work_.herd, spare_);
      }
    }
  }

 private:
  void begin(const Block& block) {
    for (std::size_t word = 0; word < kPlaneWords; ++word) {
      Stream stream = stream_of(block.key, word);
      for (Plane& plane : work_.generators.state) plane.words[word] = stream();
    }
    work_.herd.keep_first(block.walks);
    if (block.start.is_uniform()) {
      if (!uniform_start_) uniform_start_ = uniform_start_lottery(board_, plan_);
      kernels_.scatter(*uniform_start_, work_);
    } else {
      kernels_.place(plan_.position(block.start.cell()), work_.herd);
    }
  }

  Board board_;
  Plan plan_;
  Kernels kernels_;
  Workspace work_;
  Herd spare_;
  std::optional<Lottery> uniform_start_;
};

}  // namespace

BlockWalker sliced_walker(const Board& board, const Moves& moves, InstructionSet set) {
  return SlicedWalker(board, moves, set);
}

}  // namespace knightwalk
