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
#include <map>
#include <memory>

#include "knightwalk/model/layouts.hpp"
#include "sim/src/chains/single_walk.hpp"
#include "sim/src/single_step.hpp"

namespace knightwalk {
namespace {

using Walks = Tally (*)(const Case& problem, std::uint64_t walks, std::uint32_t seed);

/// Stands for any engine, so that the walk on a chain or a lattice is compiled only once.
struct AnyEngine {
  template <class Engine>
  explicit AnyEngine(Engine* some)
      : engine(some), draw([](std::int64_t count, void* any) {
          return sim_detail::draw_below(count, *static_cast<Engine*>(any));
        }) {}

  friend std::int64_t draw_below(std::int64_t count, AnyEngine& any) {
    return any.draw(count, any.engine);
  }

  void* engine;
  std::int64_t (*draw)(std::int64_t count, void* engine);
};

Tally walks_by_transitions(const Case& problem, std::uint64_t walks, AnyEngine engine) {
  // Each walk takes a layout at random.
  const auto layouts = static_cast<std::int64_t>(layouts_of(problem.board));
  std::map<std::int64_t, std::uint64_t> walks_by_layout;
  for (std::uint64_t walk = 0; walk < walks; ++walk) ++walks_by_layout[draw_below(layouts, engine)];
  Tally tally{walks, 0};
  for (const auto& entry : walks_by_layout) {
    const auto transitions = sim_detail::Transitions::of(
        problem.board.has_layouts() ? problem.board.layout(entry.first, problem.start.fixed_cell())
                                    : problem.board,
        problem.moves);
    for (std::uint64_t walk = 0; walk < entry.second; ++walk) {
      if (sim_detail::SingleWalk(*transitions, problem.start, engine).counts_after(problem.steps))
        ++tally.survivors;
    }
  }
  return tally;
}

template <class Engine>
Tally walks_on(const Case& problem, std::uint64_t walks, std::uint32_t seed) {
  const auto engine = std::make_unique<Engine>(seed);  // Some are too large for a thread's stack.
  if (!problem.board.is_plain())
    return walks_by_transitions(problem, walks, AnyEngine(engine.get()));
  Tally tally{walks, 0};
  for (std::uint64_t walk = 0; walk < walks; ++walk)
    tally.survivors += sim_detail::steps_survived(problem.board, problem.moves, problem.start,
                                                  problem.steps, *engine) == problem.steps
                           ? 1
                           : 0;
  return tally;
}

namespace engines = boost::random;

using Randu = engines::linear_congruential_engine<std::uint32_t, 65539, 0, 1U << 31U>;

Tally walks_on_randu(const Case& problem, std::uint64_t walks, std::uint32_t seed) {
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
        return RunReply::of(walks(asked.problem, asked.walks, asked.seed));
      },
      estimator_of(SimMethod::reference));
  parts.arguments = {"--engine", folded(engine)};
  return Simulator(parts);
}

Estimator engine_estimator(std::string_view engine) {
  const auto run = [walks_of = value_named(kEngines, engine, "engine")](
                       const Case& problem, std::uint64_t walks, Stream& random) {
    return walks_of(problem, walks, static_cast<std::uint32_t>(random()));
  };
  // Blocks are large, so that two of them seldom draw the same seed of 32 bits.
  return {.name = "reference:" + folded(engine),
          .run = run,
          .noise = &binomial_noise(),
          .block_walks = 1U << 18U,
          .on_chains = OnChains()};
}

}  // namespace knightwalk
