/// What the benchmarks of each kind of problem share.
#pragma once

#include <functional>

#include "knightwalk/knightwalk.hpp"
#include "ratios.hpp"

namespace knightwalk::bench {

/// Benchmarks that are printed together.
struct Section {
  std::string heading;
  std::vector<std::string> problems;
  std::vector<Comparison> comparisons;
};

/// Times `answer`, which does `items` of work. A wrong answer gets no rate, however fast it came.
benchmark::internal::Benchmark* add(const std::string& name, std::int64_t items, Interval right,
                                    const std::function<double()>& answer);

benchmark::internal::Benchmark* add_simulation(const std::string& name, const Case& problem,
                                               double truth, const SimOptions& options);

[[nodiscard]] Interval six_sigma(double p, std::int64_t walks);
/// As near as rounding allows.
[[nodiscard]] Interval near(double truth);

[[nodiscard]] Section add_chains();
[[nodiscard]] Section add_long_stays();
[[nodiscard]] Section add_rates();
[[nodiscard]] std::vector<Section> add_lattices();

}  // namespace knightwalk::bench
