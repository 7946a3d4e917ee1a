#include "knightwalk/report/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace knightwalk {
namespace {

enum class Direction { down, nearest, up };

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value))); }

/// To a multiple of 10^place, keeping from 2 to 16 digits.
double round_at(double value, int& place, Direction direction) {
  place = std::clamp(place, decade_of(value) - 15, decade_of(value) - 1);
  const double scale = std::pow(10.0, -place);
  const double nearest = std::round(value * scale);
  // Going by the quotient leaves a value that is already round as it is.
  if (direction == Direction::down && nearest / scale > value) return (nearest - 1) / scale;
  if (direction == Direction::up && nearest / scale < value) return (nearest + 1) / scale;
  return nearest / scale;
}

std::string text_at(double value, int place, Direction direction) {
  if (value == 0 || value == 1) return fmt::format("{}", value);
  const double round = round_at(value, place, direction);
  return round >= 1e-4 ? fmt::format("{:.{}f}", round, -place)
                       : fmt::format("{:.{}e}", round, decade_of(round) - place);
}

}  // namespace

RoundedEstimate rounded(double estimate, Interval interval) {
  const double half_width = (interval.high - interval.low) / 2;
  const int place = half_width > 0 ? decade_of(half_width) - 1 : -17;
  return {text_at(estimate, place, Direction::nearest),
          text_at(interval.low, place, Direction::down),
          text_at(interval.high, place, Direction::up)};
}

std::string error_text(Probability error) {
  if (error < 1e-100 || error > 1e100) return to_string(error, 2);
  int place = decade_of(error.to_double()) - 1;
  const double round = round_at(error.to_double(), place, Direction::up);
  if (round >= 1e-3 && round < 10) return percent_text(round);
  return fmt::format("{:g}", round);
}

std::string percent_text(double share) { return fmt::format("{:.14g}%", 100 * share); }

std::string walks_text(std::uint64_t walks) {
  std::string digits = std::to_string(walks);
  if (digits.size() < 5 || digits.find_last_not_of('0') != 0) return digits;
  return fmt::format("{}e{}", digits.front(), digits.size() - 1);
}

}  // namespace knightwalk
