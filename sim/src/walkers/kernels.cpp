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
#include "knightwalk/base/simd_dispatch.hpp"

namespace knightwalk::sim_detail {

HWY_EXPORT(choose_kernels);

Kernels kernels_for(const Plan& plan, [[maybe_unused]] InstructionSet set) {
  Kernels kernels = KNIGHTWALK_DISPATCH(choose_kernels, set)(plan);
#if HWY_ARCH_X86_64 && (HWY_TARGETS & HWY_SSE4)
  // AMD's Zen 1 and Zen 2 take up to 300 cycles for pext, so they pack walkers without it.
  if (set.target() == HWY_AVX2 && __builtin_cpu_is("amdfam17h")) {
    const Kernels without_pext = N_SSE4::choose_kernels(plan);
    kernels.compact = without_pext.compact;
    kernels.restart = without_pext.restart;
  }
#endif
  return kernels;
}

}  // namespace knightwalk::sim_detail
#endif
