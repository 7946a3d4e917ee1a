#include "ratios.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace knightwalk::bench {

bool BestRates::ReportContext(const Context& context) {
  PrintBasicContext(&GetErrorStream(), context);
  return true;
}

void BestRates::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    const std::string& name = run.run_name.function_name;
    const auto rate = run.counters.find("items_per_second");
    if (rate == run.counters.end()) {
      any_failed_ = true;
      fmt::print(stderr, "{} gave a wrong answer\n", name);
    } else {
      rates_[name] = std::max(rates_[name], rate->second.value);
    }
  }
}

std::optional<double> BestRates::of(const std::string& name) const {
  const auto found = rates_.find(name);
  return found == rates_.end() ? std::nullopt : std::optional(found->second);
}

void print_ratios(const BestRates& rates, const std::string& heading,
                  const std::vector<std::string>& problems,
                  const std::vector<Comparison>& comparisons) {
  std::string rows;
  for (const Comparison& comparison : comparisons) {
    std::string row = fmt::format("{:<34}", comparison.title);
    std::size_t measured = 0;
    double product = 1;
    for (const std::string& problem : problems) {
      const auto subject = rates.of(comparison.subject + "/" + problem);
      const auto baseline = rates.of(comparison.baseline + "/" + problem);
      if (!subject || !baseline) break;
      ++measured;
      product *= *subject / *baseline;
      row += fmt::format("{:>20.2f}", *subject / *baseline);
    }
    if (measured < problems.size()) continue;
    if (measured > 1)
      row += fmt::format("{:>16.2f}", std::pow(product, 1 / static_cast<double>(measured)));
    rows += row + '\n';
  }
  if (rows.empty()) return;
  fmt::print("\n{:<34}", heading);
  for (const std::string& problem : problems) fmt::print("{:>20}", problem);
  fmt::print("{}\n{}", problems.size() > 1 ? "  geometric mean" : "", rows);
}

}  // namespace knightwalk::bench
