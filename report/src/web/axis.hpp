#pragma once

#include <string>
#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::report_detail {

enum class Scale { linear, logarithmic, percent };

/// An axis that spans some values, with round numbers for its ends and ticks.
class Axis {
 public:
  struct Tick {
    /// Along the axis, from 0 to 1.
    double place;
    std::string label;
  };

  /// `most_ticks` is approximate. A logarithmic axis shows 0 below a break.
  Axis(Scale scale, const std::vector<Probability>& values, int most_ticks);

  [[nodiscard]] double fraction_of(Probability value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  /// The fraction of the axis that lies below the break, or 0 if it has none.
  [[nodiscard]] double break_height() const { return break_; }

 private:
  [[nodiscard]] double coordinate(Probability value) const;
  [[nodiscard]] double fraction_at(double coordinate) const;
  void tick_evenly(double least_step, int most_ticks);

  Scale scale_;
  /// Whether a logarithmic scale spans so little that its ticks are plain numbers.
  bool is_narrow_ = false;
  double low_ = 0;
  double high_ = 0;
  double break_ = 0;
  std::vector<Tick> ticks_;
};

}  // namespace knightwalk::report_detail
