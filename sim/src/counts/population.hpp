/// Walkers held as a count for each cell, at a cost that goes by the cells and not by the walks.
#pragma once

#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/cell_cost.hpp"
#include "sim/src/counts/multinomial_step.hpp"

namespace knightwalk::sim_detail {

/// Puts each walker on any of `places` places from `first` on, and calls `land(place, count)`.
template <class Splitter, class Land>
void scatter(std::int64_t first, std::int64_t places, std::uint64_t walkers, Splitter& splitter,
             const Land& land) {
  if (walkers == 0) return;
  if (places == 1) return land(first, walkers);
  const std::int64_t half = places / 2;
  const std::uint64_t in_half = splitter(walkers, half, places);
  scatter(first, half, in_half, splitter, land);
  scatter(first + half, places - half, walkers - in_half, splitter, land);
}

/// A kernel that counts survivors. The Splitter shares a cell's walkers among the moves.
template <class Splitter>
class Population {
 public:
  Population(const Board& board, const Moves& moves) : board_(board), multinomial_(board, moves) {}

  void operator()(const Block& block, BlockResult& found) {
    Splitter splitter(block.key);
    arrivals_.begin(board_);
    if (block.start.is_uniform()) {
      scatter(0, board_.open_cells(), block.walks, splitter,
              [&](std::int64_t index, std::uint64_t count) {
                arrivals_.add(board_.open_cell(index), count);
              });
    } else {
      arrivals_.add(block.start.cell(), block.walks);
    }

    std::uint64_t survivors = block.walks;
    const auto walkers = [](const auto& site) { return site.amount; };
    const auto land = [&](const auto&, Cell cell, std::uint64_t count) {
      arrivals_.add(cell, count);
    };
    const auto lose = [&](const auto&, std::uint64_t count) { survivors -= count; };
    const Steps& steps = *block.steps;
    std::vector<Site<std::uint64_t>> sites;
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size() && survivors > 0; ++listed) {
      for (; step < steps[listed] && survivors > 0; ++step) {
        block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
        arrivals_.move_into(sites);
        multinomial_.step(sites, splitter, walkers, land, lose);
      }
      found.add_survivors(listed, survivors);
    }
  }

 private:
  Board board_;
  MultinomialStep multinomial_;
  Arrivals<std::uint64_t> arrivals_;
};

}  // namespace knightwalk::sim_detail
