// The total of a reward up to a number of steps, and the functions that take every horizon.
#include <tuple>

#include "exact/src/chain/whole_graph.hpp"
#include "exact/src/layouts.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/recurrence.hpp"
#include "exact/src/time/questions.hpp"
#include "exact/src/totals/for_ever.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

template <class Graph>
Curves means_on(const Graph& graph, const Batch& batch, const Progress& progress, int threads) {
  const Reward& reward = batch.quantity.reward();
  const double factor = 1 / (1 + batch.quantity.discount());
  const auto next = [&](const auto& row, const Probability* before) {
    const auto from = static_cast<State>(graph.index_of(row));
    return reward.of_place(from) + mean_over(row, [&](std::size_t to) {
             return before[to] * factor + reward.of_transition(from, to);
           });
  };
  const auto value_from = [&](const Start& start, const Probability* now) {
    return mean_from(graph, start, [&](std::size_t state) { return now[state]; });
  };
  return recur(graph, batch, progress, threads, graph.first_values(Probability(), Probability()),
               next, value_from);
}

struct TotalAt {
  Probability mean;
  Probability scale;
  Probability variance;
};

/// The variance is summed about each state's own mean, so no large squares cancel.
template <class Graph>
std::vector<Curve<Total>> totals_on(const Graph& graph, const Batch& batch,
                                    const Progress& progress, int threads) {
  const Reward& reward = batch.quantity.reward();
  const double factor = 1 / (1 + batch.quantity.discount());
  const auto next = [&](const auto& row, const TotalAt* before) {
    const auto from = static_cast<State>(graph.index_of(row));
    const auto later = [&](std::size_t to) {
      return before[to].mean * factor + reward.of_transition(from, to);
    };
    const Probability mean = mean_over(row, later);
    TotalAt sums;
    const double lost = row.for_each([&](std::size_t to, double weight) {
      const Probability gap = later(to) - mean;
      sums.scale += (before[to].scale * factor + std::abs(reward.of_transition(from, to))) * weight;
      sums.variance += (gap * gap + before[to].variance * (factor * factor)) * weight;
    });
    return TotalAt{reward.of_place(from) + mean,
                   std::abs(reward.of_place(from)) + sums.scale / row.total(),
                   sums.variance / row.total() + mean * mean * lost};
  };
  const auto value_from = [&](const Start& start, const TotalAt* now) {
    const auto mean_of = [&](auto term) {
      return mean_from(graph, start, [&](std::size_t state) { return term(now[state]); });
    };
    const Probability mean = mean_of(std::mem_fn(&TotalAt::mean));
    return Total{mean, mean_of(std::mem_fn(&TotalAt::scale)), {mean_of([&](const TotalAt& at) {
                   return at.variance + (at.mean - mean) * (at.mean - mean);
                 })}};
  };
  return recur(graph, batch, progress, threads, graph.first_values(TotalAt(), TotalAt()), next,
               value_from);
}

/// In whole numbers over one denominator, which grows by that of the chances and of the discount in
/// each step.
std::vector<Curve<Fraction>> count_totals(const Batch& batch, const Progress& progress) {
  const Listing listing = operator_of(batch)->whole_listing();
  const WholeChainGraph graph{ChainGraph(listing)};
  const mpq_class factor = discount_factor(batch.quantity);
  std::vector<mpq_class> earned(listing.chain.states());
  mpz_class common = 1;
  const StepRewards<mpq_class> rewards(listing, batch.quantity.reward());
  for (State state = 0; state < earned.size(); ++state)
    common = lcm(common, (earned[state] = rewards.net(state)).get_den());
  for (mpq_class& each : earned) each *= common;
  std::vector<mpz_class> now(earned.size());
  std::vector<mpz_class> before = now;
  mpz_class power = 1;
  const auto step = [&](std::int64_t /*number*/) {
    now.swap(before);
    power *= graph.denominator() * factor.get_den();
    graph.for_each_row(0, 1, [&](const WholeChainGraph::Row& row) {
      mpz_class& count = now[row.state] = 0;
      row.for_each(
          [&](State to, const mpz_class& weight) { add_product(count, before[to], weight); });
      count = count * factor.get_num() + earned[row.state].get_num() * power;
    });
  };
  return curves_of(batch, progress, 1, one_by_one(step), [&](const Start& start) {
    mpz_class sum = 0;
    const State places =
        listing.for_each_first(start, [&](State state, int) { sum += now[state]; });
    return fraction_of(mpq_class(sum, common * power * places));
  });
}

Batch with_numbered_reward(Batch batch) {
  batch.quantity = {operator_of(batch)->numbered(batch.quantity.reward()),
                    batch.quantity.discount()};
  return batch;
}

}  // namespace

Curves exact_detail::solve_totals(const Batch& asked, ExactMethod method, const Effort& effort) {
  const Batch batch = with_numbered_reward(asked);
  const auto by_steps = [&](const Batch& finite) {
    if (finite.steps.has_times()) return solve_in_time(finite, method, effort);
    if (method == ExactMethod::markov) return solve_by_powers(finite, effort.progress);
    return over_graphs(*operator_of(finite), finite, effort.progress,
                       [&](const auto&... given) { return means_on(given..., effort.threads); });
  };
  return by_horizon(batch, by_steps, [&] { return means_for_ever(batch, effort); });
}

std::vector<Curve<Fraction>> exact_detail::totals_as_fractions(const Batch& asked,
                                                               const Progress& progress) {
  const Batch batch = with_numbered_reward(asked);
  return by_horizon(
      batch, [&](const Batch& finite) { return count_totals(finite, progress); },
      [&] { return exact_means_for_ever(batch, progress); });
}

std::vector<Curve<Total>> totals(const Batch& batch, const Progress& progress,
                                 const Machine& machine) {
  if (!batch.quantity.is_total())
    throw BadInput("a probability is no total; give the batch a reward");
  return totals_with(batch, reference_method(batch), progress, machine);
}

std::vector<Curve<Total>> exact_detail::totals_with(const Batch& asked, ExactMethod method,
                                                    const Progress& progress,
                                                    const Machine& machine) {
  const double seconds = solve_seconds(asked, method);
  const Batch batch = with_numbered_reward(asked);
  const auto solve_layout = [&](const Batch& one, const Progress& part, const Machine& own) {
    const auto by_steps = [&](const Batch& finite) {
      if (finite.steps.has_times())
        return totals_in_time(finite, method, {part, own.thread_count()});
      const OperatorPtr model = operator_of(finite);
      require_memory(model->graph_size(finite).cost(0, 2 * sizeof(TotalAt)).bytes,
                     "the variance of the total", "choose a smaller board or chain");
      return over_graphs(*model, finite, part, [&](const auto&... given) {
        return totals_on(given..., own.thread_count());
      });
    };
    return by_horizon(one, by_steps, [&] {
      return totals_for_ever(one, {part, own.thread_count()});
    });
  };
  const auto cost_of = [&](const Batch& /*all*/) {
    return Cost{3 * seconds / static_cast<double>(layouts_of(batch.model)), 0};
  };
  std::vector<Curve<Total>> curves = over_layouts(batch, progress, machine, cost_of, solve_layout);
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    const Case problem{batch.model, {}, {batch.steps.horizon(listed), batch.quantity}};
    const double width = problem.most() - problem.least();
    const double tail = problem.tail();
    for (Curve<Total>& curve : curves) {
      TotalSpread& spread = curve.values[listed].spread;
      spread.width = width;
      spread.tail = std::min<Probability>(spread.tail, tail);
    }
  }
  return curves;
}

}  // namespace knightwalk
