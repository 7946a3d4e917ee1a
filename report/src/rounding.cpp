#include "report/src/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "knightwalk/base/text.hpp"

namespace knightwalk::report_detail {
namespace {

enum class Direction { down, nearest, up };

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value))); }

/// To a multiple of 10^place, keeping from 2 to 16 digits.
double round_at(double value, int& place, Direction direction) {
  place = std::clamp(place, decade_of(value) - 15, decade_of(value) - 1);
  // Only the powers of ten above 1 are exact.
  const double power = std::pow(10.0, std::abs(place));
  const auto value_of = [&](double units) { return place > 0 ? units * power : units / power; };
  const double nearest = std::round(place > 0 ? value / power : value * power);
  // Comparing in the value's own units leaves one that is already round as it is.
  if (direction == Direction::down && value_of(nearest) > value) return value_of(nearest - 1);
  if (direction == Direction::up && value_of(nearest) < value) return value_of(nearest + 1);
  return value_of(nearest);
}

/// Formats value * 10^shift, rounded to the digit at 10^place of `value`.
std::string text_at(double value, std::int64_t shift, int place, Direction direction) {
  if (value < 0) {
    if (direction != Direction::nearest)
      direction = direction == Direction::up ? Direction::down : Direction::up;
    return '-' + text_at(-value, shift, place, direction);
  }
  if (value == 0 || (value == 1 && shift == 0)) return fmt::format("{}", value);
  const double round = round_at(value, place, direction);
  if (round >= 1e-4 && shift == 0 && (place <= 0 || round < 1e6))
    return fmt::format("{:.{}f}", round, std::max(0, -place));
  const std::string text = fmt::format("{:.{}e}", round, decade_of(round) - place);
  const std::size_t mark = text.find('e');
  return fmt::format("{}e{:+03}", text.substr(0, mark), std::stoll(text.substr(mark + 1)) + shift);
}

/// `value` / 10^shift. It shifts the decimal text, since dividing by a power of ten would round.
double shifted(Probability value, std::int64_t shift) {
  if (shift == 0 || value.is_zero()) return value.to_double();
  const std::string text = to_string(value);
  const std::size_t mark = text.find('e');
  const std::int64_t decade = mark == std::string::npos ? 0 : std::stoll(text.substr(mark + 1));
  return std::strtod(fmt::format("{}e{}", text.substr(0, mark), decade - shift).c_str(), nullptr);
}

}  // namespace

RoundedEstimate rounded(Probability estimate, Probability low, Probability high) {
  if (!estimate.is_finite()) return {to_string(estimate), to_string(low, 6), to_string(high, 6)};
  if (!low.is_finite() || !high.is_finite()) {
    RoundedEstimate shown = rounded(estimate, low.is_finite() ? low : estimate - abs(estimate),
                                    high.is_finite() ? high : estimate + abs(estimate));
    if (!low.is_finite()) shown.low = to_string(low);
    if (!high.is_finite()) shown.high = to_string(high);
    return shown;
  }
  const auto shift_of = [](Probability value) {
    const Probability size = abs(value);
    return size.is_zero() || (size > 1e-6 && size < 1e16) ? 0
                                                          : static_cast<std::int64_t>(size.log10());
  };
  const std::int64_t shift = shift_of(std::max(abs(low), abs(high)));
  const double half_width = (shifted(high, shift) - shifted(low, shift)) / 2;
  const std::int64_t place = shift + (half_width > 0 ? decade_of(half_width) - 1 : -17);
  const auto text = [&](Probability value, Direction direction) {
    const std::int64_t own = shift_of(value);
    return text_at(shifted(value, own), own,
                   static_cast<int>(std::clamp<std::int64_t>(place - own, -99, 99)), direction);
  };
  return {text(estimate, Direction::nearest), text(low, Direction::down),
          text(high, Direction::up)};
}

int digits_to_tell_apart(Probability a, Probability b, int least) {
  while (least < 17 && to_string(a, least) == to_string(b, least)) ++least;
  return least;
}

std::string error_text(Probability error) {
  if (error < 1e-100 || error > 1e100) return to_string(error, 2);
  int place = decade_of(error.to_double()) - 1;
  const double round = round_at(error.to_double(), place, Direction::up);
  if (round >= 1e-3 && round < 10) return percent_text(round);
  return fmt::format("{:g}", round);
}

std::string count_text(Probability count, int digits) {
  if (count < 0.0) return '-' + count_text(-count, digits);
  std::string text = to_string(count, digits);
  return count >= 10.0 && count < 1e6 && text.find('e') != std::string::npos
             ? grouped(std::llround(std::stod(text)))
             : text;
}

std::string percent_text(double share) { return fmt::format("{:.14g}%", 100 * share); }

std::string walks_text(std::uint64_t walks) {
  std::string digits = std::to_string(walks);
  if (digits.size() < 5 || digits.find_last_not_of('0') != 0) return digits;
  return fmt::format("{}e{}", digits.front(), digits.size() - 1);
}

}  // namespace knightwalk::report_detail
