/// From the totals of plain walks to the layers of a block's result.
#pragma once

#include <vector>

#include "knightwalk/base/sums.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/sim/sampler.hpp"

namespace knightwalk::sim_detail {

/// What walks came to at each listed step. For a probability, a walk that counts comes to 1.
class WalkSums {
 public:
  explicit WalkSums(std::size_t listed) : at_(listed), from_(listed) {}

  /// The totals of some walks, and their squares, at that listed step or from it on.
  void add(std::size_t listed, double totals, double squares) { at_[listed].add(totals, squares); }
  void add_from(std::size_t listed, double total) { from_[listed].add(total, total * total); }

  /// One for each listed step. `longest` is the last of them.
  [[nodiscard]] std::vector<Sample> samples(const Case& longest, std::uint64_t walks) const;

  /// For ever: the walks that were cut off, each at its discount; and whether any never ends.
  double cut_off = 0;
  bool is_endless = false;

 private:
  struct Sums {
    KahanSum totals;
    KahanSum squares;

    void add(double some_totals, double some_squares) {
      totals.add(some_totals);
      squares.add(some_squares);
    }
  };

  std::vector<Sums> at_;
  std::vector<Sums> from_;
};

/// Puts a sample of the block's walks in the slots of that listed step.
void record(const Sample& sample, const Block& block, std::size_t listed, BlockResult& found);

}  // namespace knightwalk::sim_detail
