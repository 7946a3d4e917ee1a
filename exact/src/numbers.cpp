#include "exact/src/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace knightwalk::exact_detail {
namespace {

/// The result is not in lowest terms. The readers have checked the text.
mpq_class decimal_value(std::string text) {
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
  return exponent < 0 ? mpq_class(digits, power) : mpq_class(digits * power);
}

}  // namespace

mpz_class power_of_ten(std::int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

// GMP's own conversion cuts off, which would turn a certain case into 0.999...
Probability nearest(const mpf_class& value) {
  if (sgn(value) == 0) return 0.0;
  mp_exp_t exponent = 0;
  mpf_get_d_2exp(&exponent, value.get_mpf_t());
  mpf_class leading = value;
  exponent > 63 ? leading >>= exponent - 63 : leading <<= 63 - exponent;
  return Probability::scaled(sgn(value) * static_cast<double>(leading.get_ui()), exponent - 63);
}

mpq_class written_value(const std::string& text) {
  if (const std::size_t plus = text.rfind(" + "); plus != std::string::npos) {
    const mpq_class a = written_value(text.substr(0, plus));
    const mpq_class b = written_value(text.substr(plus + 3));
    return {a.get_num() * b.get_den() + b.get_num() * a.get_den(), a.get_den() * b.get_den()};
  }
  const std::size_t bar = text.find('/');
  mpq_class above = decimal_value(text.substr(0, bar));
  if (bar == std::string::npos) return above;
  const mpq_class below = decimal_value(text.substr(bar + 1));
  return {above.get_num() * below.get_den(), above.get_den() * below.get_num()};
}

mpq_class as_written(double number) {
  mpq_class size = decimal_value(fmt::to_string(std::abs(number)));
  size.canonicalize();
  return number < 0 ? -size : size;
}

WholeRow::WholeRow(const Chain& chain, State state) {
  const Chain::Row row = chain.row(state);
  std::vector<mpq_class> values;
  values.reserve(row.to.size());
  for (std::size_t i = 0; i < row.to.size(); ++i)
    total =
        lcm(total, values.emplace_back(written_value(chain.written_weight(state, i))).get_den());
  mpz_class sum = 0;
  weights.reserve(values.size());
  for (const mpq_class& value : values)
    sum += weights.emplace_back(total / value.get_den() * value.get_num());
  if (row.leak == 0) total = sum;
}

mpz_class WholeRow::least_denominator() const {
  mpz_class common = total;
  for (const mpz_class& weight : weights) common = gcd(common, weight);
  return total / common;
}

mpq_class WholeRow::leak() const {
  mpz_class rest = total;
  for (const mpz_class& weight : weights) rest -= weight;
  return quotient<mpq_class>(rest, total);
}

}  // namespace knightwalk::exact_detail
