#include "knightwalk/sim/cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/chunks.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/kernel.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

/// How long a walk stays between two edges, taken as diffusion with drift. No move counts as longer
/// than half the side, and a walk overshoots the edge by a typical move.
double steps_on_axis(const Problem& problem, int side, int Cell::*place, int Move::*offset) {
  double moving = 0;
  double drift = 0;
  double spread = 0;
  for (const Move& move : problem.moves.list()) {
    const double share = move.weight / static_cast<double>(problem.moves.total_weight());
    const double length = std::clamp<double>(move.*offset, -side / 2.0, side / 2.0);
    if (length != 0) moving += share;
    drift += share * length;
    spread += share * length * length;
  }
  if (spread == 0) return kMaxSteps;
  const double overshoot = std::sqrt(spread / moving);
  // A walk from a random cell lasts about as long as one from a fifth of the way across.
  const double at = problem.start.is_uniform() ? (side - 1) / 5.0 : problem.start.cell().*place;
  const double behind = at + overshoot;
  const double ahead = side - 1 - at + overshoot;
  const double steps = behind * ahead / spread;
  return drift == 0 ? steps : std::min(steps, drift > 0 ? ahead / drift : behind / -drift);
}

/// On a plain board, where each step meets a hole with the chance `holes`.
WalkLength walk_length_by_formula(Problem problem, double holes) {
  const auto lifetime = [&] {
    return 1 / (1 / steps_on_axis(problem, problem.board.rows(), &Cell::row, &Move::rows) +
                1 / steps_on_axis(problem, problem.board.cols(), &Cell::col, &Move::cols) + holes);
  };
  const double mean = lifetime();
  problem.start = Start::uniform();
  return {mean, lifetime()};
}

/// The mean is that of a few walks, which are the same for every seed and take milliseconds at
/// most. `open` is the length without holes, which stands for all that they cannot show.
WalkLength piloted_walk_length(const Problem& problem, WalkLength open) {
  constexpr int kWalks = 64;
  const std::int64_t most_steps = std::min<std::int64_t>(problem.steps, 4096);
  StreamDraws below{Stream(StreamKey())};
  CellWalk walk(problem.board, problem.moves);
  double mean = 0;
  bool some_last = false;
  for (int i = 0; i < kWalks; ++i) {
    walk.begin(problem.start, below);
    std::int64_t steps = 0;
    while (steps < most_steps && walk.step(below) == Fate::goes_on) ++steps;
    some_last = some_last || steps == most_steps;
    const bool is_cut_short = steps == most_steps && steps < problem.steps;
    mean += (is_cut_short ? std::max<double>(steps, open.mean) : steps + 1.0) / kWalks;
  }
  // The rare late survivors may have found more room than most walks do.
  return {mean, some_last ? open.decay : std::min(4 * mean, open.decay)};
}

}  // namespace

void require_runnable(const Case& problem, const Estimator& estimator, std::uint64_t walks) {
  problem.model.require_start(problem.start);
  problem.model.require_question(problem.question);
  if (problem.horizon().is_steps()) require_steps_one_by_one(problem.steps(), "a simulation");
  if (walks < 1 || walks > kMaxWalks)
    throw BadInput(fmt::format("cannot take {} walks; ask for 1 to 1e18", walks));
  if (estimator.name.empty() || !estimator.run || estimator.noise == nullptr ||
      estimator.budget.block_walks == 0U ||
      (estimator.run->answers_all_starts && estimator.counts_survivors())) {
    throw BadInput(
        fmt::format("the estimator {} is incomplete; give it a name and a run, and leave out or "
                    "fill in the rest",
                    in_quotes(estimator.name)));
  }
  const std::string why = estimator.why_not_for(problem.model, problem.question);
  if (why.empty()) return;
  throw BadInput(fmt::format("{} does not apply: {}; choose another method{}", estimator.name, why,
                             has_layers(problem.question) ? ", such as walkers or splitting" : ""));
}

struct SimulationCost::Shared {
  Batch batch;
  /// Off a plain board nothing is known, and walks are taken to last to the end.
  WalkLength length{HUGE_VAL, HUGE_VAL};
  /// `length` takes holes as evenly scattered. This is the length without them, if there are any.
  std::optional<WalkLength> longest{};
  std::optional<WalkLength> piloted{};
};

SimulationCost::SimulationCost(const Case& problem)
    : SimulationCost(
          SimJob{problem.model, problem.start, {problem.horizon()}, 0, 1, problem.quantity()}) {}

SimulationCost::SimulationCost(const SimJob& job)
    : problem_(job.longest()),
      shared_(std::make_shared<Shared>(Shared{{job.model, {job.start}, job.steps, job.quantity}})) {
  if (!is_plain_board(job.model)) return;
  const Board& board = job.model.geometry()->board;
  const double holes =
      1 - static_cast<double>(board.open_cells()) / static_cast<double>(board.cells());
  shared_->length = walk_length_by_formula(longest_problem({&shared_->batch}), holes);
  if (holes > 0) shared_->longest = walk_length_by_formula(longest_problem({&shared_->batch}), 0);
}

double SimulationCost::events() const {
  return problem_.horizon().is_ever() ? walk_pilot(problem_.model, problem_.quantity()).moves
                                      : events_of_a_walk(shared_->batch);
}

void SimulationCost::require_few_events(const Estimator& estimator) const {
  if (estimator.walks_are_per_run()) return;
  if (const double events = events_of_a_walk(shared_->batch); events > kMostEvents) {
    throw TooExpensive(fmt::format("a walk would have about {:.0e} events in that time, and is "
                                   "followed for at most {:.0e}",
                                   events, kMostEvents),
                       kFewerEvents);
  }
}

bool SimulationCost::can_follow_walks() const {
  if (events_of_a_walk(shared_->batch) > kMostEvents) return false;
  return !problem_.horizon().is_ever() || std::isfinite(longest_mean_length(problem_.model)) ||
         !walk_pilot(problem_.model, problem_.quantity()).is_too_long;
}

Cost SimulationCost::of(const Estimator& named, std::uint64_t walks) const {
  const Estimator& estimator = named.serving(problem_.quantity());
  constexpr double kTolerated = 4;
  constexpr double kWorthAPilot = 1e-2;
  require_runnable(problem_, estimator, walks);
  const auto cost_at = [&](WalkLength length) {
    return kernel_cost(estimator, {&shared_->batch, static_cast<double>(walks), length});
  };
  Cost cost = cost_at(shared_->length);
  if (estimator.run->answers_all_starts) cost.seconds = pass_share_.value_or(cost.seconds);
  if (!shared_->longest || estimator.run->answers_all_starts) return cost;
  // Holes that lie together, as around a disc, may leave walks nearly as long as none would.
  if (cost_at(*shared_->longest).seconds <= std::max(kTolerated * cost.seconds, kWorthAPilot))
    return cost;
  if (!shared_->piloted)
    shared_->piloted = piloted_walk_length(longest_problem({&shared_->batch}), *shared_->longest);
  return cost_at(*shared_->piloted);
}

std::uint64_t usual_walks(const Case& problem, const Estimator& estimator) {
  constexpr double kUsualSeconds = 10;
  constexpr std::uint64_t kFewestWalks = 10'000;
  constexpr std::uint64_t kFewestToTheEnd = 100;
  if (estimator.budget.goes_by_cells) return kMaxWalks;
  const bool is_open = !problem.horizon().is_steps();
  if (!is_open && with_stepper(problem.model, []<class S>() { return ListingStepper<S>; }))
    return kDefaultWalks;
  const double per_walk = SimulationCost(problem).seconds_per_walk(estimator);
  return std::clamp(round_budget(kUsualSeconds / per_walk),
                    is_open ? kFewestToTheEnd : kFewestWalks, kDefaultWalks);
}

Cost cost_of(const Batch& batch, const Estimator& estimator, std::uint64_t walks) {
  if (estimator.run && estimator.run->answers_all_starts) {
    require_runnable(batch.problem(0, batch.steps.size() - 1), estimator, walks);
    return kernel_cost(estimator, {&batch, static_cast<double>(walks)});
  }
  Cost all;
  all.seconds = sum_over_starts(batch, [&](const Case& problem) {
    const Cost one =
        SimulationCost(SimJob{batch.model, problem.start, batch.steps, 0, 1, batch.quantity})
            .of(estimator, walks);
    all.bytes = std::max(all.bytes, one.bytes);
    all.shared_bytes = std::max(all.shared_bytes, one.shared_bytes);
    return one.seconds;
  });
  return all;
}

bool is_serial(const Model& model) {
  return with_stepper(model, [&]<class S>() { return S::is_serial(model); });
}

void require_working_memory(const Cost& cost) {
  require_memory(cost.bytes + cost.shared_bytes, "this simulation",
                 "ask for fewer steps or a smaller model");
}

void require_simulation_time(double seconds, const Estimator& estimator) {
  require_time(seconds, "this simulation",
               estimator.budget.goes_by_cells ? "ask for fewer starts or steps"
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
