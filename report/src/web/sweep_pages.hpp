/// Each gathers the report of a command without a verdict, as its cases pass by.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "knightwalk/experiments/sweep.hpp"
#include "report/src/web/case_sample.hpp"

namespace knightwalk {

/// The least and the greatest of some values.
struct Extremes {
  void add(Probability value);
  /// "is 0.25", or "runs from 0.1 to 0.25".
  [[nodiscard]] std::string text(int digits) const;

  std::optional<Probability> least;
  Probability most;
};

class ExactPage {
 public:
  ExactPage(const Grid& grid, const Machine& machine)
      : grid_(&grid), machine_(machine), sample_(grid) {}

  void add(const SolvedCase& solved);
  [[nodiscard]] Page page();

 private:
  const Grid* grid_;
  Machine machine_;
  CaseSample sample_;
  Extremes values_;
  double rounding_ = 0x1p-52;
};

class SimulationPage {
 public:
  SimulationPage(const Grid& grid, const EstimateOptions& options)
      : options_(&options), sample_(grid) {}

  void add(const EstimatedCase& result);
  [[nodiscard]] Page page(const std::string& caveats);

 private:
  const EstimateOptions* options_;
  CaseSample sample_;
  Extremes values_;
  Estimate last_;
  double widest_ = 0;
};

class LifetimePage {
 public:
  explicit LifetimePage(const Grid& grid) : sample_(grid) {}

  void add(const Problem& problem, const Lifetime& found);
  [[nodiscard]] Page page();

 private:
  CaseSample sample_;
  Extremes means_;
  /// By when nearly all walks are lost.
  double horizon_ = 1;
};

/// Of the last case that was asked for.
[[nodiscard]] Page distribution_page(const Distribution& found, std::uint64_t cases);

}  // namespace knightwalk
