#include "report/src/web/axis.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace knightwalk::report_detail {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_step(double least) {
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least * (1 - 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

/// With enough digits to tell it from the next tick, `step` away.
std::string tick_label(double value, double step) {
  if (std::abs(value) < step / 2) return "0";
  const auto digits = static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9) -
                                       std::floor(std::log10(step) + 1e-9));
  if (step >= 1 && std::abs(value) < 1e5) return fmt::format("{:.0f}", value);
  std::string text = fmt::format("{:.{}g}", value, std::max(1, digits + 1));
  for (const std::string_view padding : {"+0", "+"}) {
    if (const std::size_t at = text.find(padding); at != std::string::npos)
      text.erase(at, padding.size());
  }
  if (const std::size_t at = text.find("e-0"); at != std::string::npos) text.erase(at + 2, 1);
  return text;
}

}  // namespace

Axis::Axis(Scale scale, const std::vector<Probability>& values, int most_ticks) : scale_(scale) {
  std::vector<double> coordinates;
  for (const Probability value : values) {
    if (scale == Scale::logarithmic && value.is_zero()) break_ = 0.09;
    if (std::isfinite(coordinate(value))) coordinates.push_back(coordinate(value));
  }
  if (coordinates.empty()) coordinates.push_back(0);
  low_ = *std::min_element(coordinates.begin(), coordinates.end());
  high_ = *std::max_element(coordinates.begin(), coordinates.end());

  const bool is_flat =
      high_ - low_ <= 1e-12 * std::max(std::abs(high_), scale == Scale::logarithmic ? 1.0 : 0.0);
  if (scale == Scale::logarithmic) {
    is_narrow_ = !is_flat && high_ - low_ < 0.5 && std::abs(low_) < 300;
    if (is_flat) low_ -= 1;
  } else if (is_flat) {
    high_ = std::max(high_, 0.0) + (high_ == 0 ? 1 : 0);
    low_ = std::min(low_, 0.0);
  }
  if (is_narrow_) {
    low_ = std::pow(10.0, low_);
    high_ = std::pow(10.0, high_);
  }
  // Step counts and decades take only whole ticks.
  const bool is_whole = (scale == Scale::logarithmic && !is_narrow_) ||
                        (scale == Scale::linear && low_ == 0 && high_ >= 1);
  tick_evenly(is_whole ? 1 : 0, most_ticks);
  if (break_ > 0) ticks_.push_back({0, "0"});
}

void Axis::tick_evenly(double least_step, int most_ticks) {
  const double step = round_step(std::max(least_step, (high_ - low_) / most_ticks));
  // A long logarithmic scale would waste whole decades if it ended on a tick.
  double end_step = step;
  if (scale_ == Scale::logarithmic && !is_narrow_ && high_ - low_ > 2) end_step /= 5;
  low_ = std::floor(low_ / end_step + 1e-9) * end_step;
  high_ = std::ceil(high_ / end_step - 1e-9) * end_step;
  const auto first = std::llround(std::ceil(low_ / step - 1e-3));
  const auto last = std::llround(std::floor(high_ / step + 1e-3));
  if (is_narrow_) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  for (auto index = first; index <= last; ++index) {
    const double value = static_cast<double>(index) * step;
    std::string label = tick_label(value, step);
    if (scale_ == Scale::percent) label = tick_label(100 * value, 100 * step) + '%';
    if (scale_ == Scale::logarithmic && !is_narrow_)
      label = index == 0 ? "1" : fmt::format("10^{:.0f}", value);
    ticks_.push_back({fraction_at(is_narrow_ ? std::log10(value) : value), label});
  }
}

double Axis::coordinate(Probability value) const {
  return scale_ == Scale::logarithmic ? value.log10() : value.to_double();
}

double Axis::fraction_at(double coordinate) const {
  return break_ + (1 - break_) * (coordinate - low_) / (high_ - low_);
}

double Axis::fraction_of(Probability value) const {
  return scale_ == Scale::logarithmic && value.is_zero() ? 0 : fraction_at(coordinate(value));
}

}  // namespace knightwalk::report_detail
