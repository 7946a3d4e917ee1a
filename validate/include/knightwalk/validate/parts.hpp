/// A validation whose cases are divided among processes. The options' budgets must be
/// planned_budgets().
#pragma once

#include <functional>

#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// Whether that many processes are done sooner if each takes a GridPart, than if each solves and
/// judges all cases and only their walks are divided. It is the same on every machine.
[[nodiscard]] bool is_best_divided(const Cases& cases, const Solver& solver,
                                   const ValidateOptions& options, std::uint64_t parts);

/// Of `options.part` alone, for merge(). It lacks what completed() adds.
[[nodiscard]] Verdict validate_part(const Cases& cases, const Solver& solver,
                                    const ValidateOptions& options,
                                    const std::function<void(const JudgedCase&)>& take,
                                    const Progress& progress);

/// Adds the cases of `later`, which follow those of `verdict` in the grid, and sets the outcome.
void merge(Verdict& verdict, const Verdict& later);

/// With what belongs to the whole run, such as the time needed. Cases outside `options.part` are
/// missing.
[[nodiscard]] Verdict completed(Verdict verdict, const Cases& cases,
                                const ValidateOptions& options);

}  // namespace knightwalk
