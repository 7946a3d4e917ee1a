#include "sim/src/cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <utility>

#include "base/src/portable_math.hpp"
#include "base/src/resources.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "sim/src/walk_length.hpp"

namespace knightwalk {
namespace {

/// What a step of walkers costs on top of the nominal, where holes or moves are too many for a
/// circuit and are looked up for each walker.
double look_up_seconds(const Problem& problem) {
  constexpr std::int64_t kLargestTable = 1 << 15;
  const Board& board = problem.board;
  double seconds = 0;
  if (board.has_blocked_cells() && board.cells() > 1000)
    seconds += board.cells() > kLargestTable ? 2.5e-9 : 6e-10;
  if (problem.moves.total_weight() > 100)
    seconds += problem.moves.total_weight() > kLargestTable ? 1e-8 : 6e-10;
  return seconds;
}

double walk_seconds(const Problem& problem, SimMethod method, WalkLength length, double look_up) {
  const double steps = 1 + std::min(static_cast<double>(problem.steps), length.mean);
  if (method == SimMethod::reference) return steps * 1e-8;
  const double per_step =
      problem.moves.is_knight() && !problem.board.has_blocked_cells() ? 4e-11 : 4e-10 + look_up;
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
double steps_taken(const Problem& problem, SimMethod method, double walks, WalkLength length) {
  const auto steps = static_cast<double>(problem.steps);
  if (method == SimMethod::splitting) return steps;
  return std::min(steps, 2 * length.decay * portable_log(walks + 1));
}

double seconds_by_cells(const Problem& problem, SimMethod method, double walks, WalkLength length) {
  constexpr int kSamples = 4;
  const double steps = steps_taken(problem, method, walks, length);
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
         occupied_cells(problem, method, walks,
                        steps_taken(problem, method, walks, nominal_walk_length(problem)));
}

double run_seconds(const Problem& problem, SimMethod method, double walks, WalkLength length,
                   double look_up) {
  return goes_by_cells(method) ? seconds_by_cells(problem, method, walks, length)
                               : walks * walk_seconds(problem, method, length, look_up);
}

double runs_of(const SimJob& job, SimMethod method) {
  return method == SimMethod::splitting ? static_cast<double>(job.replicates) : 1;
}

}  // namespace

double nominal_seconds(const Problem& problem, SimMethod method, std::uint64_t walks) {
  require_open(problem.board, problem.start);
  require_steps_one_by_one(problem.steps, "a simulation");
  if (walks < 1 || walks > kMaxWalks) {
    throw BadInput(fmt::format("cannot take {} walks; ask for 1 to 1e18", walks));
  }
  return run_seconds(problem, method, static_cast<double>(walks), nominal_walk_length(problem), 0);
}

struct SimulationCost::Pilot {
  std::optional<WalkLength> length;
};

SimulationCost::SimulationCost(Problem problem, CostModel model)
    : problem_(std::move(problem)), model_(model) {
  if (problem_.board.has_blocked_cells()) pilot_ = std::make_shared<Pilot>();
}

double SimulationCost::seconds(SimMethod method, std::uint64_t walks) const {
  // Within this factor the formula stands, so that ordinary problems keep their released budgets.
  constexpr double kTolerated = 4;
  constexpr double kWorthAPilot = 1e-3;
  const double nominal = nominal_seconds(problem_, method, walks);
  if (model_ == CostModel::formula) return nominal;
  const auto seconds_at = [&](WalkLength length) {
    return run_seconds(problem_, method, static_cast<double>(walks), length,
                       look_up_seconds(problem_));
  };
  double seconds = seconds_at(open_walk_length(problem_));
  if (pilot_ && seconds > kTolerated * nominal) {
    if (!pilot_->length && seconds < kWorthAPilot) return nominal;
    if (!pilot_->length) pilot_->length = piloted_walk_length(problem_);
    seconds = seconds_at(*pilot_->length);
  }
  return seconds > kTolerated * nominal ? seconds : nominal;
}

double slowdown(std::span<const SimJob> jobs, const SimOptions& options, SimMethod method) {
  const std::size_t samples = std::min<std::size_t>(jobs.size(), 13);
  double nominal = 0;
  double likely = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const SimJob& job = jobs[(2 * sample + 1) * jobs.size() / (2 * samples)];
    const std::uint64_t walks = walks_of(job, options);
    nominal += runs_of(job, method) * nominal_seconds(job.longest(), method, walks);
    likely += runs_of(job, method) * SimulationCost(job.longest()).seconds(method, walks);
  }
  return nominal > 0 ? likely / nominal : 1;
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
    const double runs = runs_of(job, method);
    seconds.push_back(runs * nominal_seconds(job.longest(), method, walks));
    most_bytes =
        std::max(most_bytes, working_bytes(job.longest(), method, static_cast<double>(walks)));
    cases += static_cast<double>(job.steps.size());
    tasks += runs;
  }
  // A job that is nominally this short could not take a week, so it needs no pilot.
  constexpr double kSurelyShort = 0.05;
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  if (total > kSurelyShort)
    require_simulation_time(total * slowdown(jobs, options, method), method, options.machine);
  require_memory(
      cases * kBytesPerCase + most_bytes * std::min<double>(tasks, options.machine.thread_count()),
      "this simulation", "ask for fewer starts, steps or threads");
  return seconds;
}

void require_working_memory(const Problem& problem, SimMethod method, std::uint64_t walks) {
  require_memory(working_bytes(problem, method, static_cast<double>(walks)), "this simulation",
                 "ask for fewer steps or a smaller board");
}

void require_simulation_time(double seconds_on_one_core, SimMethod method, const Machine& machine) {
  require_time(seconds_on_one_core / machine.all_threads(), "this simulation",
               goes_by_cells(method) ? "ask for fewer starts or steps"
                                     : "ask for fewer walks, starts or steps");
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
