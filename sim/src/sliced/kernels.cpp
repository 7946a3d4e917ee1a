#include "sim/src/sliced/kernels.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/src/sliced/kernels.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/src/sliced/compact-inl.hpp"
#include "sim/src/sliced/knight_holes-inl.hpp"
#include "sim/src/sliced/moves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

template <bool kByPext>
Kernels kernels_that_pick(const BoardPlan& plan) {
  const auto advance_knight = plan.holes ? advance_knights_among_holes : knight_kernel(plan);
  return {.advance = plan.is_knight ? advance_knight : advance_any_piece,
          .place = place,
          .scatter = scatter,
          .compact = compact_kernel<kByPext>(plan),
          .restart = restart<kByPext>,
          .refill = refill};
}

Kernels choose_kernels(const BoardPlan& plan) {
#if HWY_ARCH_X86_64 && HWY_TARGET == HWY_AVX2
  // AMD's Zen 1 and Zen 2 take up to 300 cycles for pext.
  if (__builtin_cpu_is("amdfam17h")) return kernels_that_pick<false>(plan);
#endif
  return kernels_that_pick<kHasPext>(plan);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <algorithm>

#include "knightwalk/base/simd_dispatch.hpp"
#include "sim/src/random/random_words.hpp"

namespace knightwalk::sim_detail {

void RandomPlanes::seed(const StreamKey& key, std::uint64_t group) {
  RandomWords words(key, group);
  for (Generators& state : generators) {
    for (Plane& plane : state) {
      for (std::uint64_t& word : plane.words) word = words.next();
    }
  }
  counter = {};
  used = kPlanes;
}

void WalkerBlock::cut_to(std::size_t bytes) {
  packs_ = (bytes + sizeof(Plane) - 1) / sizeof(Plane);
  const auto rest = std::as_writable_bytes(std::span(planes_).first(packs_)).subspan(bytes);
  std::fill(rest.begin(), rest.end(), std::byte{0});
}

void WalkerBlock::keep_first(std::size_t walks) {
  const std::size_t full_packs = walks / kPackWalks;
  const Plane living = filled(true);
  packs_ = (walks + kPackWalks - 1) / kPackWalks;
  for (std::size_t index = 0; index < full_packs; ++index) planes_[index] = living;
  std::size_t rest = walks % kPackWalks;
  for (std::uint64_t& word : planes_[full_packs].words) {
    word = rest >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << rest) - 1;
    rest -= std::min<std::size_t>(rest, 64);
  }
}

HWY_EXPORT(choose_kernels);

Kernels kernels_for(const BoardPlan& plan, [[maybe_unused]] InstructionSet set) {
  return KNIGHTWALK_DISPATCH(choose_kernels, set)(plan);
}

}  // namespace knightwalk::sim_detail
#endif
