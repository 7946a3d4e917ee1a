// The recurrences of the probability: its table, its certain cases and the variance of splitting.
#include <tuple>

#include "exact/src/chain/equations.hpp"
#include "exact/src/layouts.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/recurrence.hpp"
#include "exact/src/time/questions.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

template <class Graph>
Curves survival_on(const Graph& graph, const Batch& batch, const Progress& progress, int threads) {
  const auto next = [](const auto& row, const Probability* before) {
    return mean_over(row, [&](std::size_t to) { return before[to]; });
  };
  const auto value_from = [&](const Start& start, const Probability* now) {
    return mean_from(graph, start, [&](std::size_t state) { return now[state]; });
  };
  return recur(graph, batch, progress, threads, graph.first_values(Probability(1), Probability()),
               next, value_from);
}

/// The values of Certainty serve as bits, for the endings that are possible.
template <class Graph>
std::vector<Curve<Certainty>> certainties_on(const Graph& graph, const Batch& batch, int threads) {
  using Endings = std::uint8_t;
  static constexpr auto kOne = static_cast<Endings>(Certainty::always_survives);
  static constexpr auto kZero = static_cast<Endings>(Certainty::always_lost);
  const auto next = [](const auto& row, const Endings* before) {
    Endings endings = 0;
    if (row.for_each([&](std::size_t to, double /*weight*/) { endings |= before[to]; }) > 0)
      endings |= kZero;
    return endings;
  };
  const auto value_from = [&](const Start& start, const Endings* now) {
    if (!start.is_uniform()) return static_cast<Certainty>(now[graph.state_of(start)]);
    const auto if_possible = [&](Endings one) {
      return graph.sum([&](std::size_t state) { return now[state] & one; }) > 0 ? one : 0;
    };
    return static_cast<Certainty>(if_possible(kOne) + if_possible(kZero));
  };
  return recur(graph, batch, {}, threads, graph.first_values(kOne, kZero), next, value_from);
}

/// A simulator draws a transition whose chance is below `least_drawn` as often as that.
template <class Row>
SurvivalAndVariance variance_after(const Row& row, const SurvivalAndVariance* before,
                                   double least_drawn) {
  const Probability survival = mean_over(row, [&](std::size_t to) { return before[to].survival; });
  if (survival.is_zero()) return {};
  const Probability inverse = 1.0 / survival;
  const double per_weight = 1 / row.total();
  double sum = 0;
  // The transition multiplies the walk's chance to survive by `factor`.
  const auto add = [&](double chance, Probability factor, double later) {
    if (chance >= least_drawn) {
      const double gain = factor.to_double();
      sum += chance * ((gain - 1) * (gain - 1) + gain * later);
      return;
    }
    // The usual transitions make up for what a rare one is drawn too much or too little.
    const double share = (factor * chance).to_double();
    sum += (share * share + 1.01 * chance * chance) / least_drawn + share * later;
  };
  const double lost = row.for_each([&](std::size_t to, double weight) {
    add(weight * per_weight, before[to].survival * inverse, before[to].variance_bound);
  });
  add(lost, Probability(), 0);
  return {survival, sum};
}

template <class Graph>
auto variances_on(const Graph& graph, const Batch& batch, const Progress& progress, int threads,
                  double least_drawn) {
  using Value = SurvivalAndVariance;
  const auto next = [&](const auto& row, const Value* before) {
    return variance_after(row, before, least_drawn);
  };
  const auto value_from = [&](const Start& start, const Value* now) -> Value {
    if (!start.is_uniform()) return now[graph.state_of(start)];
    const Probability all = graph.sum([&](std::size_t state) { return now[state].survival; });
    const Probability weighted = graph.sum(
        [&](std::size_t state) { return now[state].survival * now[state].variance_bound; });
    return {all / static_cast<double>(graph.uniform_starts()),
            all.is_zero() ? 0 : (weighted / all).to_double()};
  };
  return recur(graph, batch, progress, threads, graph.first_values(Value{1.0}, Value{}), next,
               value_from);
}

/// Checks the limits, and calls `solve(graph, batch, progress, threads)` on each layout and region.
template <class Solve>
auto on_any_model(const Batch& batch, const Progress& progress, const Machine& machine,
                  std::string_view job, std::string_view remedy, double bytes_per_state,
                  Solve solve) {
  const Cost cost = operator_of(batch)
                        ->graph_size(has_mixture(batch.starts) ? unmixed(batch) : batch)
                        .cost(batch.steps.last(), bytes_per_state);
  require_memory(cost.bytes, job, remedy);
  const auto solve_layout = [&](const Batch& one, const Progress& part, const Machine& own) {
    return over_graphs(*operator_of(one), one, part,
                       [&](const auto&... given) { return solve(given..., own.thread_count()); });
  };
  return over_layouts(
      batch, progress, machine, [&](const Batch& /*all*/) { return cost; }, solve_layout);
}

}  // namespace

Curves exact_detail::solve_on_graph(const Operator& model, const Batch& batch,
                                    const Progress& progress, const Machine& machine) {
  return over_graphs(model, batch, progress, [&](const auto&... given) {
    return survival_on(given..., machine.thread_count());
  });
}

std::vector<Curve<Certainty>> certainties(const Batch& batch, const Machine& machine) {
  constexpr std::string_view kJob = "the search for certain cases";
  require_starts(batch);
  const auto by_steps = [&](const Batch& finite) {
    if (finite.steps.has_times())
      return over_mixtures(finite.starts, [&](const std::vector<Start>& starts) {
        return certainties_in_time({finite.model, starts, finite.steps});
      });
    require_steps_one_by_one(finite.steps.last(), kJob);
    return on_any_model(finite, {}, machine, kJob, "choose a smaller board or chain", 2,
                        [](const auto& graph, const Batch& part, const Progress& /*share*/,
                           int threads) { return certainties_on(graph, part, threads); });
  };
  return by_horizon(batch, by_steps, [&] {
    const auto cost_of = [](const Batch& all) {
      return operator_of(all)->equations_cost(all, false);
    };
    require_memory(cost_of(batch).bytes, kJob, "ask for a finite number of steps");
    return over_layouts(batch, {}, machine, cost_of,
                        [](const Batch& one, const Progress& /*part*/, const Machine& /*own*/) {
                          return certainties_for_ever(one);
                        });
  });
}

std::vector<Curve<SurvivalAndVariance>> survival_and_variance(const Batch& batch,
                                                              const Progress& progress,
                                                              const Machine& machine) {
  constexpr std::string_view kJob = "the bound on the variance";
  require_steps_one_by_one(batch.steps.last(), kJob);
  std::ignore = chosen_method(batch, ExactMethod::table);
  // On a rectangle, every move is drawn with its own chance.
  const double least_drawn =
      operator_of(batch)->is_rectangle() ? 0 : batch.model.size().least_drawn_chance();
  return on_any_model(batch, progress, machine, kJob,
                      "choose a smaller board or chain, or only the method walkers",
                      2 * sizeof(SurvivalAndVariance),
                      [&](const auto&... given) { return variances_on(given..., least_drawn); });
}

}  // namespace knightwalk
