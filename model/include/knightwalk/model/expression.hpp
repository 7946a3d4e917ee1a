/// An expression of the PRISM language, with its constants and formulas filled in. Its numbers are
/// exact, so a guard such as z/N < 0.1 never depends on rounding.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

/// A value for each variable. False is 0, and true is 1.
using Valuation = std::vector<int>;

/// A fraction, not in lowest terms. The denominator is 0 if it does not fit, and else positive.
struct Ratio {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;
};

/// A fault in a model's text. PrismProgram gives it a line, a column and a state.
struct SourceFault : BadInput {
  SourceFault(const char* in_text, const std::string& fault) : BadInput(fault), place(in_text) {}
  const char* place;
};

namespace model_detail {
struct ExactNumber;
}

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;

/// Its functions throw SourceFault, as for a division by 0.
struct Expression {
  enum class Type : std::uint8_t { truth, whole, real };
  enum class Form : std::uint8_t {
    /// scale * variable + value. A constant of any type has the scale 0.
    linear,
    /// Whether the variable lies from low to high, or with a value of 1 whether it does not.
    within,
    negation,
    all,
    any,
    equal,
    less,
    /// Pairs of a condition and a value, and then the value if no condition holds.
    choice,
    minus,
    inverse,
    sum,
    product,
    least,
    greatest,
    floor,
    remainder,
    power,
    logarithm,
  };
  static constexpr int kNoVariable = -1;
  static constexpr int kSeveralVariables = -2;

  /// For a truth or a whole number.
  [[nodiscard, gnu::always_inline]] std::int64_t whole(const int* state) const {
    if (form == Form::linear) return scale * state[variable] + value.numerator;
    if (form != Form::within) return compound(state);
    const auto above_low = static_cast<std::uint64_t>(state[variable] - low);
    return (above_low <= static_cast<std::uint64_t>(high - low) ? 1 : 0) ^ value.numerator;
  }
  [[nodiscard]] Ratio ratio(const int* state) const;
  /// The same of any length, as in "-1/3".
  [[nodiscard]] std::string fraction(const int* state) const;
  /// Within a few roundings. It is 0 only if the value is.
  [[nodiscard]] double real(const int* state) const;
  void add_variables_to(std::set<int>& variables) const;
  [[nodiscard]] bool is_constant() const { return form == Form::linear && scale == 0; }

  Form form = Form::linear;
  Type type = Type::whole;
  int variable = 0;
  std::int64_t scale = 0;
  Ratio value{};
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::vector<ExpressionPtr> terms{};
  /// A real constant, which may not fit a Ratio.
  std::shared_ptr<const model_detail::ExactNumber> large{};
  /// In the model's text.
  const char* place = nullptr;
  /// The one variable that it reads, or one of the two constants above.
  int reads = kNoVariable;
  /// Of its tree, in which a formula counts each time that it is used.
  std::uint32_t size = 1;
  std::uint32_t depth = 1;
  std::uint64_t hash = 0;

 private:
  [[nodiscard]] std::int64_t compound(const int* state) const;
};

}  // namespace knightwalk
