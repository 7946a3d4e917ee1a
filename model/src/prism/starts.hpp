/// The states in which a program's walks begin.
#pragma once

#include "knightwalk/model/prism.hpp"

namespace knightwalk::model_detail {

/// Sets the program's starts and their names. They are the states where `initial` holds, or else
/// those of the `chosen` conditions, in which a variable that is not named keeps its initial
/// values. Throws SourceFault if a condition has no state, or too many.
void add_starts(PrismProgram& program, const ExpressionPtr& initial,
                const std::vector<ExpressionPtr>& chosen);

}  // namespace knightwalk::model_detail
