/// How each estimator works on a chain or a lattice.
#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

[[nodiscard]] OnChains reference_on_chains();
[[nodiscard]] OnChains walkers_on_chains();
[[nodiscard]] OnChains fleming_viot_on_chains();

[[nodiscard]] OnChains rosenbluth_on_chains();
[[nodiscard]] OnChains importance_on_chains();

[[nodiscard]] OnChains population_on_chains();
[[nodiscard]] OnChains stratified_on_chains();
[[nodiscard]] OnChains splitting_on_chains();

[[nodiscard]] std::vector<Curve<Probability>> mesh_pass_on_chain(const Pass& pass);
[[nodiscard]] PassCost mesh_cost_on_chain(const Batch& batch);

/// Of what the threads share, with alias rows or without.
[[nodiscard]] double shared_bytes(const Problem& problem, bool with_alias_rows);

}  // namespace knightwalk::sim_detail
