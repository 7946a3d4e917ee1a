#include "knightwalk/sim/detail/cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "knightwalk/model/limits.hpp"
#include "portable_math.hpp"

namespace knightwalk {
namespace {

/// How long a walk stays between two edges, taken as diffusion with drift.
double steps_on_axis(const Problem& problem, int side, int Cell::*place, int Move::*offset) {
  double drift = 0;
  double spread = 0;
  for (const Move& move : problem.moves.list()) {
    const double share = move.weight / static_cast<double>(problem.moves.total_weight());
    drift += share * (move.*offset);
    spread += share * (move.*offset) * (move.*offset);
  }
  if (spread == 0) return kMaxStepsOneByOne;
  // A walk from a random cell lasts about as long as one from a fifth of the way across.
  const double at = problem.start.is_uniform() ? (side - 1) / 5.0 : problem.start.cell().*place;
  const double steps = (at + 1) * (side - at) / spread;
  if (drift == 0) return steps;
  return std::min(steps, drift > 0 ? (side - at) / drift : (at + 1) / -drift);
}

double mean_lifetime(const Problem& problem) {
  const Board& board = problem.board;
  const auto holes = static_cast<double>(board.cells() - board.open_cells());
  return 1 / (1 / steps_on_axis(problem, board.rows(), &Cell::row, &Move::rows) +
              1 / steps_on_axis(problem, board.cols(), &Cell::col, &Move::cols) +
              holes / static_cast<double>(board.cells()));
}

double seconds_per_walk(const Problem& problem, SimMethod method) {
  const double steps = 1 + std::min(static_cast<double>(problem.steps), mean_lifetime(problem));
  if (method == SimMethod::reference) return steps * 1e-8;
  const double per_step =
      problem.moves.is_knight() && !problem.board.has_blocked_cells() ? 4e-11 : 4e-10;
  // On a large board a random start is looked up, walker by walker.
  const bool looks_up = problem.start.is_uniform() && problem.board.cells() > 1000;
  return steps * per_step + (looks_up ? 5e-9 : 0);
}

/// How many rows or columns are reached by walks that stray up to `deviations` from their mean.
double span_on_axis(const Problem& problem, double steps, double deviations, int side,
                    int Cell::*place, int Move::*offset) {
  if (problem.start.is_uniform()) return side;
  double back = 0;
  double forth = 0;
  for (const Move& move : problem.moves.list()) {
    back = std::max<double>(back, -(move.*offset));
    forth = std::max<double>(forth, move.*offset);
  }
  const double strides = std::min(steps, deviations * std::sqrt(steps / 2));
  const double at = problem.start.cell().*place;
  return 1 + std::min(at, back * strides) + std::min(side - 1 - at, forth * strides);
}

/// How many cells population or splitting holds after some steps.
double occupied_cells(const Problem& problem, SimMethod method, double walks, double steps) {
  const bool refills = method == SimMethod::splitting;
  const double deviations = refills ? kMaxStepsOneByOne : std::sqrt(2 * portable_log(walks + 1));
  const Board& board = problem.board;
  double cells = span_on_axis(problem, steps, deviations, board.rows(), &Cell::row, &Move::rows) *
                 span_on_axis(problem, steps, deviations, board.cols(), &Cell::col, &Move::cols);
  if (!problem.start.is_uniform()) {
    const auto list = problem.moves.list();
    const auto colour = [](const Move& move) { return (move.rows + move.cols) % 2 != 0; };
    const auto like_the_first = [&](const Move& move) { return colour(move) == colour(list[0]); };
    if (std::all_of(list.begin(), list.end(), like_the_first)) cells /= 2;
    // Long moves leave gaps: where a walk ends depends only on how often it took each move.
    double mixes = 1;
    for (std::size_t move = 1; move < list.size() && mixes < cells; ++move) {
      mixes *= 1 + steps / static_cast<double>(move);
    }
    cells = std::min(cells, mixes);
  }
  return refills ? cells : std::min(cells, walks);
}

/// A population dies out, and splitting does not.
double steps_taken(const Problem& problem, SimMethod method, double walks) {
  const auto steps = static_cast<double>(problem.steps);
  if (method == SimMethod::splitting) return steps;
  Problem from_anywhere = problem;
  from_anywhere.start = Start::uniform();
  return std::min(steps, 2 * mean_lifetime(from_anywhere) * portable_log(walks + 1));
}

double seconds_by_cells(const Problem& problem, SimMethod method, double walks) {
  constexpr int kSamples = 4;
  const double steps = steps_taken(problem, method, walks);
  double visits = occupied_cells(problem, method, walks, 0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double at = steps * (sample + 0.5) / kSamples;
    visits += occupied_cells(problem, method, walks, at) * steps / kSamples;
  }
  const std::size_t moves = problem.moves.list().size();
  const bool even =
      std::has_single_bit(moves) && std::cmp_equal(problem.moves.total_weight(), moves);
  // At the rim of a population the counts are small, and their draws slow.
  const double even_draw = method == SimMethod::population ? 2e-8 : 8e-9;
  return 1e-6 + visits * static_cast<double>(moves) * (even ? even_draw : 3e-8);
}

/// What a thread needs besides the results.
double working_bytes(const Problem& problem, SimMethod method, double walks) {
  constexpr double kBytesPerCell = 100;
  if (!goes_by_cells(method)) return 0;
  return kBytesPerCell *
         occupied_cells(problem, method, walks, steps_taken(problem, method, walks));
}

}  // namespace

double simulation_seconds(const Problem& problem, SimMethod method, std::uint64_t walks) {
  require_open(problem.board, problem.start);
  require_steps_one_by_one(problem.steps, "a simulation");
  if (walks < 1 || walks > kMaxWalks) {
    throw std::invalid_argument(fmt::format("cannot take {} walks; ask for 1 to 1e18", walks));
  }
  const auto count = static_cast<double>(walks);
  return goes_by_cells(method) ? seconds_by_cells(problem, method, count)
                               : count * seconds_per_walk(problem, method);
}

std::vector<double> checked_seconds(std::span<const SimJob> jobs, const SimOptions& options,
                                    SimMethod method) {
  constexpr double kBytesPerCase = 40;
  std::vector<double> seconds;
  double cases = 0;
  double tasks = 0;
  double most_bytes = 0;
  for (const SimJob& job : jobs) {
    const std::uint64_t walks = walks_of(job, options);
    const double runs = method == SimMethod::splitting ? static_cast<double>(job.replicates) : 1;
    seconds.push_back(runs * simulation_seconds(job.longest(), method, walks));
    most_bytes =
        std::max(most_bytes, working_bytes(job.longest(), method, static_cast<double>(walks)));
    cases += static_cast<double>(job.steps.size());
    tasks += runs;
  }
  require_simulation_time(std::accumulate(seconds.begin(), seconds.end(), 0.0), method,
                          options.machine);
  require_memory(
      cases * kBytesPerCase + most_bytes * std::min<double>(tasks, options.machine.thread_count()),
      "this simulation", "ask for fewer starts, steps or threads, or for walkers");
  return seconds;
}

void require_simulation_time(double seconds_on_one_core, SimMethod method, const Machine& machine) {
  require_time(seconds_on_one_core / machine.all_threads(), "this simulation",
               method == SimMethod::reference || method == SimMethod::walkers
                   ? "ask for fewer walks, or for the method population or splitting"
                   : "ask for fewer starts or steps, or for the method walkers");
}

std::uint64_t round_budget(double walks) {
  std::uint64_t budget = 1;
  for (std::uint64_t decade = 1; decade < kMaxWalks; decade *= 10) {
    for (const std::uint64_t round : {2 * decade, 5 * decade, 10 * decade}) {
      if (static_cast<double>(round) <= walks) budget = round;
    }
  }
  return budget;
}

}  // namespace knightwalk
