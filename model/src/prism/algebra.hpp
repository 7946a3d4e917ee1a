/// Makes expressions, in their simplest form, and bounds them.
#pragma once

#include <gmpxx.h>

#include <set>
#include <span>
#include <string_view>

#include "knightwalk/model/expression.hpp"

namespace knightwalk::model_detail {

struct ExactNumber {
  mpq_class value;
};

using Form = Expression::Form;
using Type = Expression::Type;

/// The state in which an expression without variables is worked out.
inline constexpr int kNoState = 0;

[[nodiscard]] mpq_class exact_value(const Expression& expression, const int* state = &kNoState);
/// Of a decimal such as 2.5e-3. Throws SourceFault if it is too long.
[[nodiscard]] mpq_class decimal_value(std::string_view text);
/// The shortest decimal that is the same, or else the fraction.
[[nodiscard]] std::string exact_text(const mpq_class& value);

/// These throw SourceFault past the limits on size. The terms' types must suit the form.
[[nodiscard]] ExpressionPtr constant_of(const mpq_class& value, Type type, const char* place);
[[nodiscard]] ExpressionPtr variable_of(int variable, Type type, const char* place);
[[nodiscard]] ExpressionPtr formed(Form form, Type type, std::vector<ExpressionPtr> terms,
                                   const char* place);

/// The terms of a conjunction, or else the expression alone.
[[nodiscard]] std::vector<ExpressionPtr> conjuncts_of(const ExpressionPtr& condition);

/// Both ends are included, and may be infinite.
struct Span {
  double low = 0;
  double high = 0;
};
/// Cuts the variables' spans to what the condition plainly allows.
void narrow(std::vector<Span>& variables, const ExpressionPtr& condition);
[[nodiscard]] Span span_of(const Expression& expression, const std::vector<Span>& variables);

}  // namespace knightwalk::model_detail
