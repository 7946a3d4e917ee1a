#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/validate.hpp"
#include "report/src/smallest.hpp"
#include "report/src/web/grid_map.hpp"
#include "report/src/web/survival_figure.hpp"

namespace knightwalk {

/// Gathers the report of a validation or a check, as the cases pass by.
class TrialPage {
 public:
  TrialPage(const Cases& cases, const Machine& machine);

  void add(const JudgedCase& judged);
  void add(const CheckedCase& checked, const Solver& solver);

  /// `text` is the verdict as a terminal shows it.
  [[nodiscard]] Page page(const Verdict& verdict, const ValidateOptions& options,
                          const std::string& text);
  [[nodiscard]] Page page(Outcome outcome, const CheckOptions& options,
                          const std::string& text) const;

 private:
  struct Row {
    Problem problem;
    Fields fields;
  };

  [[nodiscard]] std::optional<Problem> smallest_failure() const;
  void add_failure(const Problem& problem, Fields fields);
  void end_curve();
  [[nodiscard]] Page opening(const std::string& title, Outcome outcome,
                             const std::string& text) const;
  void close(Page& page, const Problem& shown) const;

  const Cases* cases_;
  Machine machine_;
  ProblemFields problem_fields_;
  GridMap map_;
  Smallest<Row> failures_{100};
  std::uint64_t failed_ = 0;
  /// Every `stride_`-th case of the present start, and its failures while there are few.
  std::vector<JudgedCase> curve_;
  std::size_t seen_ = 0;
  std::size_t stride_;
  /// Of the smallest failure, or else of the largest board.
  std::vector<JudgedCase> shown_;
};

}  // namespace knightwalk
