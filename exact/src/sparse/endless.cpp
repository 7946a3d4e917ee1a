// The chance ever to reach a target, or never to be lost.
#include <cmath>

#include "exact/src/fraction_terms.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/sparse/proved_solver.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The graph alone settles the values that are 0 or 1.
struct Settled {
  explicit Settled(const Chain& chain) : is_one(chain.states()), is_unknown(chain.states()) {
    const Reachability graph(chain);
    const auto or_leaking = [&](std::vector<bool> states) {
      for (State state = 0; state < chain.states(); ++state)
        states[state] =
            states[state] || (chain.kind(state) == StateKind::open && chain.row(state).leak > 0);
      return states;
    };
    const StateKind sought = chain.has_targets() ? StateKind::target : StateKind::lost;
    std::vector<bool> goals(chain.states());
    for (State state = 0; state < chain.states(); ++state)
      goals[state] = chain.kind(state) == sought;
    // Without targets, the goal is a state from which no walk is lost.
    if (!chain.has_targets()) (goals = graph.reaching(or_leaking(goals))).flip();
    std::vector<bool> is_zero = graph.reaching(goals);
    is_zero.flip();
    (is_one = graph.reaching(or_leaking(is_zero))).flip();
    for (State state = 0; state < chain.states(); ++state)
      is_unknown[state] = !is_zero[state] && !is_one[state];
  }

  std::vector<bool> is_one;
  std::vector<bool> is_unknown;
};

/// `solve(equations, b)` gives the unknowns.
template <class Number, class Solve>
std::vector<Number> endless_values(const Batch& batch, Solve solve) {
  const auto whole_number = [](bool value) { return quotient<Number>(value ? 1 : 0, 1); };
  // Any move but staying, taken often enough in a row, leaves a rectangle.
  if (batch.board.is_plain())
    return std::vector(batch.starts.size(), whole_number(batch.moves == Moves({Move{0, 0}})));
  const Chain chain = chain_of(batch);
  const Settled settled(chain);
  const Equations equations(chain, batch, settled.is_unknown);
  std::vector<Number> b(equations.states.size(), whole_number(false));
  for (std::size_t place = 0; place < b.size(); ++place) {
    const std::span<const State> to = chain.row(equations.states[place]).to;
    if (std::none_of(to.begin(), to.end(), [&](State next) { return settled.is_one[next]; }))
      continue;
    const WholeRow row(chain, equations.states[place]);
    mpz_class weight = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (settled.is_one[to[i]]) weight += row.weights[i];
    }
    b[place] = quotient<Number>(weight, row.total);
  }
  const std::vector<Number> x = solve(equations, b);
  const auto value_at = [&](State state) {
    return settled.is_unknown[state] ? x[equations.places[state]]
                                     : whole_number(settled.is_one[state]);
  };
  std::vector<Number> values;
  for (const Start start : batch.starts) {
    Number& value = values.emplace_back(
        start.is_uniform() ? whole_number(false) : value_at(state_of(batch.board, start)));
    if (!start.is_uniform()) continue;
    for (State state = 0; state < chain.states(); ++state) value += value_at(state);
    value /= chain.states_not_lost();
  }
  return values;
}

}  // namespace

Cost endless_cost(const Batch& batch, bool as_fractions) {
  const Cost table = sparse_table_cost({batch.board, batch.moves, batch.starts, {2000}});
  if (batch.board.is_plain()) return {1e-6, 0};
  const ChainSize size(batch.board, batch.moves);
  if (!as_fractions)
    return {table.seconds, size.bytes_to_build + 180 * size.states + 72 * cases_of(batch)};
  return {std::min(3600.0, 1e-6 * std::pow(size.states, 3)), table.bytes + 400 * size.transitions};
}

std::vector<Probability> solve_endless(const Batch& batch, const Progress& progress) {
  const auto solve = [&](const Equations& equations, const LongVector& b) {
    return ProvedSolver(equations, progress).solve(b, 1e-17);
  };
  std::vector<Probability> values;
  for (const mpf_class& value : endless_values<mpf_class>(batch, solve))
    values.push_back(std::min<Probability>(nearest(value), 1.0));
  return values;
}

std::vector<Fraction> endless_fractions(const Batch& batch, const Progress& progress) {
  const auto solve = [&](const Equations& equations, const std::vector<mpq_class>& b) {
    // The fractions grow as it goes, so more would take hours.
    constexpr double kMostWork = 2e7;
    StateElimination<mpq_class> elimination(equations);
    if (elimination.run(kMostWork, progress)) return elimination.solve(b);
    throw TooExpensive("the chain is too tangled for fractions without a limit on the steps",
                       "the method markov gives 15 digits");
  };
  std::vector<Fraction> values;
  for (const mpq_class& value : endless_values<mpq_class>(batch, solve))
    values.push_back(as_fraction(value));
  return values;
}

}  // namespace knightwalk::exact_detail
