#include "sim/src/sliced/crowd.hpp"

#include "sim/src/steppers/board.hpp"

namespace knightwalk::sim_detail {
namespace {

Board turned_board(const Board& board) {
  std::vector<Cell> blocked = board.blocked_cells();
  for (Cell& cell : blocked) cell = turned(board, cell);
  return {board.rows(), board.cols(), blocked};
}

/// Of one walker's step, in a crowd that drops its lost.
double step_seconds(const Problem& problem, WalkLength length) {
  constexpr std::int64_t kLargestTable = 1 << 15;
  const Board& board = problem.board;
  double seconds = problem.moves.is_knight() ? 3e-11 : 3e-10;
  // Holes or moves that are too many for a circuit are looked up for each walker.
  if (problem.moves.total_weight() > 100)
    seconds += problem.moves.total_weight() > kLargestTable ? 1e-8 : 6e-10;
  if (!board.has_blocked_cells()) return seconds;
  double among_holes = 5e-11;
  if (board.cells() > 1000 && board.cells() - board.open_cells() > 2)
    among_holes = board.cells() > kLargestTable ? 2.5e-9 : 6e-10;
  // Walks that last long are seldom near a hole.
  return seconds + 2e-11 + among_holes * std::min(1.0, 300 / length.mean);
}

}  // namespace

SlicedCrowd::SlicedCrowd(const BoardStepper& stepper, const Machine& machine, Use use)
    : board_(stepper.board()),
      use_(use),
      plan_(use == Use::mirrored ? turned_board(board_) : board_, stepper.moves()),
      kernels_(kernels_for(plan_, machine.simd)),
      work_(plan_) {
  work_.draws_for_all = use == Use::paired || use == Use::mirrored;
}

Census SlicedCrowd::begin(const Block& block, std::uint64_t group, std::size_t walks) {
  const bool is_turned = use_ == Use::mirrored;
  work_.random.seed(block.key, group);
  work_.walkers.keep_first(walks);
  if (block.start().is_uniform()) {
    if (!uniform_start_) uniform_start_ = uniform_start_sampler(board_, plan_, is_turned);
    kernels_.scatter(*uniform_start_, work_);
  } else {
    const Cell cell = block.start().cell();
    kernels_.place(plan_.position(is_turned ? turned(board_, cell) : cell), work_.walkers);
  }
  walks_ = walks;
  pace_ = RunSchedule(walks, plan_.takes_runs());
  steps_ = 0;
  ahead_ = block.steps->list();
  if (!ahead_.empty() && ahead_.front() == 0) ahead_ = ahead_.subspan(1);
  counts_every_step_ = block.quantity.is_total();
  run_ = next_ = 0;
  return {walks, 0};
}

void SlicedCrowd::take_run() {
  std::uint64_t alive = run_ == 0 ? walks_ : alive_after_[run_ - 1];
  if (use_ == Use::counted) {
    if (run_ > 0 && pace_.after_run(alive, work_.walkers.packs() * kPackWalks))
      kernels_.compact(work_.walkers);
    run_ = pace_.run();
  } else {
    run_ = work_.draws_for_all && plan_.is_knight && !plan_.holes ? 4 : 1;
  }
  const std::int64_t end = steps_ + static_cast<std::int64_t>(run_);
  unsigned counted = 1U << (run_ - 1);
  if (counts_every_step_) counted |= counted - 1;
  for (; !ahead_.empty() && ahead_.front() <= end; ahead_ = ahead_.subspan(1))
    counted |= 1U << (ahead_.front() - steps_ - 1);
  kernels_.advance(plan_, work_, std::span(alive_after_).first(run_), counted);
  for (std::size_t i = 0; i < run_; ++i)
    alive = alive_after_[i] = ((counted >> i) & 1U) != 0 ? alive_after_[i] : alive;
  steps_ = end;
  next_ = 0;
}

Cost SlicedCrowd::cost(const Workload& work, Use use) {
  const Problem problem = longest_problem(work);
  const bool is_fastest = problem.moves.is_knight() && !problem.board.has_blocked_cells();
  if (use == Use::restarted)
    return {1e-6 + (work.walks + 256) * (1 + work.steps()) * (is_fastest ? 2e-10 : 1e-9)};
  if (use != Use::counted) {
    // A group ends with its last walk, which lasts some eight times as long as most.
    const double steps = 1 + std::min(work.steps(), 8 * work.length.mean);
    return {2e-6 +
            std::max<double>(work.walks, 2 * kPackWalks) * steps * (is_fastest ? 5e-11 : 8e-10)};
  }
  // On a large board a random start is looked up, walker by walker.
  const bool looks_up = problem.start.is_uniform() && problem.board.cells() > 1000;
  return {work.walk_steps() * step_seconds(problem, work.length) +
          (looks_up ? 5e-9 * work.walks : 0)};
}

}  // namespace knightwalk::sim_detail
