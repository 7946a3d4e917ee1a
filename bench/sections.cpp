#include "sections.hpp"

#include <cmath>

namespace knightwalk::bench {

benchmark::internal::Benchmark* add(const std::string& name, std::int64_t items, Interval right,
                                    const std::function<double()>& answer) {
  const auto measure = [=](benchmark::State& state) {
    bool always_right = true;
    while (state.KeepRunning()) always_right = right.contains(answer()) && always_right;
    if (always_right) state.SetItemsProcessed(state.iterations() * items);
  };
  return benchmark::RegisterBenchmark(name.c_str(), measure)->UseRealTime();
}

Interval six_sigma(double p, std::int64_t walks) {
  const double reach = 6 * std::sqrt(p * (1 - p) / static_cast<double>(walks));
  return {p - reach, p + reach};
}

benchmark::internal::Benchmark* add_simulation(const std::string& name, const Case& problem,
                                               double truth, const SimOptions& options) {
  const auto walks = static_cast<std::int64_t>(options.walks);
  return add(name, walks, six_sigma(truth, walks),
             [=] { return simulate(problem, options).estimate(); });
}

Interval near(double truth) { return {truth * (1 - 1e-11), truth * (1 + 1e-11)}; }

}  // namespace knightwalk::bench
