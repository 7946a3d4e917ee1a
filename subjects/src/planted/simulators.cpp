#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>

#include "knightwalk/subjects/planted.hpp"
#include "subjects/src/planted/faulty_tables.hpp"

namespace knightwalk {

namespace {

/// One thread of a faulty simulator.
class FaultyWalker {
 public:
  FaultyWalker(const Problem& problem, SimulatorBug bug, std::uint32_t seed)
      : problem_(&problem), bug_(bug), engine_(seed), state_(seed) {}

  std::uint64_t survivors_of(std::uint64_t walks) {
    std::uint64_t survivors = 0;
    for (std::uint64_t walk = 0; walk < walks; ++walk) {
      // The race is drawn, since a real one would not repeat.
      if (survives() && !(bug_ == SimulatorBug::lost_updates && draw_below(100) == 0)) ++survivors;
    }
    return survivors;
  }

 private:
  std::int64_t draw_below(std::int64_t count) {
    return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(engine_);
  }

  Move draw_move() {
    std::int64_t rest = draw(problem_->moves.total_weight());
    return *std::ranges::find_if(problem_->moves.list(),
                                 [&](const Move& move) { return (rest -= move.weight) < 0; });
  }

  std::int64_t draw(std::int64_t count) {
    switch (bug_) {
      case SimulatorBug::modulo_bias:
        return draw_below(12 * count + count / 2) % count;
      case SimulatorBug::rounded_draw:
        return std::llround(static_cast<double>(engine_()) * 0x1p-32 *
                            static_cast<double>(count - 1));
      case SimulatorBug::low_bits:
        state_ = 1'103'515'245 * state_ + 12'345;
        return state_ % count;
      case SimulatorBug::short_period:
        state_ = (25'173 * state_ + 13'849) % 65'536;
        return state_ * count / 65'536;
      case SimulatorBug::missing_move:
        return draw_below(std::max<std::int64_t>(count - 1, 1));
      default:
        return draw_below(count);
    }
  }

  [[nodiscard]] bool is_on(Cell cell) const {
    const Board& board = problem_->board;
    if (std::min(cell.row, cell.col) < 0) return false;
    const int past = std::max(cell.row - board.rows(), cell.col - board.cols());
    return past < 0 ? !board.is_blocked(cell) : past == 0 && bug_ == SimulatorBug::edge_off_by_one;
  }

  Cell draw_start() {
    const Start& start = problem_->start;
    if (start.is_fixed()) return start.cell();
    if (start.is_uniform())
      return problem_->board.open_cell(draw_below(problem_->board.open_cells()));
    double rest = static_cast<double>(draw_below(std::int64_t{1} << 53)) * 0x1p-53;
    const auto is_drawn = [&](const Start::Part& part) { return (rest -= part.chance) < 0; };
    return std::find_if(start.parts().begin(), start.parts().end() - 1, is_drawn)->start.cell();
  }

  bool survives() {
    Cell at = draw_start();
    for (std::int64_t step = bug_ == SimulatorBug::missing_step ? 1 : 0; step < problem_->steps;
         ++step) {
      const Move move = draw_move();
      at = {at.row + move.rows, at.col + move.cols};
      if (bug_ != SimulatorBug::late_edge && !is_on(at)) return false;
    }
    return is_on(at);
  }

  const Problem* problem_;
  SimulatorBug bug_;
  boost::random::mt19937 engine_;
  /// The state of a linear congruential generator.
  std::uint32_t state_;
};

/// The mistakes in counting are those of a solver.
std::optional<Bug> solver_bug_of(SimulatorBug bug) {
  if (bug < SimulatorBug::last_step) return std::nullopt;
  return value_named(kBugs, name_in(kSimulatorBugs, bug), "bug");
}

RunReply run_faulty(SimulatorBug bug, const RunRequest& asked) {
  if (!subjects_detail::is_plain_board(asked.problem.model))
    throw BadInput("the planted simulators take no chain and no targets; give a plain board");
  const std::uint32_t threads =
      bug == SimulatorBug::shared_seed || bug == SimulatorBug::overlapping_seeds ? 4 : 1;
  const Problem problem = asked.problem;
  Tally tally{asked.walks, 0};
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    const std::uint32_t seed =
        bug == SimulatorBug::ignored_seed
            ? 42
            : asked.seed + (bug == SimulatorBug::overlapping_seeds ? thread : 0);
    tally.survivors +=
        FaultyWalker(problem, bug, seed).survivors_of((asked.walks + thread) / threads);
  }
  RunReply reply = RunReply::of(tally);
  if (bug == SimulatorBug::narrow_intervals) {
    const double p = tally.estimate();
    const double error = std::sqrt(p * (1 - p) / static_cast<double>(tally.walks));
    reply.interval = {p - error, p + error};
  }
  return reply;
}

}  // namespace

Simulator planted(SimulatorBug bug) {
  const std::string name(name_in(kSimulatorBugs, bug));
  Simulator::Parts parts = Simulator::one_by_one(
      "the simulator with the planted bug " + name,
      [bug](const RunRequest& asked) { return run_faulty(bug, asked); },
      estimator_of(SimMethod::reference));
  parts.arguments = {{"plant", name}};
  return Simulator(parts);
}

std::string_view description_of(SimulatorBug bug) {
  constexpr std::array kDescriptions{
      "four threads share one seed",
      "thread t takes seed + t, so neighbouring seeds overlap",
      "the seed is ignored",
      "a race loses some of the survivors",
      "a move is drawn as random(100) % 8, which favours four of them",
      "a move is drawn as round(u * 7), which halves the chance of two",
      "a move is drawn from the low bits of a linear congruential generator",
      "the generator has only 16 bits of state",
      "it takes one step too few",
      "the edge is tested only at the end, so lost walkers come back",
      "a move is left out",
      "an edge is off by one",
      "its intervals are one standard error wide on each side"};
  if (const std::optional<Bug> same = solver_bug_of(bug)) return description_of(*same);
  return kDescriptions.at(static_cast<std::size_t>(bug));
}

}  // namespace knightwalk
