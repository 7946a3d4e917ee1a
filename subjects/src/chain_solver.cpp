#include "knightwalk/subjects/chain_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk {

bool DenseChain::is_target(State state) const { return std::ranges::count(targets, state) > 0; }

Chain DenseChain::chain() const {
  constexpr std::uint64_t kWhole = std::uint64_t{1} << unsigned{kChanceBits};
  ChainBuilder builder;
  for (State from = 0; from < states(); ++from) {
    std::uint64_t sum = 0;
    bool is_exact = matrix[from].size() == states();
    for (State to = 0; is_exact && to < states(); ++to) {
      const double parts = std::ldexp(matrix[from][to], kChanceBits);
      is_exact = parts >= 0 && parts <= static_cast<double>(kWhole - sum) && parts == floor(parts);
      if (!is_exact || parts == 0) continue;
      sum += static_cast<std::uint64_t>(parts);
      // A double alone would stand for its shortest decimal.
      builder.add(from, to, fmt::format("{:.0f}/{}", parts, kWhole), 0);
    }
    if (!is_exact || sum != kWhole) {
      throw BadInput(fmt::format(
          "row {} of `matrix` needs {} chances that are multiples of 2^-{} and sum to exactly 1; "
          "copy the matrix of a failure, with all its digits",
          from, states(), kChanceBits));
    }
  }
  return Chain(std::move(builder).finish(states())).with_ends({}, targets);
}

Batch every_start(const Chain& chain, const Question& question) {
  Batch batch{chain, {}, {question.horizon}, question.quantity};
  for (State state = 0; state < chain.states(); ++state)
    batch.starts.push_back(Start::state(state));
  return batch;
}

ChainSolver::Ask ChainSolver::guarded(
    bool takes_steps, std::function<std::vector<Probability>(const Chain&, std::int64_t)> solve) {
  return [takes_steps, solve = std::move(solve)](const DenseChain& dense, const Question& question,
                                                 double /*seconds*/) -> ChainReply {
    if (takes_steps && question.horizon.is_ever())
      throw BadInput("the function takes the steps; give `steps` a number");
    const Chain chain = dense.chain();
    try {
      return {solve(chain, takes_steps ? question.horizon.steps() : 0)};
    } catch (const std::exception& error) {
      return {{}, ChainFault::crash, fmt::format("threw an exception: {}", error.what())};
    } catch (...) {
      return {{}, ChainFault::crash, "threw an exception"};
    }
  };
}

ChainSolver ChainSolver::of(const Solver& solver) {
  ChainSolver whole(solver.name(), [solver](const DenseChain& dense, const Question& question,
                                            double) {
    const Batch batch = every_start(dense.chain(), question);
    solver.admit(Grid{.models = {batch.model}, .steps = batch.steps, .quantity = batch.quantity});
    ChainReply reply;
    for (const Curve<Probability>& curve : solver(batch))
      reply.values.push_back(curve.values.front());
    return reply;
  });
  whole.is_built_in = solver.method().has_value();
  if (!solver.is_our_own()) return whole;
  whole.replay = [own = shell_words(solver.arguments())](const Settings& settings) {
    return "knightwalk check " + shell_words(settings) + (own.empty() ? "" : ' ' + own);
  };
  return whole;
}

}  // namespace knightwalk
