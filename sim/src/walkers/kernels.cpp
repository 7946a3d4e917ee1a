#include "sim/src/walkers/kernels.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/src/walkers/kernels.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/src/walkers/any_piece-inl.hpp"
#include "sim/src/walkers/compact-inl.hpp"
#include "sim/src/walkers/knight-inl.hpp"
#include "sim/src/walkers/restart-inl.hpp"
#include "sim/src/walkers/start-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

Kernels choose_kernels(const Plan& plan) {
  return {.advance = plan.is_knight ? knight_kernel(plan) : advance_any_piece,
          .place = place,
          .scatter = scatter,
          .compact = compact_kernel(plan),
          .restart = restart,
          .refill = refill};
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "base/src/simd_dispatch.hpp"

namespace knightwalk::sim_detail {

HWY_EXPORT(choose_kernels);

Kernels kernels_for(const Plan& plan, [[maybe_unused]] InstructionSet set) {
  return KNIGHTWALK_DISPATCH(choose_kernels, set)(plan);
}

}  // namespace knightwalk::sim_detail
#endif
