#include "knightwalk/stats/tolerance.hpp"

#include <fmt/format.h>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

Tolerance::Tolerance(double relative, double absolute) : relative_(relative), absolute_(absolute) {
  for (const double part : {relative, absolute}) {
    if (part >= 0 && part < 1) continue;
    throw BadInput(
        fmt::format("a tolerance is an error from 0 to below 1, such as 1e-12, not {}", part));
  }
}

}  // namespace knightwalk
