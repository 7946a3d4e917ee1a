/// The method `reference` on other random number generators than knightwalk's own.
#pragma once

#include <string_view>
#include <vector>

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk {

/// Boost.Random's engines by their names there, and IBM's notoriously bad `randu`.
[[nodiscard]] std::vector<std::string_view> engine_names();

/// Each run constructs the engine from its seed, as a user's program would. Both throw BadInput for
/// an unknown name.
[[nodiscard]] Simulator engine_simulator(std::string_view engine);

/// For estimate() and converge(). Each block of walks seeds the engine from its own Stream.
[[nodiscard]] Estimator engine_estimator(std::string_view engine);

}  // namespace knightwalk
