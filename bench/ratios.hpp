#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace knightwalk::bench {

/// Keeps the best rate of each benchmark, for other work on a machine can only slow one down.
class BestRates : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  /// Items a second; nothing if the benchmark did not run.
  [[nodiscard]] std::optional<double> of(const std::string& name) const;
  [[nodiscard]] bool any_failed() const { return any_failed_; }

 private:
  std::map<std::string, double> rates_;
  bool any_failed_ = false;
};

/// For each problem, the rate of "`subject`/problem" over that of "`baseline`/problem".
struct Comparison {
  std::string title;
  std::string subject;
  std::string baseline;
};

/// A row for each comparison whose benchmarks ran, closed by the geometric mean.
void print_ratios(const BestRates& rates, const std::string& heading,
                  const std::vector<std::string>& problems,
                  const std::vector<Comparison>& comparisons);

}  // namespace knightwalk::bench
