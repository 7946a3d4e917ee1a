#include "sim/src/cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/chunks.hpp"
#include "sim/src/lattice/over_layouts.hpp"
#include "sim/src/passes.hpp"
#include "sim/src/walk_length.hpp"

namespace knightwalk::sim_detail {

namespace {

RunCost cost_on_chain(const Problem& problem, const Estimator& estimator, std::uint64_t walks) {
  // Nothing is known of how long its walks last.
  const auto steps = static_cast<double>(problem.steps);
  const RunSize size{&problem, static_cast<double>(walks), {steps, steps}};
  return problem.board.has_layouts() ? cost_over_layouts(estimator, size)
                                     : estimator.on_chains.value().cost(size);
}

double bytes_for_all_threads(const Problem& problem, const Estimator& estimator) {
  return problem.board.is_plain() ? 0 : cost_on_chain(problem, estimator, 1).shared_bytes;
}

double working_bytes(const Problem& problem, const Estimator& estimator, std::uint64_t walks) {
  if (estimator.pass) return estimator.pass_cost(batch_of(problem)).bytes;
  if (!problem.board.is_plain()) return cost_on_chain(problem, estimator, walks).bytes;
  if (!estimator.bytes) return 0;
  return estimator.bytes({&problem, static_cast<double>(walks), nominal_walk_length(problem)});
}

/// How many passes a job takes.
double passes_of(const SimJob& job, const Estimator& estimator) {
  const double runs = estimator.counts_survivors() ? 1 : static_cast<double>(job.replicates);
  const bool takes_one = estimator.pass || (estimator.kernel && !estimator.walks_for_each_step);
  return takes_one ? runs : runs * static_cast<double>(job.steps.size());
}

void require_runnable(const Problem& problem, const Estimator& estimator, std::uint64_t walks) {
  require_fit(problem.board, problem.moves);
  require_open(problem.board, problem.start);
  require_steps_one_by_one(problem.steps, "a simulation");
  if (walks < 1 || walks > kMaxWalks) {
    throw BadInput(fmt::format("cannot take {} walks; ask for 1 to 1e18", walks));
  }
  if (estimator.name.empty() || estimator.noise == nullptr || !estimator.seconds ||
      estimator.block_walks == 0U ||
      (estimator.pass ? !estimator.pass_cost || estimator.counts_survivors()
                      : !estimator.run && !estimator.kernel)) {
    throw BadInput(
        fmt::format("the estimator {} is incomplete; give it a name and a run, and leave out or "
                    "fill in the rest",
                    in_quotes(estimator.name)));
  }
  if (!problem.board.is_plain() &&
      (!estimator.on_chains || (!estimator.on_chains->kernel && !estimator.run && !estimator.pass)))
    throw BadInput(
        fmt::format("{} is only for a plain rectangle; choose another method", estimator.name));
  if (const std::string why = estimator.why_not_for ? estimator.why_not_for(problem) : "";
      !why.empty())
    throw BadInput(
        fmt::format("{} does not apply: {}; choose another method", estimator.name, why));
}

}  // namespace

double nominal_seconds(const Problem& problem, const Estimator& estimator, std::uint64_t walks) {
  require_runnable(problem, estimator, walks);
  if (estimator.pass) return estimator.pass_cost(batch_of(problem)).seconds;
  if (!problem.board.is_plain()) return cost_on_chain(problem, estimator, walks).seconds;
  return estimator.seconds(
      {&problem, static_cast<double>(walks), nominal_walk_length(problem), CostModel::formula});
}

struct SimulationCost::Pilot {
  std::optional<WalkLength> length;
};

SimulationCost::SimulationCost(Problem problem, CostModel model)
    : problem_(std::move(problem)), model_(model) {
  if (problem_.board.has_blocked_cells()) pilot_ = std::make_shared<Pilot>();
}

double SimulationCost::seconds(const Estimator& estimator, std::uint64_t walks) const {
  // Within this factor the formula stands, so that a store finds the budgets of its work again.
  constexpr double kTolerated = 4;
  constexpr double kWorthAPilot = 1e-3;
  if (estimator.pass && pass_share_) return *pass_share_;
  const double nominal = nominal_seconds(problem_, estimator, walks);
  if (model_ == CostModel::formula || estimator.pass || !problem_.board.is_plain()) return nominal;
  const auto seconds_at = [&](WalkLength length) {
    return estimator.seconds({&problem_, static_cast<double>(walks), length});
  };
  double seconds = seconds_at(open_walk_length(problem_));
  if (pilot_ && seconds > kTolerated * nominal) {
    if (!pilot_->length && seconds < kWorthAPilot) return nominal;
    if (!pilot_->length) pilot_->length = piloted_walk_length(problem_);
    seconds = seconds_at(*pilot_->length);
  }
  return seconds > kTolerated * nominal ? seconds : nominal;
}

double batch_seconds(const Batch& batch, const Estimator& estimator, std::uint64_t walks,
                     CostModel model) {
  if (estimator.pass) {
    require_runnable(batch.problem(0, batch.steps.size() - 1), estimator, walks);
    return estimator.pass_cost(batch).seconds;
  }
  return sum_over_starts(batch, [&](const Problem& problem) {
    return SimulationCost(problem, model).seconds(estimator, walks);
  });
}

double slowdown(const WorkRequest& work) {
  const Estimator& estimator = *work.estimator;
  if (estimator.pass) return 1;
  const std::size_t samples = std::min<std::size_t>(work.items.size(), 13);
  double nominal = 0;
  double likely = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const WorkRequest::Item& item =
        work.items[(2 * sample + 1) * work.items.size() / (2 * samples)];
    nominal += item.seconds;
    likely += passes_of(item.job, estimator) *
              SimulationCost(item.job.longest()).seconds(estimator, item.job.walks);
  }
  return nominal > 0 ? likely / nominal : 1;
}

void set_checked_seconds(WorkRequest& work, const Executor& executor) {
  constexpr double kBytesPerCase = 40;
  const Estimator& estimator = *work.estimator;
  double cases = 0;
  double passes = 0;
  double most_bytes = 0;
  for (WorkRequest::Item& item : work.items) {
    const SimJob& job = item.job;
    const Problem longest = job.longest();
    cases += static_cast<double>(job.steps.size());
    if (estimator.pass) {
      require_runnable(longest, estimator, job.walks);
      continue;
    }
    item.seconds = nominal_seconds(longest, estimator, job.walks) * passes_of(job, estimator);
    most_bytes = std::max(most_bytes, working_bytes(longest, estimator, job.walks));
    passes += passes_of(job, estimator);
  }
  if (estimator.pass) most_bytes = share_pass_costs(work);
  double total = 0;
  for (std::size_t first = 0; estimator.pass && first < work.items.size();
       first = group_end(work, first))
    passes += passes_of(work.items[first].job, estimator);
  for (const WorkRequest::Item& item : work.items) total += item.seconds;
  // A job that is nominally this short could not take a week, so it needs no pilot.
  constexpr double kSurelyShort = 0.05;
  if (total > kSurelyShort)
    require_simulation_time(wall_seconds(total * slowdown(work), work.machine, executor),
                            estimator);
  require_memory(
      cases * kBytesPerCase +
          (work.items.empty() ? 0
                              : bytes_for_all_threads(work.items.back().job.longest(), estimator)) +
          most_bytes * std::min<double>(passes, work.machine.thread_count()),
      "this simulation", "ask for fewer starts, steps or threads");
}

void require_working_memory(const Problem& problem, const Estimator& estimator,
                            std::uint64_t walks) {
  require_memory(
      working_bytes(problem, estimator, walks) + bytes_for_all_threads(problem, estimator),
      "this simulation", "ask for fewer steps or a smaller board or chain");
}

void require_simulation_time(double seconds, const Estimator& estimator) {
  require_time(seconds, "this simulation",
               estimator.goes_by_cells ? "ask for fewer starts or steps"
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

}  // namespace knightwalk::sim_detail
