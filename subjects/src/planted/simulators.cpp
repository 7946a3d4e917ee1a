#include <fmt/format.h>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>

#include "knightwalk/sim/single_walk.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "subjects/src/finished_run.hpp"
#include "subjects/src/planted/faulty_tables.hpp"
#include "subjects/src/planted/miscounts.hpp"
#include "subjects/src/planted/rates.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// One thread of a faulty simulator of the probability on a plain board.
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

bool suits_faulty_walker(const Model& model, const Question& question) {
  return is_plain_board(model) && !question.horizon.is_ever() && !question.quantity.is_total();
}

std::string_view why_not_in(SimulatorBug bug, const Model& model, const Question& question) {
  if (const std::optional<Bug> same = solver_bug_of(bug))
    return why_not_planted(*same, model, question);
  // The first bugs are those of seeds and of threads.
  if (bug <= SimulatorBug::lost_updates || bug == SimulatorBug::narrow_intervals ||
      suits_faulty_walker(model, question))
    return "";
  if (bug == SimulatorBug::missing_step) return why_not_planted(Bug::extra_step, model, question);
  return "is one of probabilities on a plain board after a number of steps";
}

void require_planted(SimulatorBug bug, const Grid& grid) {
  const auto why_not = [&](SimulatorBug each) {
    const Horizon horizon =
        each == SimulatorBug::missing_step ? grid.steps.horizon(0) : grid.steps.longest();
    return why_not_in(each, grid.models.front(), {horizon, grid.quantity});
  };
  if (why_not(bug).empty()) return;
  std::vector<std::string_view> others;
  for (const auto& other : kSimulatorBugs) {
    if (why_not(other.value).empty()) others.push_back(other.name);
  }
  throw BadInput(fmt::format("the bug {} {}; plant {}", name_in(kSimulatorBugs, bug), why_not(bug),
                             alternatives(others)));
}

/// What one thread finds.
Sample run_thread(SimulatorBug bug, const Case& problem, std::uint64_t walks, std::uint32_t seed) {
  const std::optional<Bug> miscount = solver_bug_of(bug);
  if (!miscount && suits_faulty_walker(problem.model, problem.question)) {
    const Problem plain = problem;
    return Sample::of({walks, FaultyWalker(plain, bug, seed).survivors_of(walks)});
  }
  boost::random::mt19937 engine(seed);
  const DrawBelow below = [&](std::int64_t count) {
    return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(engine);
  };
  if (bug == SimulatorBug::late_event)
    return Sample::of(walks_with_a_late_event(problem, walks, below));
  Sample found;
  const RightAnswers walk = [&](const Batch& one) {
    // Single walks would take each of the many steps in which nothing happens.
    const bool skips_stays = bug == SimulatorBug::fixed_step && !one.quantity.is_total();
    found = skips_stays ? Sample::of(simulate(one.problem(0, 0),
                                              {.walks = walks, .seed = seed, .machine = {1}}))
                        : sample_single_walks(one.problem(0, 0), walks, below);
    return Solver::Answers{{one.steps, {finished_run(one.problem(0, 0), found).estimate}}};
  };
  Batch batch = batch_of(problem);
  if (bug == SimulatorBug::missing_step && problem.horizon().is_steps() && problem.steps() > 0)
    batch.steps = {problem.steps() - 1};
  const Probability value =
      (miscount ? miscounted(*miscount, batch, walk) : walk(batch)).front().values.front();
  found.estimate = bug == SimulatorBug::lost_updates ? value * 0.99 : value;
  if (bug == SimulatorBug::lost_updates && found.survivors) {
    for (std::uint64_t left = *found.survivors; left > 0; --left)
      *found.survivors -= below(100) == 0 ? 1 : 0;
  }
  return found;
}

RunReply run_faulty(SimulatorBug bug, const RunRequest& asked) {
  const std::uint32_t threads =
      bug == SimulatorBug::shared_seed || bug == SimulatorBug::overlapping_seeds ? 4 : 1;
  const auto all_walks = static_cast<double>(asked.walks);
  Tally tally{asked.walks, 0};
  Probability mean;
  Probability mean_square;
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    const std::uint32_t seed =
        bug == SimulatorBug::ignored_seed
            ? 42
            : asked.seed + (bug == SimulatorBug::overlapping_seeds ? thread : 0);
    const std::uint64_t walks = (asked.walks + thread) / threads;
    if (walks == 0) continue;
    const Sample found = run_thread(bug, asked.problem, walks, seed);
    tally.survivors += found.survivors.value_or(0);
    mean += found.estimate * (static_cast<double>(walks) / all_walks);
    mean_square = found.mean_square.value_or(0.0);
  }
  const bool is_total = asked.problem.quantity().is_total();
  RunReply reply = is_total ? RunReply{mean} : RunReply::of(tally);
  if (bug == SimulatorBug::narrow_intervals) {
    const Probability value = reply.estimate;
    const Probability variance =
        is_total ? abs(mean_square - value * value) : value * (1.0 - value);
    const Probability error = square_root(variance / all_walks);
    reply.interval = {value - error, value + error};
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
  parts.admit = [bug](const Cases& cases, std::optional<std::uint64_t> given, std::uint64_t usual) {
    for (const Grid& grid : cases.grids()) require_planted(bug, grid);
    return given.value_or(usual);
  };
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
