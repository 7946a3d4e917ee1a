// Loses the walkers that stand on a blocked cell.
#if defined(KNIGHTWALK_HOLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_HOLES_INL
#undef KNIGHTWALK_HOLES_INL
#else
#define KNIGHTWALK_HOLES_INL
#endif

#include "sim/src/walkers/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// The planes of a position without the lowest bits of each coordinate.
struct TilePlanes {
  WalkerBlock::Pack cols;
  WalkerBlock::Pack rows;
  std::size_t col_bits;

  [[nodiscard]] const Plane& operator[](std::size_t bit) const {
    return bit < col_bits ? cols[bit] : rows[bit - col_bits];
  }
};

HWY_INLINE Slice lowest_bits(Slice slice) { return slice & (no_bits() - slice); }

/// In each word, the number that the planes hold for the one walker in `picked`; 0 if there is
/// none.
HWY_INLINE Slice number_of(WalkerBlock::Pack planes, int bits, Slice picked, std::size_t word) {
  Slice number = no_bits();
  for (int bit = bits; bit-- > 0;) {
    // A true comparison is all ones, so subtracting it adds 1.
    number = number + number -
             hn::VecFromMask(SliceTag(), (load(planes[bit], word) & picked) != no_bits());
  }
  return number;
}

/// Looks up the `near` walkers, one from each word at a time.
HWY_INLINE void look_up_few(const Plan& plan, WalkerBlock::Pack pack, Slice near,
                            std::size_t word) {
  const Board& board = plan.holes->board;
  Slice alive = load(pack[0], word);
  Plane rows;     // NOLINT(*-member-init): written before read, like the next two
  Plane cols;     // NOLINT(*-member-init)
  Plane blocked;  // NOLINT(*-member-init)
  while (!hn::AllTrue(SliceTag(), near == no_bits())) {
    const Slice picked = lowest_bits(near);
    near = near ^ picked;
    store(number_of(pack.from(1), plan.cols.bits, picked, word), cols, 0);
    store(number_of(pack.from(1 + plan.cols.bits), plan.rows.bits, picked, word), rows, 0);
    for (std::size_t i = 0; i < kSliceWords; ++i)
      blocked.words[i] =
          board.is_blocked({static_cast<int>(rows.words[i]), static_cast<int>(cols.words[i])})
              ? ~std::uint64_t{0}
              : 0;
    alive = hn::AndNot(picked & load(blocked, 0), alive);
  }
  store(alive, pack[0], word);
}

template <std::size_t kPacks>
HWY_INLINE bool any_has_the_shared_bits(const HoleMap& holes, WalkerBlock::Pack first) {
  constexpr std::size_t kSlices = kPacks * kPlaneSlices;
  const auto slice_of = [&](std::size_t offset, std::size_t slice) HWY_ATTR {
    return load(first.first[offset + slice / kPlaneSlices], slice % kPlaneSlices * kSliceWords);
  };
  Slices<kSlices> alike;
  for (std::size_t i = 0; i < kSlices; ++i) alike[i] = slice_of(0, i);
  for (const HoleMap::SharedBits& bits : holes.shared_bits) {
    for (const std::size_t offset : bits.set) {
      for (std::size_t i = 0; i < kSlices; ++i) alike[i] = alike[i] & slice_of(offset, i);
    }
    for (const std::size_t offset : bits.clear) {
      for (std::size_t i = 0; i < kSlices; ++i)
        alike[i] = hn::AndNot(slice_of(offset, i), alike[i]);
    }
    Slice any = no_bits();
    for (const Slice slice : alike) any = any | slice;
    if (hn::AllTrue(SliceTag(), any == no_bits())) return false;
  }
  return true;
}

inline void look_up_holes(const Plan& plan, WalkerBlock::Pack pack, Plane* wires) {
  // With more walkers than this near holes, the exact map is the quicker way.
  constexpr std::uint64_t kMostNear = kPackWalks / 4;
  const HoleMap& holes = *plan.holes;
  if (holes.tiles) {
    const int skipped_cols = std::min(holes.tile_bits, plan.cols.bits);
    const int skipped_rows = std::min(holes.tile_bits, plan.rows.bits);
    apply(*holes.tiles,
          TilePlanes{pack.from(1 + skipped_cols), pack.from(1 + plan.cols.bits + skipped_rows),
                     static_cast<std::size_t>(plan.cols.bits - skipped_cols)},
          wires);
    Slices<kPlaneSlices> near;
    Slice any = no_bits();
    for (std::size_t i = 0; i < kPlaneSlices; ++i) {
      near[i] = load(wires[holes.tiles->outputs.front()], i * kSliceWords) &
                load(pack[0], i * kSliceWords);
      any = any | near[i];
    }
    if (hn::AllTrue(SliceTag(), any == no_bits())) return;
    Slice count = no_bits();
    for (const Slice slice : near) count = count + count_bits(slice);
    if (hn::GetLane(hn::SumOfLanes(SliceTag(), count)) <= kMostNear) {
      for (std::size_t i = 0; i < kPlaneSlices; ++i)
        look_up_few(plan, pack, near[i], i * kSliceWords);
      return;
    }
  }
  apply(holes.exact, pack.from(1), wires);
  const Plane& blocked = wires[holes.exact.outputs.front()];
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
    store(hn::AndNot(load(blocked, word), load(pack[0], word)), pack[0], word);
}

/// In that many packs from `first` on.
template <std::size_t kPacks>
HWY_INLINE void lose_on_holes(const Plan& plan, WalkerBlock::Pack first, Plane* wires) {
  if (!any_has_the_shared_bits<kPacks>(*plan.holes, first)) return;
  for (std::size_t pack = 0; pack < kPacks; ++pack)
    look_up_holes(plan, {first.first + pack}, wires);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
