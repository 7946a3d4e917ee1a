/// The computing that an HTML report needs beyond the results that it is given.
#pragma once

#include "knightwalk/base/machine.hpp"
#include "knightwalk/report/output.hpp"

namespace knightwalk {

/// For Output::sources. Each exact curve or board may take about three seconds on one core, and
/// stops at an earlier step if it would take more.
[[nodiscard]] FigureSources figure_sources(const Machine& machine = {});

}  // namespace knightwalk
