#include "model/src/prism/algebra.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

ExpressionPtr finished(Expression made) {
  Fingerprint hash;
  hash.add(static_cast<int>(made.form)).add(made.variable).add(made.scale).add(made.low);
  hash.add(made.high).add(made.value.numerator).add(made.value.denominator);
  if (made.large) hash.add(made.large->value.get_str());
  for (const ExpressionPtr& term : made.terms) hash.add(term->hash);
  made.hash = hash.value();
  return std::make_shared<const Expression>(std::move(made));
}

/// Such numbers can be multiplied and added without overflow.
bool is_short(const Expression& term) {
  const auto fits = [](std::int64_t number) { return number > INT_MIN && number < INT_MAX; };
  return term.form == Form::linear && term.type == Type::whole && fits(term.scale) &&
         fits(term.value.numerator);
}

/// A sum, a product or a negative that is linear in one variable. Null if it is not.
ExpressionPtr as_linear(const Expression& whole) {
  if (whole.reads < 0) return nullptr;
  Expression found{.variable = whole.reads,
                   .value = {whole.form == Form::sum ? 0 : (whole.form == Form::minus ? -1 : 1)},
                   .place = whole.place,
                   .reads = whole.reads};
  for (const ExpressionPtr& term : whole.terms) {
    std::int64_t& offset = found.value.numerator;
    if (!is_short(*term) || !is_short(found)) return nullptr;
    if (whole.form == Form::sum) {
      found.scale += term->scale;
      offset += term->value.numerator;
    } else {
      if (found.scale != 0 && term->scale != 0) return nullptr;
      found.scale = found.scale * term->value.numerator + offset * term->scale;
      offset *= term->value.numerator;
    }
  }
  if (found.scale == 0) return constant_of(found.value.numerator, Type::whole, whole.place);
  return is_short(found) ? finished(std::move(found)) : nullptr;
}

/// A comparison of a variable with a constant. Null if it is none.
ExpressionPtr as_within(const Expression& comparison) {
  constexpr std::int64_t kFar = std::int64_t{1} << 40U;
  const Expression& left = *comparison.terms[0];
  const Expression& right = *comparison.terms[1];
  if (comparison.reads < 0 || !is_short(left) || !is_short(right)) return nullptr;
  const std::int64_t scale = left.scale - right.scale;
  if (scale != 1 && scale != -1) return nullptr;
  const std::int64_t level = (right.value.numerator - left.value.numerator) * scale;
  const bool is_equal = comparison.form == Form::equal;
  return finished({.form = Form::within,
                   .type = Type::truth,
                   .variable = comparison.reads,
                   .low = is_equal ? level : (scale > 0 ? -kFar : level + 1),
                   .high = is_equal ? level : (scale > 0 ? level - 1 : kFar),
                   .place = comparison.place,
                   .reads = comparison.reads});
}

/// A conjunction or a disjunction without its constants, and with those of its own form opened.
ExpressionPtr flattened(Expression list) {
  const std::int64_t neutral = list.form == Form::all ? 1 : 0;
  for (const ExpressionPtr& term : std::exchange(list.terms, {})) {
    if (term->is_constant() && term->value.numerator != neutral) return term;
    if (term->form == list.form) {
      list.terms.insert(list.terms.end(), term->terms.begin(), term->terms.end());
    } else if (!term->is_constant()) {
      list.terms.push_back(term);
    }
  }
  return list.terms.size() == 1 ? list.terms.front() : finished(std::move(list));
}

/// Null if it has no simpler form.
ExpressionPtr simplified(const Expression& made) {
  if (std::ranges::all_of(made.terms, &Expression::is_constant)) {
    try {
      return constant_of(exact_value(made), made.type, made.place);
    } catch (const SourceFault&) {
      return nullptr;  // It is a fault only where a walk comes to it.
    }
  }
  switch (made.form) {
    case Form::all:
    case Form::any:
      return flattened(made);
    case Form::equal:
    case Form::less:
      return as_within(made);
    case Form::minus:
    case Form::sum:
    case Form::product:
      return as_linear(made);
    default:
      if (made.form != Form::negation || made.terms[0]->form != Form::within) return nullptr;
      Expression opposite = *made.terms[0];
      opposite.value.numerator ^= 1;
      return finished(std::move(opposite));
  }
}

Span product_of(Span a, Span b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

Span choice_span(const Expression& choice, const std::vector<Span>& variables) {
  Span found = span_of(*choice.terms.back(), variables);
  for (std::size_t i = 0; i + 1 < choice.terms.size(); i += 2) {
    std::vector<Span> allowed = variables;
    narrow(allowed, choice.terms[i]);
    const Span own = span_of(*choice.terms[i + 1], allowed);
    found = {std::min(found.low, own.low), std::max(found.high, own.high)};
  }
  return found;
}

/// Of a form with one term, or the next step in one with several.
Span combined(Form form, Span a, Span b) {
  switch (form) {
    case Form::sum:
      return {a.low + b.low, a.high + b.high};
    case Form::product:
      return product_of(a, b);
    case Form::least:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Form::greatest:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Form::minus:
      return {-a.high, -a.low};
    case Form::floor:
      return {a.low >= 0 ? 0 : a.low - 1, a.high};
    case Form::remainder:
      return {0, std::max(b.high, 0.0)};
    case Form::inverse:
      if (a.low > 0 || a.high < 0) return {1 / a.high, 1 / a.low};
      [[fallthrough]];
    default:
      return {a.low >= 0 && form != Form::logarithm ? 0 : -HUGE_VAL, HUGE_VAL};
  }
}

}  // namespace

ExpressionPtr constant_of(const mpq_class& value, Type type, const char* place) {
  Expression made{.type = type, .value = {1, 0}, .place = place};
  if (value.get_num().fits_slong_p() && value.get_den().fits_slong_p()) {
    made.value = {value.get_num().get_si(), value.get_den().get_si()};
  } else if (type != Type::real) {
    throw SourceFault(place, "this whole number has over 63 bits; write it with a decimal point");
  }
  if (type == Type::real) made.large = std::make_shared<const ExactNumber>(ExactNumber{value});
  return finished(std::move(made));
}

ExpressionPtr variable_of(int variable, Type type, const char* place) {
  Expression made{
      .type = type, .variable = variable, .scale = 1, .place = place, .reads = variable};
  if (type == Type::truth) {
    made.form = Form::within;
    made.low = made.high = 1;
  }
  return finished(std::move(made));
}

ExpressionPtr formed(Form form, Type type, std::vector<ExpressionPtr> terms, const char* place) {
  Expression made{.form = form, .type = type, .terms = std::move(terms), .place = place};
  for (const ExpressionPtr& term : made.terms) {
    made.size += term->size;
    made.depth = std::max(made.depth, term->depth + 1);
    if (made.size > kMaxExpressionTerms || made.depth > kMaxExpressionDepth) {
      throw SourceFault(
          place,
          fmt::format("with its formulas written out, an expression may have {} terms and be "
                      "{} deep; keep a part of it in a variable",
                      grouped(kMaxExpressionTerms), kMaxExpressionDepth));
    }
    if (term->reads != Expression::kNoVariable && term->reads != made.reads)
      made.reads =
          made.reads == Expression::kNoVariable ? term->reads : Expression::kSeveralVariables;
  }
  const ExpressionPtr simpler = simplified(made);
  return simpler ? simpler : finished(std::move(made));
}

std::vector<ExpressionPtr> conjuncts_of(const ExpressionPtr& condition) {
  return condition->form == Form::all ? condition->terms : std::vector{condition};
}

void narrow(std::vector<Span>& variables, const ExpressionPtr& condition) {
  for (const ExpressionPtr& part : conjuncts_of(condition)) {
    if (part->form != Form::within) continue;
    Span& span = variables[part->variable];
    const Span own{static_cast<double>(part->low), static_cast<double>(part->high)};
    if (part->value.numerator == 0) {
      if (own.low > INT_MIN) span.low = std::max(span.low, own.low);
      if (own.high < INT_MAX) span.high = std::min(span.high, own.high);
    } else if (own.low <= std::max<double>(span.low, INT_MIN)) {
      span.low = std::max(span.low, own.high + 1);
    } else if (own.high >= std::min<double>(span.high, INT_MAX)) {
      span.high = std::min(span.high, own.low - 1);
    }
  }
}

Span span_of(const Expression& expression, const std::vector<Span>& variables) {
  if (expression.type == Type::truth) return {0, 1};
  if (expression.is_constant()) return {expression.real(&kNoState), expression.real(&kNoState)};
  if (expression.form == Form::choice) return choice_span(expression, variables);
  if (expression.form == Form::linear) {
    const auto scale = static_cast<double>(expression.scale);
    const auto offset = static_cast<double>(expression.value.numerator);
    return combined(Form::sum, product_of(variables[expression.variable], {scale, scale}),
                    {offset, offset});
  }
  Span found = span_of(*expression.terms[0], variables);
  if (expression.form == Form::minus || expression.form == Form::floor ||
      expression.form == Form::inverse)
    return combined(expression.form, found, {});
  for (const ExpressionPtr& term : std::span(expression.terms).subspan(1))
    found = combined(expression.form, found, span_of(*term, variables));
  return found;
}

}  // namespace knightwalk::model_detail
