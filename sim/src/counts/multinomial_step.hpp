#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"
#include "sim/src/counts/binomial.hpp"

namespace knightwalk::sim_detail {

/// Takes one step with all the walkers. Those on one cell are interchangeable, so it is enough to
/// draw how many take each move. A Splitter has the two draws of Binomial.
class MultinomialStep {
 public:
  MultinomialStep(Board board, Moves moves);

  /// `walkers(site)` leave each site. Calls `take(site, takers)`, where `takers(move)` is how many
  /// of them take that move.
  template <class Sites, class Splitter, class Walkers, class Take>
  void spread(const Sites& sites, Splitter& splitter, Walkers walkers, Take take) {
    for (std::size_t first = 0; first < sites.size(); first += kGroup) {
      const std::size_t group = std::min(kGroup, sites.size() - first);
      for (std::size_t i = 0; i < group; ++i) takers_[0][i] = walkers(sites[first + i]);
      for (const Fork& fork : forks_) {
        splitter.split(std::span(takers_[fork.first]).first(group), takers_[fork.second],
                       fork.first_weight, fork.weight);
      }
      for (std::size_t i = 0; i < group; ++i)
        take(sites[first + i], [&](std::size_t move) { return takers_[move][i]; });
    }
  }

  /// The same, but calls `land(site, cell, count)` for each open cell that some of them reach, and
  /// `lose(site, count)` if any are lost.
  template <class Sites, class Splitter, class Walkers, class Land, class Lose>
  void step(const Sites& sites, Splitter& splitter, Walkers walkers, Land land, Lose lose) {
    const std::span<const Move> moves = moves_.list();
    spread(sites, splitter, walkers, [&](const auto site, auto takers) {
      std::uint64_t lost = 0;
      for (std::size_t move = 0; move < moves.size(); ++move) {
        const Cell to{site.cell.row + moves[move].rows, site.cell.col + moves[move].cols};
        const std::uint64_t count = takers(move);
        if (!is_open(to)) {
          lost += count;
        } else if (count > 0) {
          land(site, to, count);
        }
      }
      if (lost > 0) lose(site, lost);
    });
  }

 private:
  /// The draws of one cell wait for each other, so those of several cells take turns.
  static constexpr std::size_t kGroup = 16;

  /// Shares the walkers of a run of moves between its two halves, each named by its first move.
  struct Fork {
    std::size_t first;
    std::size_t second;
    std::uint64_t first_weight;
    std::uint64_t weight;
  };

  [[nodiscard]] bool is_open(Cell cell) const {
    return static_cast<unsigned>(cell.row) < static_cast<unsigned>(board_.rows()) &&
           static_cast<unsigned>(cell.col) < static_cast<unsigned>(board_.cols()) &&
           !board_.is_blocked(cell);
  }

  Board board_;
  Moves moves_;
  std::vector<Fork> forks_;
  /// For each move, how many take it from each cell of the group.
  std::vector<std::array<std::uint64_t, kGroup>> takers_;
};

}  // namespace knightwalk::sim_detail
