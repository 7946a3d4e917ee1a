/// The time that some work has left, told from its progress.
#pragma once

#include <optional>
#include <vector>

namespace knightwalk {

/// A share of the work is only an estimate, and may stall or creep. So a time is given only while
/// the share grows steadily. Times are in seconds since the work began, and must not fall.
class Pace {
 public:
  void record(double seconds, double done);

  /// Nothing if the pace has changed during the later half of that time, or the share has stopped.
  [[nodiscard]] std::optional<double> seconds_left(double seconds) const;

 private:
  struct Sample {
    double seconds = 0;
    double done = 0;
  };

  /// When the share last grew; and some earlier such moments, ever further apart.
  Sample latest_;
  std::vector<Sample> samples_{Sample()};
};

}  // namespace knightwalk
