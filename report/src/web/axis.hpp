#pragma once

#include <string>
#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::report_detail {

enum class Scale { linear, logarithmic, percent };

/// Round ends and ticks for some values.
class Axis {
 public:
  struct Tick {
    /// From 0 to 1.
    double place;
    std::string label;
  };

  /// `most_ticks` is a wish. On a logarithmic scale, 0 gets a place of its own below the rest.
  Axis(Scale scale, const std::vector<Probability>& values, int most_ticks);

  [[nodiscard]] double place_of(Probability value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  /// Where the scale begins, which is above 0 if it is broken off to show a zero.
  [[nodiscard]] double floor() const { return floor_; }

 private:
  [[nodiscard]] double coordinate(Probability value) const;
  [[nodiscard]] double place_at(double coordinate) const;
  void tick_evenly(double least_step, int most_ticks);

  Scale scale_;
  /// Whether a logarithmic scale spans so little that its ticks are plain numbers.
  bool is_narrow_ = false;
  double low_ = 0;
  double high_ = 0;
  double floor_ = 0;
  std::vector<Tick> ticks_;
};

}  // namespace knightwalk::report_detail
