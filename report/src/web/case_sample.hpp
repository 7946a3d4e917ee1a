#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "report/src/web/survival_figure.hpp"

namespace knightwalk {

/// Keeps the few cases of a grid that its report shows: the first for a table, and some starts for
/// curves.
class CaseSample {
 public:
  explicit CaseSample(const Grid& grid);

  /// `fields` is called only for a case that is kept. It gives those that follow the problem's.
  void add_row(const Problem& problem, const std::function<Fields()>& fields);
  /// The point's x is filled in.
  void add_point(const Problem& problem, Point point);

  [[nodiscard]] std::vector<Trace>& traces() { return traces_; }
  [[nodiscard]] std::uint64_t cases() const { return cases_; }
  /// Says which starts are drawn, if not all are. It begins with a space.
  [[nodiscard]] std::string selection_text() const;
  [[nodiscard]] Section table() const;

 private:
  Steps steps_;
  std::uint64_t starts_;
  ProblemFields problem_fields_;
  std::vector<Trace> traces_;
  std::vector<Fields> rows_;
  std::uint64_t cases_ = 0;
};

}  // namespace knightwalk
