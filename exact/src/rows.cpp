#include "exact/src/rows.hpp"

#include <array>
#include <cstdint>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/src/rows.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knightwalk::exact_detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kOverread>;
using Words = hn::RebindToUnsigned<Doubles>;
using Values = hn::Vec<Doubles>;
constexpr std::size_t kLanes = hn::MaxLanes(Doubles());

HWY_INLINE Values all(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Values at(const double* place) { return hn::LoadU(Doubles(), place); }

/// Writes no more than `cells` values.
HWY_INLINE void put(Values values, double* place, std::size_t cells) {
  if (cells < kLanes) values = hn::IfThenElse(hn::FirstN(Doubles(), cells), values, at(place));
  hn::StoreU(values, Doubles(), place);
}

void step_eight_equal(const Stencil& stencil, const double* from, double* to, std::size_t cells) {
  std::array<const double*, 8> sources{};
  for (std::size_t move = 0; move < 8; ++move) sources[move] = from + stencil.offsets[move];
  for (std::size_t cell = 0; cell < cells; cell += kLanes) {
    Values sum = at(sources[0] + cell);
    HWY_UNROLL(8)
    for (std::size_t move = 1; move < 8; ++move) sum = sum + at(sources[move] + cell);
    put(sum * all(0.125), to + cell, cells - cell);
  }
}

void step_any(const Stencil& stencil, const double* from, double* to, std::size_t cells) {
  const std::size_t moves = stencil.offsets.size();
  const std::ptrdiff_t* const offsets = stencil.offsets.data();
  const double* const weights = stencil.weights.data();
  const Values total = all(stencil.total_weight);
  for (std::size_t cell = 0; cell < cells; cell += kLanes) {
    Values sum = all(0);
    for (std::size_t move = 0; move < moves; ++move) {
      sum = sum + at(from + cell + offsets[move]) * all(weights[move]);
    }
    // Dividing keeps a certain case at exactly 1, which a reciprocal would not.
    put(sum / total, to + cell, cells - cell);
  }
}

/// On that many vectors at once, which share the loads of each move.
template <std::size_t kVectors>
HWY_INLINE void scaled_sums(const Stencil& stencil, const double* from, const double* factors,
                            double* to, std::size_t cells) {
  std::array<Values, kVectors> sums{};
  sums.fill(all(0));
  for (std::size_t move = 0; move < stencil.offsets.size(); ++move) {
    for (std::size_t i = 0; i < kVectors; ++i)
      sums[i] =
          sums[i] + at(from + stencil.offsets[move] + i * kLanes) * all(stencil.weights[move]);
  }
  for (std::size_t i = 0; i < kVectors; ++i)
    put(sums[i] * at(factors + i * kLanes), to + i * kLanes, cells);
}

void step_scaled(const Stencil& stencil, const double* from, const double* factors, double* to,
                 std::size_t cells) {
  std::size_t cell = 0;
  for (; cell + 4 * kLanes <= cells; cell += 4 * kLanes)
    scaled_sums<4>(stencil, from + cell, factors + cell, to + cell, kLanes);
  for (; cell < cells; cell += kLanes)
    scaled_sums<1>(stencil, from + cell, factors + cell, to + cell, cells - cell);
}

/// Adding this leaves a whole number, with a double's bias, in the low bits.
constexpr double kBiasInLowBits = 0x1p52 + 1023;

/// For exponents up to 0. A term that is cut off at 2^-1000 is far below the last bit anyway.
HWY_INLINE Values two_to(Values exponent) {
  const auto low_bits = hn::BitCast(Words(), hn::Max(exponent, all(-1000)) + all(kBiasInLowBits));
  return hn::BitCast(Doubles(), hn::ShiftLeft<52>(low_bits));
}

HWY_INLINE Values exponent_of(Values value) {
  const auto low_bits = hn::ShiftRight<52>(hn::BitCast(Words(), value));
  return hn::Or(hn::BitCast(Doubles(), low_bits), all(0x1p52)) - all(kBiasInLowBits);
}

HWY_INLINE Values mantissa_of(Values value) {
  const auto fraction_bits = hn::Set(Words(), (std::uint64_t{1} << 52U) - 1);
  return hn::Or(hn::And(value, hn::BitCast(Doubles(), fraction_bits)), all(1));
}

void step_wide(const Stencil& stencil, const double* from, const double* from_exponents, double* to,
               double* to_exponents, std::size_t cells) {
  for (std::size_t cell = 0; cell < cells; cell += kLanes) {
    Values top = all(kNoExponent);
    for (const std::ptrdiff_t offset : stencil.offsets) {
      top = hn::Max(top, at(from_exponents + cell + offset));
    }
    Values sum = all(0);
    for (std::size_t move = 0; move < stencil.offsets.size(); ++move) {
      const std::ptrdiff_t offset = stencil.offsets[move];
      const Values scale = two_to(at(from_exponents + cell + offset) - top);
      sum = sum + at(from + cell + offset) * scale * all(stencil.weights[move]);
    }
    const Values mean = sum / all(stencil.total_weight);
    const auto is_zero = mean == all(0);
    put(hn::IfThenZeroElse(is_zero, mantissa_of(mean)), to + cell, cells - cell);
    put(hn::IfThenElse(is_zero, all(kNoExponent), top + exponent_of(mean)), to_exponents + cell,
        cells - cell);
  }
}

}  // namespace

RowKernels choose_row_kernels(const Stencil& stencil) {
  const bool eight_equal = stencil.offsets.size() == 8 && stencil.total_weight == 8;
  return {eight_equal ? step_eight_equal : step_any, step_wide, step_scaled};
}

}  // namespace knightwalk::exact_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "knightwalk/base/simd_dispatch.hpp"

namespace knightwalk::exact_detail {

HWY_EXPORT(choose_row_kernels);

RowKernels row_kernels(const Stencil& stencil, [[maybe_unused]] InstructionSet set) {
  return KNIGHTWALK_DISPATCH(choose_row_kernels, set)(stencil);
}

}  // namespace knightwalk::exact_detail
#endif
