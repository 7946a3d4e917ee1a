#include "walkers/kernels.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walkers/kernels.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "walkers/any_piece-inl.hpp"
#include "walkers/compact-inl.hpp"
#include "walkers/knight-inl.hpp"
#include "walkers/start-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

Kernels choose_kernels(const Plan& plan) {
  return {.advance = plan.plain_knight ? knight_kernel(plan) : advance_any_piece,
          .place = place,
          .scatter = scatter,
          .compact = compact_kernel(plan)};
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knightwalk {

HWY_EXPORT(choose_kernels);

Kernels kernels_for(const Plan& plan, [[maybe_unused]] InstructionSet set) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
  return HWY_STATIC_DISPATCH(choose_kernels)(plan);
#else
  // Highway's own dispatch goes by a global choice; this one belongs to the call.
  hwy::ChosenTarget target;
  target.Update(set.target());
  return HWY_DISPATCH_TABLE(choose_kernels)[target.GetIndex()](plan);
#endif
}

}  // namespace knightwalk
#endif
