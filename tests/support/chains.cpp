#include "support/chains.hpp"

#include <fmt/format.h>

#include "knightwalk/model/chain_file.hpp"
#include "support/property.hpp"

namespace knightwalk::test {

Chain any_chain(int most_states) {
  const auto states = static_cast<State>(any_between(2, most_states));
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  std::vector<double> weights;
  for (State state = 0; state < states; ++state) {
    std::map<State, double> tenths;
    for (std::int64_t left = any_between(0, 3) == 0 ? any_between(0, 9) : 10; left > 0;) {
      const std::int64_t some = any_between(1, left);
      tenths[any_between(0, states - 1)] += static_cast<double>(some);
      left -= some;
    }
    for (const auto& entry : tenths) {
      to.push_back(entry.first);
      weights.push_back(entry.second / 10);
    }
    first.push_back(to.size());
  }
  const auto some_states = [&] {
    std::vector<State> some(any_between(0, 2));
    for (State& state : some) state = any_between(1, states - 1);
    return some;
  };
  const std::vector<State> lost = some_states();
  return Chain(first, to, weights, Entries::leaky)
      .with_ends(lost, any_between(0, 1) == 0 ? std::optional(some_states()) : std::nullopt);
}

std::string haddad_monmege(int n) {
  std::string text = fmt::format("from,to,p\n0,0,1\n{0},{0},1\n{1},{2},0.7\n{1},{3},0.3\n", 2 * n,
                                 n, n - 1, n + 1);
  for (int state = 1; state < 2 * n; ++state) {
    if (state != n)
      text += fmt::format("{0},{1},0.5\n{0},{2},0.5\n", state, state + (state < n ? -1 : 1), n);
  }
  return text;
}

Chain awkward_chain() {
  return parse_chain(
      "from to p\n"
      "0 0 0.2\n0 1 0.3\n0 2 0.4\n0 3 0.1\n"
      "1 0 1/3\n1 2 1/3\n1 6 1/3\n"
      "2 0 0.6\n2 4 0.25\n"
      "3 1 0.999999999999\n3 5 1e-12\n"
      "4 0 0.1\n4 1 0.15\n4 2 0.2\n4 3 0.25\n4 4 0.3\n"
      "5 5 1\n6 6 1\n",
      {}, Entries::leaky);
}

Batch from_every_state(const Chain& chain, const Steps& steps) {
  Batch batch{chain, {}, steps};
  for (State state = 0; state < chain.states(); ++state)
    batch.starts.push_back(Start::state(state));
  batch.starts.push_back(Start::uniform());
  return batch;
}

}  // namespace knightwalk::test
