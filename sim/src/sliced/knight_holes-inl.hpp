// The knight's steps on a board with blocked cells.
#if defined(KNIGHTWALK_KNIGHT_HOLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_KNIGHT_HOLES_INL
#undef KNIGHTWALK_KNIGHT_HOLES_INL
#else
#define KNIGHTWALK_KNIGHT_HOLES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>

#include "sim/src/sliced/knight-inl.hpp"
#include "sim/src/sliced/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// Takes the steps of one pack, HoleMap::kDashSteps at a time.
///
/// Such a *dash* ignores the holes. The few walkers that are near one halfway are then retraced,
/// one by one and with the same moves, to see if they met it.
class Dash {
 public:
  static constexpr std::size_t kSteps = HoleMap::kDashSteps;

  HWY_INLINE Dash(const BoardPlan& plan, Workspace& work, SurvivorCounter& counter)
      : plan_(&plan), work_(&work), counter_(&counter) {
    const int cols = plan.holes->board.cols();
    for (unsigned move = 0; move < offsets_.size(); ++move) {
      const int across = (move & 1U) != 0 ? 2 : 1;
      offsets_[move] = ((move & 2U) != 0 ? -across : across) +
                       ((move & 4U) != 0 ? across - 3 : 3 - across) * cols;
    }
  }

  /// `done` is the number of steps that the run has taken.
  HWY_INLINE void operator()(WalkerBlock::Pack pack, std::size_t done) {
    const HoleMap& holes = *plan_->holes;
    const WalkerBlock::Pack halfway = work_->walkers.spare_pack();
    moves_ = take(work_->random, kBitsPerMove * kSteps);
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
      take_steps<kHalf>(pack, halfway, 0, word,
                        [&](std::size_t step, Slice sideways, Slice upright) HWY_ATTR {
                          store(sideways | upright, lost_[step], word);
                          store(no_bits(), lost_[kHalf + step], word);
                        });
    }
    Slices<kPlaneSlices> near;
    const std::uint64_t count =
        find_in_tiles(*holes.surroundings, halfway, pack[0], work_->wires.data(), near);
    if (count > holes.most_retraced) return step_by_step(pack, done);
    if (count > 0) retrace(pack, near);
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
      Slice alive = load(pack[0], word);
      HWY_UNROLL(4)
      for (std::size_t step = 0; step < kHalf; ++step) {
        alive = hn::AndNot(load(lost_[step], word), alive);
        counter_->add(done + step, alive);
      }
      take_steps<kHalf>(halfway, pack, kHalf, word,
                        [&](std::size_t step, Slice sideways, Slice upright) HWY_ATTR {
                          alive = where_neither(alive, sideways, upright);
                          alive = hn::AndNot(load(lost_[kHalf + step], word), alive);
                          counter_->add(done + kHalf + step, alive);
                        });
      store(alive, pack[0], word);
    }
  }

 private:
  static constexpr std::size_t kHalf = kSteps / 2;

  template <std::size_t kCount>
  HWY_INLINE void take_steps(WalkerBlock::Pack from, WalkerBlock::Pack to, std::size_t first,
                             std::size_t word, auto lose) const {
    Slices<kBitsPerMove * kCount> moves;
    for (std::size_t i = 0; i < kBitsPerMove * kCount; ++i)
      moves[i] = load(moves_[kBitsPerMove * first + i], word);
    leap<kCount, 0>(*plan_, from, to, moves, word, lose);
  }

  HWY_NOINLINE void step_by_step(WalkerBlock::Pack pack, std::size_t done) {
    for (std::size_t step = 0; step < kSteps; ++step) {
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        take_steps<1>(pack, pack, step, word,
                      [&](std::size_t /*step*/, Slice sideways, Slice upright) HWY_ATTR {
                        store(where_neither(load(pack[0], word), sideways, upright), pack[0], word);
                      });
      }
      lose_on_holes(*plan_, pack, work_->wires.data());
      counter_->add(done + step, pack[0]);
    }
  }

  /// Adds to `lost_` those of the `near` that meet a hole.
  HWY_NOINLINE void retrace(WalkerBlock::Pack pack, const Slice* near) {
    // Room for a slice beyond the last walker.
    std::array<std::uint64_t, kPackWalks + kPlaneWords> paths;    // NOLINT(*-member-init)
    std::array<std::uint64_t, kPackWalks + kPlaneWords> walkers;  // NOLINT(*-member-init)
    const int position_bits = plan_->position_bits();
    std::size_t count = 0;
    for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords) {
      const Slice first = hn::ShiftLeft<6>(hn::Iota(SliceTag(), word));
      for (Slice left = near[i]; !hn::AllTrue(SliceTag(), left == no_bits());) {
        const Slice picked = lowest_bits(left);
        left = left ^ picked;
        const Slice path = hn::ShiftLeftSame(number_of(moves_, kBitsPerMove * kSteps, picked, word),
                                             position_bits) |
                           number_of(pack.from(1), position_bits, picked, word);
        const auto is_picked = picked != no_bits();
        store_picked(path, is_picked, SliceTag(), &paths[count]);
        count += store_picked(first + count_bits(picked - hn::Set(SliceTag(), 1)), is_picked,
                              SliceTag(), &walkers[count]);
      }
    }
    const Board& board = plan_->holes->board;
    const int col_bits = plan_->cols.bits;
    const std::size_t cols = board.cols();
    const std::size_t last = board.cells() - 1;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t position = paths[i] & ((std::uint64_t{1} << position_bits) - 1);
      const std::uint64_t moves = paths[i] >> position_bits;
      std::size_t cell = (position >> col_bits) * cols + (position & ((1U << col_bits) - 1));
      unsigned met = 0;
      HWY_UNROLL(8)
      for (std::size_t step = 0; step < kSteps; ++step) {
        cell += offsets_[moves >> kBitsPerMove * step & 7U];
        // Once a walker has left the board, it does not matter what it seems to meet.
        met |= static_cast<unsigned>(board.is_blocked_at(std::min(cell, last))) << step;
      }
      if (met != 0)
        lost_[std::countr_zero(met)].words[walkers[i] / 64] |= std::uint64_t{1} << walkers[i] % 64;
    }
  }

  const BoardPlan* plan_;
  Workspace* work_;
  SurvivorCounter* counter_;
  /// What each move adds to a cell's index.
  std::array<std::ptrdiff_t, 8> offsets_{};
  const Plane* moves_ = nullptr;
  /// Who meets a hole in each step, or an edge in the first half.
  std::array<Plane, kSteps> lost_{};
};

inline void advance_knights_among_holes(const BoardPlan& plan, Workspace& work,
                                        std::span<std::uint64_t> alive_after, unsigned counted) {
  SurvivorCounter counter(alive_after.size(), counted);
  if (alive_after.size() >= Dash::kSteps) {
    Dash dash(plan, work, counter);
    for (std::size_t index = 0; index < work.walkers.packs(); ++index) {
      for (std::size_t done = 0; done < alive_after.size(); done += Dash::kSteps)
        dash(work.walkers.pack(index), done);
    }
    return counter.write_to(alive_after);
  }
  const auto on_the_plain_board = knight_kernel(plan);
  for (std::size_t step = 0; step < alive_after.size(); ++step) {
    on_the_plain_board(plan, work, alive_after.first(1), 0);
    for (std::size_t index = 0; index < work.walkers.packs(); ++index) {
      lose_on_holes(plan, work.walkers.pack(index), work.wires.data());
      counter.add(step, work.walkers.pack(index)[0]);
    }
  }
  counter.write_to(alive_after);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
