/// How closely a validation's simulations agreed with the solver.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "knightwalk/validate/validate.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// The errors in standard units, against the band beyond which a case is rejected.
class ErrorFigure {
 public:
  explicit ErrorFigure(const Cases& cases);

  void add(const JudgedCase& judged);
  [[nodiscard]] std::optional<Section> section(const ValidateOptions& options) const;

 private:
  struct Error {
    double place;
    double p_value;
    bool is_above;
    bool is_sampled;
  };

  std::uint64_t cases_;
  /// 0 if the cases have one step count, and are placed by their number instead.
  std::int64_t last_step_ = 0;
  std::uint64_t seen_ = 0;
  /// By method: a sample of the cases, and the worst either way in each of some ranges.
  std::map<SimMethod, std::vector<Error>> sampled_;
  std::map<SimMethod, std::map<std::pair<int, bool>, Error>> worst_;
};

/// Whether the p-values of counted walks are uniform, as they are if the solver is right.
///
/// The steps of one start share their walks, so each start gives one. A count is discrete, so its
/// p-value is spread at random over the chance of that count.
class CalibrationFigure {
 public:
  void add(const JudgedCase& judged);
  [[nodiscard]] std::optional<Section> section() const;

 private:
  struct Count {
    Tally tally;
    double chance;
    /// Of the cases of a start, the one with the least is kept.
    std::uint64_t draw;
  };

  std::optional<Problem> start_;
  std::uint64_t seen_ = 0;
  std::vector<Count> counts_;
};

}  // namespace knightwalk::report_detail
