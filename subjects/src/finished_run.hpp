#pragma once

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk::subjects_detail {

/// The reply of one of our own simulators. Throws TooExpensive if its walks were cut off, which an
/// audit would take for a bias.
[[nodiscard]] RunReply finished_run(const Case& problem, const Sample& sample);

}  // namespace knightwalk::subjects_detail
