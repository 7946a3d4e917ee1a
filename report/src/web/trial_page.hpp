#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/validate/check.hpp"
#include "report/src/board.hpp"
#include "report/src/document.hpp"
#include "report/src/web/trial_figures.hpp"

namespace knightwalk::report_detail {

/// How closely a check held each answer, as a sentence.
[[nodiscard]] std::string check_sensitivity(const CheckOptions& options);

/// Keeps what the page of a validation or a check shows of its cases.
class TrialPage {
 public:
  TrialPage(const Cases& cases, FigureSources sources);

  /// `row` gives a failure's entry in the table, and is called only for those that are listed.
  void add(const JudgedCase& judged, const std::function<Fields(const Evidence&)>& row);
  void add(const CheckedCase& checked, const std::function<Fields()>& row);

  /// Of a pass, the page repeats only the first line of the verdict.
  [[nodiscard]] Page page(const Judgement& judgement, const Verdict& verdict, double alpha,
                          std::size_t methods);
  [[nodiscard]] Page page(const Judgement& judgement, std::string sensitivity) const;

 private:
  [[nodiscard]] std::optional<Case> smallest_failure() const;
  void end_curve();
  [[nodiscard]] Page opening(const Judgement& judgement) const;
  void close(Page& page, const Case& shown) const;

  bool has_only_squares_;
  /// The last model, at the last step that a figure shows.
  Case last_;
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
