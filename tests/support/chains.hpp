/// Chains for the tests.
#pragma once

#include <string>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::test {

/// Every chance is a number of tenths, and a row may leak. It may be called only within for_all().
[[nodiscard]] Chain any_chain(int most_states);

/// The model of Haddad and Monmege (2018), as a table. From state n, a walk leaves for state 0 with
/// a chance of 0.7 and else for state 2n, but at each step it falls back with a chance of a half.
[[nodiscard]] std::string haddad_monmege(int n);

/// Seven states with a leak, a loop, and a transition of 1e-12 that alone leads to state 5.
[[nodiscard]] Chain awkward_chain();

/// From every state, and from the uniform start.
[[nodiscard]] Batch from_every_state(const Chain& chain, const Steps& steps);

}  // namespace knightwalk::test
