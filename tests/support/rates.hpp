/// Chains of rates for the tests.
#pragma once

#include <fmt/format.h>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"

namespace knightwalk::test {

/// From a table of from,to,rate without its heading.
inline Chain rates_of(const std::string& rows) { return parse_chain("from,to,rate\n" + rows); }

/// Two out of three parts must work. State 0 has three, and state 2 has failed.
inline Chain two_out_of_three(double failure, double repair) {
  return rates_of(
      fmt::format("0,1,{:.12g}\n1,0,{}\n1,2,{:.12g}\n", 3 * failure, repair, 2 * failure));
}

/// Parts fail at 1e-9, and are repaired or swapped at 1e3. The last state is the target.
inline Chain stiff_chain(int states) {
  std::string rows;
  for (int state = 0; state + 1 < states; ++state) {
    rows += fmt::format("{},{},{}\n", state, state + 1, state % 4 == 0 ? 1e-9 : 1e3);
    if (state > 0) rows += fmt::format("{},{},1e3\n", state, state - 1);
  }
  return rates_of(rows).with_ends({}, {{static_cast<State>(states - 1)}});
}

/// Up to six states, with loops and ends of either kind, and a reward of either sign. It may be
/// called only within for_all().
inline Batch any_batch_in_time() {
  const auto states = static_cast<State>(any_between(2, 6));
  std::string rows;
  std::vector<double> places;
  std::vector<Reward::Transition> transitions;
  for (State from = 0; from < states; ++from) {
    places.push_back(static_cast<double>(any_between(-1, 3)));
    for (State to = 0; to < states; ++to) {
      const std::int64_t tenths = std::max<std::int64_t>(0, any_between(-20, 20));
      rows += fmt::format("{},{},{}/10\n", from, to, tenths);
      if (tenths % 3 == 1)
        transitions.push_back({from, to, static_cast<double>(any_between(-1, 2))});
    }
  }
  const bool has_target = any_between(0, 1) == 1;
  const Chain chain = rates_of(rows).with_ends(
      {states - 1}, has_target ? std::optional(std::vector<State>{0}) : std::nullopt);
  Batch batch{chain, {Start::state(1), Start::uniform()}, parse_times("0,0.01,0.7,3,inf")};
  if (any_between(0, 1) == 1)
    batch.quantity = {Reward("pay", places, transitions), any_between(0, 1) == 1 ? 0.25 : 0};
  return batch;
}

}  // namespace knightwalk::test
