// A user's simulator in a convergence experiment.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "experiments/src/converge/measures.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::experiments_detail {

namespace {

std::vector<RunReply> replies_of(const Case& problem, std::uint64_t walks,
                                 const ConvergeOptions& options, const Progress& progress) {
  // The seeds are hashed, so that a simulator whose neighbouring seeds overlap is still measured
  // fairly.
  const auto requests = [&, run = std::uint64_t{0}]() mutable -> std::optional<RunRequest> {
    if (run == options.replicates) return std::nullopt;
    const std::uint64_t hash =
        Fingerprint().add(options.seed).add(to_string(problem)).add(walks).add(run++).value();
    return RunRequest{problem, walks, static_cast<std::uint32_t>(1 + hash % (1U << 30U))};
  };
  const Simulator::Parts& simulator = options.simulator->parts();
  std::vector<RunReply> replies;
  simulator.ask(requests, [&](const RunReply& reply) {
    std::string fault = impossible_estimate(reply, walks, problem, *simulator.notes);
    if (fault.empty()) fault = impossible_interval(reply);
    if (!fault.empty())
      throw SolverError(
          fmt::format("on the {}, {} gave {}", to_string(problem), simulator.name, fault), problem,
          simulator.notes->errors);
    replies.push_back(reply);
    if (progress)
      progress(static_cast<double>(replies.size()) / static_cast<double>(options.replicates));
    return true;
  });
  return replies;
}

}  // namespace

void admit_simulator(const Grid& grid, const ConvergeOptions& options) {
  const std::vector<std::uint64_t>& budgets = options.simulator_walks;
  if (budgets.empty() || std::any_of(budgets.begin(), budgets.end(),
                                     [](std::uint64_t walks) { return walks - 1 >= kMaxWalks; }))
    throw BadInput("the simulator needs at least one budget, each of 1 to 1e18 walks");
  if (!options.simulator->parts().takes_walks)
    throw BadInput(
        "an experiment must tell the simulator its walks; add {walks} to what it is asked");
  std::ignore = options.simulator->admit(grid, budgets.front(), budgets.front());
}

Convergence converge_simulator(const ExactValue& truth, const ConvergeOptions& options,
                               const Progress& progress) {
  const std::set<std::uint64_t> budgets(options.simulator_walks.begin(),
                                        options.simulator_walks.end());
  Stages stages(progress, std::accumulate(budgets.begin(), budgets.end(), 0.0));
  Convergence found;
  const bool is_total = truth.problem.quantity().is_total();
  bool always_counts = !is_total && !options.simulator->parts().is_dependent;
  for (const std::uint64_t walks : budgets) {
    const double before = process_cpu_seconds();
    const std::vector<RunReply> replies =
        replies_of(truth.problem, walks, options, stages.next(static_cast<double>(walks)));
    const double seconds = process_cpu_seconds() - before;
    ReplyDigits digits;
    for (const RunReply& reply : replies) digits.add(reply);
    const auto all = [&](auto holds) { return std::all_of(replies.begin(), replies.end(), holds); };
    always_counts =
        always_counts && all([&](const RunReply& reply) { return digits.is_count(reply, walks); });
    found.has_own_intervals = all([](const RunReply& reply) { return reply.interval.has_value(); });

    Errors errors(truth);
    const Probability least = truth.problem.least();
    for (const RunReply& reply : replies) {
      const Interval ends = always_counts
                                ? confidence_interval({walks, nearest_count(reply, walks)},
                                                      options.confidence, options.interval)
                                : Interval();
      const Band interval = found.has_own_intervals ? *reply.interval : Band{ends.low, ends.high};
      errors.add({walks, reply.estimate},
                 {std::max(interval.low, least), std::max(interval.high, least)});
    }
    BudgetResult& result = found.budgets.emplace_back(errors.result());
    result.walks = walks;
    result.seconds = seconds / static_cast<double>(options.replicates);
    result.has_intervals = always_counts || found.has_own_intervals;
  }
  conclude(found,
           {.name = "simulator", .noise = always_counts ? &binomial_noise() : &replicate_noise()},
           truth, options);
  // Binomial theory is no guide to a simulator that may be faulty, so these go by what was
  // measured.
  for (BudgetResult& result : found.budgets) result.exact_coverages.clear();
  found.walks_needed.reset();
  if (found.error_per_walk) {
    const Probability ratio =
        normal_deviate((1 - options.confidence) / 2) * *found.error_per_walk / options.precision;
    found.walks_needed = ratio * ratio;
  }
  return found;
}

}  // namespace knightwalk::experiments_detail
