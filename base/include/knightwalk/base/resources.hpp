/// Refuses the jobs that cannot finish in the time or the memory that there is.
#pragma once

#include <cstdint>
#include <string_view>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {

/// Heeds the limits of the process and of its container.
[[nodiscard]] bool fits_memory(double bytes);

/// These throw TooExpensive. `job` is the subject of the sentence, `remedy` its end.
void require_steps_one_by_one(std::int64_t steps, std::string_view job,
                              std::string_view remedy = "ask for fewer");
void require_time(double estimated_seconds, std::string_view job, std::string_view remedy);
void require_memory(double bytes, std::string_view job, std::string_view remedy);

/// Returns what `call` does. If that is too expensive, the refusal gets this remedy.
template <class Call>
auto with_remedy(std::string_view remedy, Call call) {
  try {
    return call();
  } catch (const TooExpensive& error) {
    throw error.with_remedy(remedy);
  }
}

}  // namespace knightwalk
