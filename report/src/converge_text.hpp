/// An experiment in words, for the terminal and the browser alike.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/experiments/converge.hpp"

namespace knightwalk {

/// "0.241 +- 0.012", to the second digit of the error.
[[nodiscard]] std::string measured_text(const Measured<double>& measured);
[[nodiscard]] std::string measured_text(const Measured<Probability>& measured);

[[nodiscard]] std::string slope_sentence(const Convergence& found);

/// "holds", "falls short", or "fails" if it misses twice as often as it promises.
[[nodiscard]] std::string_view coverage_verdict(double coverage, double confidence);

/// Which intervals keep their promise at these budgets. Empty for splitting.
[[nodiscard]] std::string coverage_sentence(const Convergence& found, double confidence);

/// Empty if the walks needed are not known.
[[nodiscard]] std::string precision_sentence(const Convergence& found,
                                             const ConvergeOptions& options);

struct BudgetCells {
  static constexpr std::array<std::string_view, 7> kHeadings{"walks", "bias",     "rmse", "theory",
                                                             "width", "coverage", "fit"};

  [[nodiscard]] static std::vector<std::string> of(const BudgetResult& budget);
};

}  // namespace knightwalk
