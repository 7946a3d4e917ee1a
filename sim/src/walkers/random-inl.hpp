// Blackman and Vigna's xoshiro256++, all of whose bits are of full quality.
#if defined(KNIGHTWALK_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_RANDOM_INL
#undef KNIGHTWALK_RANDOM_INL
#else
#define KNIGHTWALK_RANDOM_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "sim/src/walkers/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// One slice of the generators, held in registers.
class RandomSlices {
 public:
  HWY_INLINE RandomSlices(const RandomPlanes::Generators& from, std::size_t word)
      : s0_(load(from[0], word)),
        s1_(load(from[1], word)),
        s2_(load(from[2], word)),
        s3_(load(from[3], word)) {}

  HWY_INLINE Slice next() {
    const Slice result = hn::RotateRight<64 - 23>(s0_ + s3_) + s0_;
    const Slice mixed = s3_ ^ s1_;
    const Slice shifted = hn::ShiftLeft<17>(s1_);
    s1_ = hn::Xor3(s2_, s0_, s1_);
    s2_ = hn::Xor3(s2_, s0_, shifted);
    s0_ = s0_ ^ mixed;
    s3_ = hn::RotateRight<64 - 45>(mixed);
    return result;
  }

  HWY_INLINE void save(RandomPlanes::Generators& to, std::size_t word) const {
    store(s0_, to[0], word);
    store(s1_, to[1], word);
    store(s2_, to[2], word);
    store(s3_, to[3], word);
  }

 private:
  Slice s0_;
  Slice s1_;
  Slice s2_;
  Slice s3_;
};

HWY_NOINLINE inline void refill(RandomPlanes& random) {
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    RandomSlices first(random.generators[0], word);
    RandomSlices second(random.generators[1], word);
    RandomSlices third(random.generators[2], word);
    for (std::size_t plane = 0; plane < RandomPlanes::kPlanes; plane += 3) {
      store(first.next(), random.planes[plane], word);
      store(second.next(), random.planes[plane + 1], word);
      store(third.next(), random.planes[plane + 2], word);
    }
    first.save(random.generators[0], word);
    second.save(random.generators[1], word);
    third.save(random.generators[2], word);
  }
  random.used = 0;
}

/// That many fresh planes, which last until the next call.
HWY_INLINE const Plane* take(RandomPlanes& random, std::size_t count) {
  if (random.used + count > RandomPlanes::kPlanes) refill(random);
  random.used += count;
  return random.planes.data() + (random.used - count);
}

/// What `packs` calls of take() would give, in a row, with room to read as much for `most` packs.
HWY_INLINE const Plane* take_for_each(RandomPlanes& random, std::size_t count, std::size_t packs,
                                      std::size_t most) {
  const std::size_t left = RandomPlanes::kPlanes - random.used;
  if (left < count || left >= count * most) return take(random, count * packs);
  for (std::size_t pack = 0; pack < packs; ++pack)
    std::copy_n(take(random, count), count, random.joined.data() + pack * count);
  return random.joined.data();
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
