/// A validation of which each process solves, simulates and judges a part.
#pragma once

#include <functional>
#include <string>

#include "knightwalk/store/coordinator.hpp"
#include "store/src/store_file.hpp"

namespace knightwalk::store_detail {

/// For a built-in solver. `take` gets only the cases that do not pass.
[[nodiscard]] Verdict validate_on(const WorkerPool& workers, const Run& run,
                                  const std::function<void(const JudgedCase&)>& take,
                                  const Progress& progress);

/// A helper's side of that.
[[nodiscard]] std::string serve_validation(const Json& request, const Machine& machine);

}  // namespace knightwalk::store_detail
