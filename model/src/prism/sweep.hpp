/// The values that the option `const` gives to a model's constants.
#pragma once

#include <string>
#include <vector>

#include "knightwalk/base/setting.hpp"
#include "model/src/prism/algebra.hpp"
#include "model/src/prism/syntax.hpp"

namespace knightwalk::model_detail {

struct SweptConstant {
  /// It points into the model's text.
  std::string_view name;
  Type type = Type::whole;
  /// Distinct, and in the order in which they were given.
  std::vector<mpq_class> values{};
};

/// Throws BadInput, also if they have more than kMaxSweptModels combinations.
[[nodiscard]] std::vector<SweptConstant> sweep_of(const Syntax& file, const Settings& options);

}  // namespace knightwalk::model_detail
