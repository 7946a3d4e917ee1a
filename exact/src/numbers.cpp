#include "exact/src/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace knightwalk::exact_detail {
namespace {

/// The readers have checked the text.
template <class Number>
Number decimal_value(std::string_view decimal) {
  return LongFloat::from_decimal(decimal);
}

template <>
mpq_class decimal_value(std::string_view decimal) {
  std::string text(decimal);
  const std::size_t mark = std::min(text.find('e'), text.size());
  // A zero's exponent may have any length.
  if (text.find_first_of("123456789") >= mark) return 0;
  int exponent = mark < text.size() ? std::stoi(text.substr(mark + 1)) : 0;
  text.resize(mark);
  if (const std::size_t point = text.find('.'); point != std::string::npos) {
    text.erase(point, 1);
    exponent -= static_cast<int>(text.size() - point);
  }
  const mpz_class power = power_of_ten(std::abs(exponent));
  const mpz_class digits(text, 10);
  return exponent < 0 ? mpq_class(mpq_class(digits) / power) : mpq_class(digits * power);
}

}  // namespace

mpz_class power_of_ten(std::int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

template <class Number>
Number written_value(std::string_view text) {
  if (const std::size_t plus = text.rfind(" + "); plus != std::string_view::npos)
    return written_value<Number>(text.substr(0, plus)) +
           written_value<Number>(text.substr(plus + 3));
  const std::size_t bar = text.find('/');
  if (bar == std::string_view::npos) return decimal_value<Number>(text);
  return decimal_value<Number>(text.substr(0, bar)) / decimal_value<Number>(text.substr(bar + 1));
}
template mpq_class written_value(std::string_view);
template LongFloat written_value(std::string_view);

template <class Number>
Number as_written(double number) {
  if (std::abs(number) < 0x1p53 && number == std::floor(number)) return number;
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), std::abs(number),
                                        std::chars_format::scientific)
                              .ptr;
  auto size = decimal_value<Number>({text.data(), end});
  return number < 0 ? -size : size;
}
template mpq_class as_written(double);
template LongFloat as_written(double);

}  // namespace knightwalk::exact_detail
