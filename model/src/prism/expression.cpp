// Works out expressions: in 64 bits as long as those suffice, and then in GMP's fractions.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "model/src/prism/algebra.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

constexpr Ratio kTooLong{1, 0};

Ratio operator-(Ratio a) {
  return __builtin_sub_overflow(0, a.numerator, &a.numerator) ? kTooLong : a;
}

Ratio operator*(Ratio a, Ratio b) {
  return __builtin_mul_overflow(a.numerator, b.numerator, &a.numerator) ||
                 __builtin_mul_overflow(a.denominator, b.denominator, &a.denominator)
             ? kTooLong
             : a;
}

Ratio operator+(Ratio a, Ratio b) {
  if (a.denominator != b.denominator) {
    const Ratio of_a{a.denominator, a.denominator};
    a = a * Ratio{b.denominator, b.denominator};
    b = b * of_a;
  }
  return b.denominator == 0 || __builtin_add_overflow(a.numerator, b.numerator, &a.numerator)
             ? kTooLong
             : a;
}

Ratio inverse_of(Ratio a) {
  if (a.numerator == 0 || a.denominator == 0) return kTooLong;
  const Ratio size = a.numerator > 0 ? a : -a;
  if (size.denominator == 0) return kTooLong;
  return {a.numerator > 0 ? a.denominator : -a.denominator, size.numerator};
}

const Expression& chosen(const Expression& choice, const int* state) {
  auto term = choice.terms.begin();
  while (term + 1 != choice.terms.end() && (*term)->whole(state) == 0) term += 2;
  return *term[term + 1 == choice.terms.end() ? 0 : 1];
}

/// The sign of a - b.
int compared(const Expression& a, const Expression& b, const int* state) {
  if (a.type != Type::real && b.type != Type::real) {
    const std::int64_t left = a.whole(state);
    const std::int64_t right = b.whole(state);
    return (left > right ? 1 : 0) - (left < right ? 1 : 0);
  }
  const Ratio gap = a.ratio(state) + -b.ratio(state);
  if (gap.denominator == 0) return sgn(exact_value(a, state) - exact_value(b, state));
  return (gap.numerator > 0 ? 1 : 0) - (gap.numerator < 0 ? 1 : 0);
}

const Expression& extreme_of(const Expression& list, const int* state) {
  const Expression* best = list.terms.front().get();
  for (const ExpressionPtr& term : std::span(list.terms).subspan(1)) {
    if (compared(*term, *best, state) == (list.form == Form::least ? -1 : 1)) best = term.get();
  }
  return *best;
}

std::size_t bits_in(const mpq_class& value) {
  return mpz_sizeinbase(value.get_num_mpz_t(), 2) + mpz_sizeinbase(value.get_den_mpz_t(), 2);
}

[[noreturn]] void refuse_size(const Expression& expression) {
  throw SourceFault(expression.place, "this number is too large or too small; scale the model");
}

double nearly(const mpq_class& value, const Expression& expression) {
  const auto bits = static_cast<std::int64_t>(mpz_sizeinbase(value.get_num_mpz_t(), 2) -
                                              mpz_sizeinbase(value.get_den_mpz_t(), 2));
  if (std::abs(bits) > 990) refuse_size(expression);
  return value.get_d();
}

/// With fewer digits than a double has, so that the logarithm of 8 to the base 2 is 3.
mpq_class to_fifteen_digits(double value, const Expression& expression) {
  if (!std::isfinite(value)) refuse_size(expression);
  return decimal_value(fmt::format("{:.15g}", std::abs(value))) * (value < 0 ? -1 : 1);
}

mpq_class raised(const Expression& power, const int* state) {
  constexpr double kMostExactBits = 8192;
  mpq_class base = exact_value(*power.terms[0], state);
  const mpq_class exponent = exact_value(*power.terms[1], state);
  const double times = nearly(exponent, power);
  if ((times < 0 && (base == 0 || power.type == Type::whole)) ||
      (base < 0 && exponent.get_den() != 1))
    throw SourceFault(power.place, "this power is not defined; guard it");
  if (exponent.get_den() == 1 &&
      std::abs(times) * static_cast<double>(bits_in(base)) <= kMostExactBits) {
    for (mpz_class* part : {&base.get_num(), &base.get_den()})
      mpz_pow_ui(part->get_mpz_t(), part->get_mpz_t(), std::llround(std::abs(times)));
    return times < 0 ? 1 / base : base;
  }
  if (base == 0) return base;
  const double logarithm = times * portable_log(nearly(abs(base), power));
  if (std::abs(logarithm) > 680) refuse_size(power);
  const bool is_negative = base < 0 && mpz_odd_p(exponent.get_num_mpz_t()) != 0;
  return to_fifteen_digits(portable_exp(logarithm) * (is_negative ? -1 : 1), power);
}

mpq_class logarithm_of(const Expression& logarithm, const int* state) {
  const double number = logarithm.terms[0]->real(state);
  const double base = logarithm.terms[1]->real(state);
  if (number <= 0 || base <= 0 || base == 1)
    throw SourceFault(logarithm.place, "this logarithm is not defined; guard it");
  return to_fifteen_digits(portable_log(number) / portable_log(base), logarithm);
}

std::int64_t rounded_down(const mpq_class& value, const Expression& expression) {
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  if (!whole.fits_slong_p()) refuse_size(expression);
  return whole.get_si();
}

/// Of a sum or a product.
std::int64_t whole_total(const Expression& expression, const int* state) {
  const bool is_sum = expression.form == Expression::Form::sum;
  std::int64_t found = is_sum ? 0 : 1;
  for (const ExpressionPtr& term : expression.terms) {
    const std::int64_t next = term->whole(state);
    if (is_sum ? __builtin_add_overflow(found, next, &found)
               : __builtin_mul_overflow(found, next, &found))
      refuse_size(expression);
  }
  return found;
}

}  // namespace

std::int64_t Expression::compound(const int* state) const {
  std::int64_t found = 0;
  switch (form) {
    case Form::negation:
      return terms[0]->whole(state) ^ 1;
    case Form::all:
    case Form::any:
      found = form == Form::any ? 1 : 0;
      for (const ExpressionPtr& term : terms) {
        if (term->whole(state) == found) return found;
      }
      return found ^ 1;
    case Form::equal:
      return compared(*terms[0], *terms[1], state) == 0 ? 1 : 0;
    case Form::less:
      return compared(*terms[0], *terms[1], state) < 0 ? 1 : 0;
    case Form::choice:
      return chosen(*this, state).whole(state);
    case Form::least:
    case Form::greatest:
      return extreme_of(*this, state).whole(state);
    case Form::minus:
      if (__builtin_sub_overflow(0, terms[0]->whole(state), &found)) refuse_size(*this);
      return found;
    case Form::sum:
    case Form::product:
      return whole_total(*this, state);
    case Form::remainder: {
      const std::int64_t divisor = terms[1]->whole(state);
      if (divisor <= 0) throw SourceFault(place, "the divisor of mod must be above 0; guard it");
      found = terms[0]->whole(state) % divisor;
      return found < 0 ? found + divisor : found;
    }
    case Form::floor: {
      const auto [above, below] = terms[0]->ratio(state);
      if (below == 0) return rounded_down(exact_value(*terms[0], state), *this);
      return above / below - (above % below < 0 ? 1 : 0);
    }
    default:
      return rounded_down(raised(*this, state), *this);
  }
}

Ratio Expression::ratio(const int* state) const {
  if (type != Type::real) return {whole(state), 1};
  switch (form) {
    case Form::linear:
      return value;
    case Form::choice:
      return chosen(*this, state).ratio(state);
    case Form::least:
    case Form::greatest:
      return extreme_of(*this, state).ratio(state);
    case Form::minus:
      return -terms[0]->ratio(state);
    case Form::inverse:
      return inverse_of(terms[0]->ratio(state));
    case Form::sum:
    case Form::product: {
      Ratio found = terms[0]->ratio(state);
      for (const ExpressionPtr& term : std::span(terms).subspan(1))
        found = form == Form::sum ? found + term->ratio(state) : found * term->ratio(state);
      return found;
    }
    default:
      return kTooLong;
  }
}

void Expression::add_variables_to(std::set<int>& variables) const {
  if (reads >= 0) variables.insert(reads);
  if (reads != kSeveralVariables) return;
  for (const ExpressionPtr& term : terms) term->add_variables_to(variables);
}

std::string Expression::fraction(const int* state) const {
  return exact_value(*this, state).get_str();
}

double Expression::real(const int* state) const {
  const auto [above, below] = ratio(state);
  return below != 0 ? static_cast<double>(above) / static_cast<double>(below)
                    : nearly(exact_value(*this, state), *this);
}

mpq_class model_detail::exact_value(const Expression& expression, const int* state) {
  constexpr std::size_t kMostBits = 1U << 16U;
  if (expression.type != Type::real) return expression.whole(state);
  const auto of = [&](const Expression& term) { return exact_value(term, state); };
  mpq_class found = expression.form == Form::product ? 1 : 0;
  switch (expression.form) {
    case Form::linear:
      return expression.large->value;
    case Form::choice:
      return of(chosen(expression, state));
    case Form::least:
    case Form::greatest:
      return of(extreme_of(expression, state));
    case Form::minus:
      return -of(*expression.terms[0]);
    case Form::inverse:
      found = of(*expression.terms[0]);
      if (found == 0) throw SourceFault(expression.place, "this divides by 0; guard it");
      return 1 / found;
    case Form::power:
      return raised(expression, state);
    case Form::logarithm:
      return logarithm_of(expression, state);
    default:
      for (const ExpressionPtr& term : expression.terms) {
        expression.form == Form::sum ? found += of(*term) : found *= of(*term);
        if (bits_in(found) > kMostBits) refuse_size(expression);
      }
      return found;
  }
}

mpq_class model_detail::decimal_value(std::string_view text) {
  constexpr int kMostDigits = 400;
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  std::string digits(text.substr(0, mark));
  std::string_view tail = text.substr(std::min(mark + 1, text.size()));
  if (tail.starts_with('+')) tail.remove_prefix(1);
  int exponent = 0;
  const auto read = std::from_chars(tail.data(), tail.data() + tail.size(), exponent);
  if (digits.size() > kMostDigits || read.ec == std::errc::result_out_of_range ||
      exponent > kMostDigits || exponent < -kMostDigits) {
    throw SourceFault(
        text.data(),
        fmt::format("a number may have {0} digits, and an exponent of {0}", kMostDigits));
  }
  if (const std::size_t point = digits.find('.'); point != std::string::npos)
    exponent -= static_cast<int>(digits.erase(point, 1).size() - point);
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(exponent));
  const mpq_class whole(mpz_class(digits, 10));
  return exponent < 0 ? mpq_class(whole / scale) : mpq_class(whole * scale);
}

std::string model_detail::exact_text(const mpq_class& value) {
  if (value.get_den() == 1 || bits_in(value) > 900) return value.get_str();
  const std::string size = fmt::format("{:.15g}", std::abs(value.get_d()));
  return decimal_value(size) == abs(value) ? (value < 0 ? "-" : "") + size : value.get_str();
}

}  // namespace knightwalk
