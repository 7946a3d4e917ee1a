#include "knightwalk/base/parse_number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

template <class Number>
std::optional<Number> read_whole_text(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

/// Removes a closing "e-3" and returns its power of ten.
std::optional<int> take_exponent(std::string& text) {
  const std::size_t mark = text.find('e');
  if (mark == std::string::npos) return 0;
  const std::string power = text.substr(mark + (text.compare(mark, 2, "e+") == 0 ? 2 : 1));
  text.erase(mark);
  return read_whole_text<std::int16_t>(power);
}

std::optional<std::uint64_t> read_count(std::string digits) {
  if (digits.starts_with('_') || digits.ends_with('_')) return std::nullopt;
  std::erase(digits, '_');
  const std::optional<int> exponent = take_exponent(digits);
  if (!exponent) return std::nullopt;
  std::int64_t shift = *exponent;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    // In much of the world "1.000" is a thousand.
    if (shift == 0 && digits.size() - point == 4) return std::nullopt;
    digits.erase(point, 1);
    shift -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.empty()) return std::nullopt;
  for (; shift < 0 && digits.size() > 1 && digits.back() == '0'; ++shift) digits.pop_back();
  if (shift < 0 && digits != "0") return std::nullopt;
  if (shift > 20 && digits.find_first_not_of('0') != std::string::npos) return std::nullopt;
  digits.append(std::max<std::int64_t>(shift, 0), '0');
  return read_whole_text<std::uint64_t>(digits);
}

/// Digits with an optional point, sign and exponent, of any length.
std::optional<Probability> read_decimal(std::string text, std::int64_t shift) {
  constexpr std::int64_t kWidestDecade = 100'000'000'000'000;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.erase(0, 1);
  if (const std::size_t mark = text.find('e'); mark != std::string::npos) {
    const auto power = read_whole_text<std::int64_t>(
        text.substr(mark + (text.compare(mark, 2, "e+") == 0 ? 2 : 1)));
    if (!power || *power > kWidestDecade || *power < -kWidestDecade) return std::nullopt;
    shift += *power;
    text.erase(mark);
  }
  const std::size_t point = std::min(text.find_first_of(".,"), text.size());
  text.erase(point, 1);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  const std::size_t first = text.find_first_not_of('0');
  if (first == std::string::npos) return 0.0;
  const std::int64_t decade =
      shift + static_cast<std::int64_t>(point) - static_cast<std::int64_t>(first);
  const bool is_ordinary = std::abs(decade) < 300;
  const double value = *read_whole_text<double>(fmt::format(
      "{}0.{}e{}", negative ? "-" : "", text.substr(first, 40), is_ordinary ? decade : 0));
  return is_ordinary ? value : times_power_of_ten(value, decade);
}

std::string limit_text(std::uint64_t limit) {
  const std::string digits = std::to_string(limit);
  const bool long_power_of_ten = digits.size() > 7 && digits.front() == '1' &&
                                 digits.find_first_not_of('0', 1) == std::string::npos;
  return long_power_of_ten ? fmt::format("1e{}", digits.size() - 1) : digits;
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  const std::string word = folded(text);
  const auto count = read_count(word.starts_with('+') ? word.substr(1) : word);
  if (count && *count >= least && *count <= most) return *count;
  const bool has_separators =
      word.find(",000") != std::string::npos || word.find(".000") != std::string::npos;
  throw BadInput(fmt::format("{} must be a whole number from {} to {}, not {}{}", what, least,
                             limit_text(most), in_quotes(text),
                             has_separators ? "; write thousands as 1000, 1_000 or 1e3" : ""));
}

std::optional<std::uint64_t> whole_number_in(std::string_view text) {
  if (const auto plain = read_whole_text<std::uint64_t>(text)) return plain;
  if (text.find_first_of("0123456789") != 0 ||
      text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
    return std::nullopt;
  return read_count(folded(text));
}

int parse_signed(std::string_view text, std::string_view what, int most) {
  const std::string word = folded(text);
  const bool negative = word.starts_with('-');
  const auto size = read_count(negative || word.starts_with('+') ? word.substr(1) : word);
  if (size && *size <= static_cast<std::uint64_t>(most)) {
    return negative ? -static_cast<int>(*size) : static_cast<int>(*size);
  }
  throw BadInput(fmt::format("{} must be a whole number from -{} to {}, not {}", what, most, most,
                             in_quotes(text)));
}

double parse_ratio(std::string_view text, std::string_view what) {
  std::string word = folded(text);
  if (word.ends_with('%')) {
    // Shifting the point keeps 99.9% the same double as 0.999, which dividing would not.
    word = folded(word.substr(0, word.size() - 1));
    const std::optional<int> exponent = take_exponent(word);
    word = exponent ? fmt::format("{}e{}", word, *exponent - 2) : "";
  }
  const auto ratio = read_whole_text<double>(word);
  if (ratio && std::isfinite(*ratio) && !std::signbit(*ratio)) return *ratio;
  throw BadInput(
      fmt::format("{} must be a number that is not negative, such as 0.95, 1e-3 or 95%, not {}",
                  what, in_quotes(text)));
}

std::optional<Probability> parse_probability(std::string_view text) {
  if (const auto plain = read_whole_text<double>(text); plain && std::isnormal(*plain))
    return *plain;
  const std::string word = folded(text);
  if (word.ends_with('%')) return read_decimal(folded(word.substr(0, word.size() - 1)), -2);
  const std::size_t bar = word.find('/');
  if (bar == std::string::npos) return read_decimal(word, 0);
  const auto above = read_decimal(folded(word.substr(0, bar)), 0);
  const auto below = read_decimal(folded(word.substr(bar + 1)), 0);
  if (!above || !below || below->is_zero()) return std::nullopt;
  return *above / *below;
}

double parse_seconds(std::string_view text, std::string_view what) {
  const std::string word = folded(text);
  for (const auto& unit : std::initializer_list<std::pair<std::string_view, double>>{
           {"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}}) {
    if (!word.ends_with(unit.first)) continue;
    const auto count =
        read_whole_text<double>(folded(word.substr(0, word.size() - unit.first.size())));
    if (count && std::isfinite(*count) && !std::signbit(*count)) return *count * unit.second;
  }
  throw BadInput(
      fmt::format("{} must be a time such as 2.5, 30s, 5m or 2h, not {}", what, in_quotes(text)));
}

}  // namespace knightwalk
