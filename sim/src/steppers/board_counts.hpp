/// The roles of a plain board that keep a number for each cell.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/src/random/binomial.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

class BoardStepper;

/// Rows or columns, from `first` up to but not including `end`.
struct Span {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool holds(int place) const {
    return static_cast<unsigned>(place - first) < static_cast<unsigned>(size());
  }
};

/// On one axis, which `place` and `offset` choose.
class Reach {
 public:
  Reach(int side, std::span<const Start> starts, int Cell::*place, const Moves& moves,
        int Move::*offset)
      : side_(side), lowest_(side) {
    for (const Start& start : starts) {
      lowest_ = std::min(lowest_, start.is_uniform() ? 0 : start.cell().*place);
      highest_ = std::max(highest_, start.is_uniform() ? side - 1 : start.cell().*place);
    }
    for (const Move& move : moves.list()) {
      back_ = std::max(back_, -(move.*offset));
      forth_ = std::max(forth_, move.*offset);
    }
  }

  /// Holds every walk that is still on the board, for up to `steps`.
  [[nodiscard]] Span within(std::int64_t steps) const {
    return {static_cast<int>(std::max<std::int64_t>(0, lowest_ - steps * back_)),
            static_cast<int>(std::min<std::int64_t>(side_, highest_ + 1 + steps * forth_))};
  }

 private:
  int side_;
  int lowest_;
  int highest_ = 0;
  int back_ = 0;
  int forth_ = 0;
};

/// Where the walks of some starts can be. The exact solvers work this out by code of their own.
struct BoardReach {
  BoardReach(const Board& board, const Moves& moves, std::span<const Start> starts)
      : rows(board.rows(), starts, &Cell::row, moves, &Move::rows),
        cols(board.cols(), starts, &Cell::col, moves, &Move::cols) {}

  [[nodiscard]] double cells_within(std::int64_t steps) const {
    return static_cast<double>(rows.within(steps).size()) * cols.within(steps).size();
  }

  Reach rows;
  Reach cols;
};

/// Walkers on one cell are interchangeable, so it is enough to draw how many take each move.
/// A Splitter has the two draws of Binomial.
class MultinomialStep {
 public:
  explicit MultinomialStep(const Moves& moves);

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

  std::vector<Fork> forks_;
  /// For each move, how many take it from each cell of the group.
  std::vector<std::array<std::uint64_t, kGroup>> takers_;
};

/// RowSpread documents the functions.
class BoardSpread {
 public:
  using Weights = Occupancy<BoardStepper, Probability>;

  explicit BoardSpread(const BoardStepper& stepper);

  template <class Splitter>
  void step(Occupancy<BoardStepper, std::uint64_t>& counts, Splitter& splitter,
            const Progress& poll);
  void step(Weights& weights, std::uint64_t population, Binomial& binomial, const Progress& poll);

  static double longest_odds(const Model& model);
  static double roundings(const Case& problem);
  static Cost cost(const Workload& work, bool is_refilled);

 private:
  /// `walkers(site)` leave each site, and `count` of them carry `amount(site, count)`.
  void step_sparsely(auto& occupancy, auto& splitter, auto walkers, auto amount);
  /// For when much of the board is occupied, by weights that share an exponent. They land on a
  /// plain array with a border, and only then is it asked which of them are still on the board.
  void step_densely(Weights& weights, std::uint64_t population, Binomial& binomial);
  [[nodiscard]] std::size_t dense_cells() const;

  const BoardStepper* stepper_;
  MultinomialStep multinomial_;
  Cell border_;
  std::size_t stride_;
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<double> dense_;
};

/// The estimate for each cell that the starts can reach. It is 0 on blocked cells.
class BoardMesh {
 public:
  /// The block's walks are the population.
  BoardMesh(const BoardStepper& stepper, const Block& block);

  /// Makes the estimates those for `step` steps, on the cells that later steps still need.
  void advance_to(std::int64_t step, int threads, const Progress& poll);

  [[nodiscard]] Probability from(const Start& start) const;

  /// Of one mesh that holds all of `starts`.
  static Cost cost(const Workload& work, std::span<const Start> starts);

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.row - rows_.first) * cols_.size() +
           (cell.col - cols_.first);
  }
  [[nodiscard]] Probability after_move(Cell from, const Move& move) const {
    const Cell to{from.row + move.rows, from.col + move.cols};
    return rows_.holds(to.row) && cols_.holds(to.col) ? before_[index(to)] : Probability();
  }
  /// Where every move leads to 0, or every move to 1, the draws could make no difference.
  [[nodiscard]] bool settles_without_draws(Cell cell);
  template <class Takers>
  [[nodiscard]] Probability mean_over_walkers(Cell cell, Takers takers) const;
  void advance_tile(std::int64_t step, Cell corner, Span needed, MultinomialStep& multinomial);

  const BoardStepper* stepper_;
  std::int64_t last_step_;
  StreamKey key_;
  std::uint64_t population_;
  BoardReach reach_;
  Span rows_;
  Span cols_;
  std::vector<Probability> now_;
  std::vector<Probability> before_;
};

}  // namespace knightwalk::sim_detail
