#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/validate.hpp"
#include "report/src/smallest.hpp"
#include "report/src/web/agreement_figures.hpp"
#include "report/src/web/board_table.hpp"
#include "report/src/web/failure_map.hpp"
#include "report/src/web/figures.hpp"
#include "report/src/web/grid_map.hpp"

namespace knightwalk::report_detail {

/// Keeps what the page of a validation or a check shows of its cases.
class TrialPage {
 public:
  TrialPage(const Cases& cases, FigureSources sources);

  /// `row` gives a failure's entry in the table, and is called only for those that are listed.
  void add(const JudgedCase& judged, const std::function<Fields(const Evidence&)>& row);
  void add(const CheckedCase& checked, const std::function<Fields()>& row);

  /// `text` is the verdict as a terminal shows it. Of a pass, the page repeats only the first line.
  [[nodiscard]] Page page(const Verdict& verdict, const ValidateOptions& options,
                          const std::string& text, const std::string& warnings);
  [[nodiscard]] Page page(Outcome outcome, const CheckOptions& options, const std::string& text,
                          const std::string& warnings) const;

 private:
  [[nodiscard]] std::optional<Problem> smallest_failure() const;
  void end_curve();
  [[nodiscard]] Page opening(Outcome outcome, const std::string& text,
                             const std::string& warnings) const;
  void close(Page& page, const Problem& shown) const;

  const Cases* cases_;
  FigureSources sources_;
  GridMap map_;
  ErrorFigure errors_;
  CalibrationFigure calibration_;
  BoardTable boards_;
  FailureMap failure_map_;
  Smallest<Fields> failures_{100};
  std::uint64_t failed_ = 0;
  /// Every `stride_`-th case of the present start, and its failures while there are few.
  std::vector<JudgedCase> curve_;
  std::size_t seen_ = 0;
  std::size_t stride_;
  /// The curve to draw: that of the smallest failure, or else of the largest board.
  std::vector<JudgedCase> shown_;
};

}  // namespace knightwalk::report_detail
