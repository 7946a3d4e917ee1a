#include "knightwalk/subjects/engines.hpp"

#include <array>
#include <boost/random/additive_combine.hpp>
#include <boost/random/inversive_congruential.hpp>
#include <boost/random/lagged_fibonacci.hpp>
#include <boost/random/linear_congruential.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/ranlux.hpp>
#include <boost/random/shuffle_order.hpp>
#include <boost/random/taus88.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <memory>

#include "knightwalk/sim/single_walk.hpp"
#include "subjects/src/finished_run.hpp"

namespace knightwalk {
namespace {

using Walks = Sample (*)(const Case& problem, std::uint64_t walks, std::uint32_t seed);

template <class Engine>
Sample walks_on(const Case& problem, std::uint64_t walks, std::uint32_t seed) {
  const auto engine = std::make_unique<Engine>(seed);  // Some are too large for a thread's stack.
  return sample_single_walks(problem, walks, [&](std::int64_t count) {
    return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(*engine);
  });
}

namespace engines = boost::random;

using Randu = engines::linear_congruential_engine<std::uint32_t, 65539, 0, 1U << 31U>;

Sample walks_on_randu(const Case& problem, std::uint64_t walks, std::uint32_t seed) {
  return walks_on<Randu>(problem, walks, 2 * seed + 1);  // It needs an odd seed.
}

constexpr auto kEngines = std::to_array<Named<Walks>>({
    {"minstd_rand0", walks_on<engines::minstd_rand0>},
    {"minstd_rand", walks_on<engines::minstd_rand>},
    {"rand48", walks_on<engines::rand48>},
    {"ecuyer1988", walks_on<engines::ecuyer1988>},
    {"knuth_b", walks_on<engines::knuth_b>},
    {"kreutzer1986", walks_on<engines::kreutzer1986>},
    {"taus88", walks_on<engines::taus88>},
    {"hellekalek1995", walks_on<engines::hellekalek1995>},
    {"mt11213b", walks_on<engines::mt11213b>},
    {"mt19937", walks_on<engines::mt19937>},
    {"mt19937_64", walks_on<engines::mt19937_64>},
    {"lagged_fibonacci607", walks_on<engines::lagged_fibonacci607>},
    {"lagged_fibonacci1279", walks_on<engines::lagged_fibonacci1279>},
    {"lagged_fibonacci2281", walks_on<engines::lagged_fibonacci2281>},
    {"lagged_fibonacci3217", walks_on<engines::lagged_fibonacci3217>},
    {"lagged_fibonacci4423", walks_on<engines::lagged_fibonacci4423>},
    {"lagged_fibonacci9689", walks_on<engines::lagged_fibonacci9689>},
    {"lagged_fibonacci19937", walks_on<engines::lagged_fibonacci19937>},
    {"lagged_fibonacci23209", walks_on<engines::lagged_fibonacci23209>},
    {"lagged_fibonacci44497", walks_on<engines::lagged_fibonacci44497>},
    {"ranlux3", walks_on<engines::ranlux3>},
    {"ranlux4", walks_on<engines::ranlux4>},
    {"ranlux64_3", walks_on<engines::ranlux64_3>},
    {"ranlux64_4", walks_on<engines::ranlux64_4>},
    {"ranlux24", walks_on<engines::ranlux24>},
    {"ranlux48", walks_on<engines::ranlux48>},
    {"randu", walks_on_randu},
});

}  // namespace

std::vector<std::string_view> engine_names() {
  std::vector<std::string_view> names;
  names.reserve(kEngines.size());
  for (const auto& engine : kEngines) names.push_back(engine.name);
  return names;
}

Simulator engine_simulator(std::string_view engine) {
  const Walks walks = value_named(kEngines, engine, "engine");
  Simulator::Parts parts = Simulator::one_by_one(
      "reference on " + folded(engine),
      [walks](const RunRequest& asked) {
        return subjects_detail::finished_run(asked.problem,
                                             walks(asked.problem, asked.walks, asked.seed));
      },
      estimator_of(SimMethod::reference));
  parts.arguments = {{"engine", folded(engine)}};
  return Simulator(parts);
}

Estimator engine_estimator(std::string_view engine) {
  const auto run = [walks_of = value_named(kEngines, engine, "engine")](
                       const Case& problem, std::uint64_t walks, Stream& random) {
    return walks_of(problem, walks, static_cast<std::uint32_t>(random()));
  };
  // Blocks are large, so that two of them seldom draw the same seed of 32 bits.
  return plain_walks("reference:" + folded(engine), run, 1U << 18U);
}

}  // namespace knightwalk
