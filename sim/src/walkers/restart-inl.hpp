// Puts the lost where survivors stand.
#if defined(KNIGHTWALK_RESTART_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_RESTART_INL
#undef KNIGHTWALK_RESTART_INL
#else
#define KNIGHTWALK_RESTART_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "sim/src/walkers/compact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// Each plane of a block as one string of bits. A string's padding takes the word past its end.
class PlaneStrings {
 public:
  HWY_INLINE explicit PlaneStrings(WalkerBlock& walkers)
      : first_(std::as_writable_bytes(std::span(walkers.pack(0).first, 1)).data()) {}

  [[nodiscard]] HWY_INLINE std::uint64_t word(std::size_t plane, std::size_t index) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, at(plane, index), sizeof bits);
    return bits;
  }

  /// The 64 bits from `place` on.
  [[nodiscard]] HWY_INLINE std::uint64_t read(std::size_t plane, std::size_t place) const {
    return word(plane, place / 64) >> (place % 64) | word(plane, place / 64 + 1)
                                                         << 1U << (63 - place % 64);
  }

  /// Writes `bits` from `place` on, and clears the rest of the last word that they reach.
  HWY_INLINE void write(std::size_t plane, std::size_t place, std::uint64_t bits) const {
    const std::size_t used = place % 64;
    set(plane, place / 64,
        (word(plane, place / 64) & ((std::uint64_t{1} << used) - 1)) | bits << used);
    if (used != 0) set(plane, place / 64 + 1, bits >> (64 - used));
  }

 private:
  [[nodiscard]] HWY_INLINE std::byte* at(std::size_t plane, std::size_t index) const {
    return first_ + plane * WalkerBlock::kStride * sizeof(Plane) + index * sizeof(std::uint64_t);
  }
  HWY_INLINE void set(std::size_t plane, std::size_t index, std::uint64_t bits) const {
    std::memcpy(at(plane, index), &bits, sizeof bits);
  }

  std::byte* first_;
};

inline void restart(WalkerBlock& walkers, std::size_t walks, std::size_t first) {
  const PlaneStrings strings(walkers);
  const std::size_t planes = walkers.planes_per_pack();
  std::size_t living = 0;
  for (std::size_t index = 0; index * 64 < walks; ++index) {
    const std::uint64_t alive = strings.word(0, index);
    const BitPicker pick(alive);
    for (std::size_t plane = 1; plane < planes; ++plane)
      strings.write(plane, living, pick(strings.word(plane, index)));
    living += hwy::PopCount(alive);
  }
  for (std::size_t end = living; end < walks;) {
    for (std::size_t plane = 1; plane < planes; ++plane)
      strings.write(plane, end, strings.read(plane, first));
    const std::size_t copied = std::min<std::size_t>(64, living - first);
    end += copied;
    first = first + copied == living ? 0 : first + copied;
  }
  walkers.keep_first(walks);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
