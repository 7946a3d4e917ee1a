/// Weighted walks on a plain board, which draw each move from an alias table.
#pragma once

#include "sim/src/random/alias_table.hpp"
#include "sim/src/steppers/board_counts.hpp"
#include <boost/container_hash/hash.hpp>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace knightwalk::sim_detail {

/// The rectangle that a problem's walks can reach, with a closed margin around it. Its places are
/// numbered so that each move adds a constant.
class Window {
 public:
  explicit Window(const Problem& problem);

  /// The start for which a window is made. It is the uniform one if much of the board is reached
  /// anyway, so that other starts can use the same window. No result depends on that.
  [[nodiscard]] static Start scope_of(const Problem& problem);
  /// About how many places the window of that problem has.
  [[nodiscard]] static double places_for(const Problem& problem);

  /// Whether it is the window of that problem, on the same board with the same piece.
  [[nodiscard]] bool serves(const Problem& problem) const {
    return problem.steps == problem_.steps && scope_of(problem) == problem_.start;
  }
  /// The problem that it was made for, from its scope.
  [[nodiscard]] const Problem& problem() const { return problem_; }

  [[nodiscard]] std::uint32_t place(Cell cell) const {
    return (cell.row - rows_.first + row_margin_) * stride_ + cell.col - cols_.first + col_margin_;
  }
  [[nodiscard]] std::uint32_t any_open_place(RandomWords& random) const {
    const Board& board = problem_.board;
    return place(board.open_cell(static_cast<std::int64_t>(random.below(board.open_cells()))));
  }
  /// For each place, 1 if it is an open cell, and otherwise 0.
  [[nodiscard]] std::span<const std::uint8_t> open() const { return open_; }
  /// What each move adds to a place, modulo 2^32.
  [[nodiscard]] std::span<const std::uint32_t> offsets() const { return offsets_; }

 private:
  Problem problem_;
  Span rows_;
  Span cols_;
  int row_margin_ = 0;
  int col_margin_ = 0;
  int stride_ = 0;
  std::vector<std::uint8_t> open_;
  std::vector<std::uint32_t> offsets_;
};

/// For each place, roughly the chance to survive the steps that are left.
///
/// Any guide gives an unbiased estimate if it is above 0 wherever a walk can survive. A better one
/// only gives less variance.
class Guide {
 public:
  /// A chance, as a biased binary exponent above kMantissaBits of mantissa. 0 stands for 0.
  using Code = std::uint32_t;
  static constexpr unsigned kMantissaBits = 7;

  /// It has one level, on which every open cell is alike. That is Rosenbluth's method.
  [[nodiscard]] static Guide flat(const Window& window);
  /// From a mesh with a small population and a fixed seed.
  [[nodiscard]] static Guide by_mesh(const BoardStepper& stepper, const Window& window, const Progress& progress);

  [[nodiscard]] std::size_t levels() const { return levels_.size(); }
  /// The level that serves when that many steps are left after the move.
  [[nodiscard]] std::size_t level_for(std::int64_t steps_left) const;
  [[nodiscard]] Code at(std::size_t level, std::uint32_t place) const {
    return levels_[level][place];
  }

 private:
  std::vector<std::vector<Code>> levels_;
  int level_bits_ = 1;
};

/// Picks a move in proportion to its chance times the guide where it lands, and multiplies the
/// walk's weight by its true chance over that one. At a dead end the weight becomes 0.
class Proposal {
 public:
  /// A step changes a weight by less than 2^60, unless it becomes 0, so a double lasts this long.
  static constexpr std::int64_t kStepsInADouble = 16;

  Proposal(Window window, Guide guide);

  [[nodiscard]] const Window& window() const { return window_; }

  /// Picks cells in proportion to the guide for that many steps, and sets the weights to match.
  void draw_uniform_starts(std::int64_t steps, std::span<std::uint32_t> places,
                           std::span<double> weights, RandomWords& random);

  /// Moves every walk once. `steps_left` is what remains after that.
  void step(std::int64_t steps_left, std::span<std::uint32_t> places, std::span<double> weights,
            RandomWords& random);

 private:
  struct [[gnu::packed]] Outcome {
    double factor;
    std::uint32_t offset;
  };
  using Codes = std::vector<Guide::Code>;

  /// Rows are made when a walk first needs them. Places with like surroundings share one.
  [[gnu::noinline]] std::uint32_t make_row(std::size_t level, std::uint32_t place);
  void forget_rows();

  Window window_;
  Guide guide_;
  AliasTable<Outcome> table_;
  /// By level and place; 0 until it is made.
  std::vector<std::vector<std::uint32_t>> rows_;
  std::unordered_map<Codes, std::uint32_t, boost::hash<Codes>> row_of_codes_;
  Codes codes_;
  std::vector<double> chances_;
  /// Of the guide on that level, over the places before each.
  std::vector<std::uint64_t> start_sums_;
  std::size_t start_level_ = 0;
};

/// RowWeightedCrowd documents the functions.
class BoardWeightedCrowd {
 public:
  static constexpr std::uint64_t kMostWalks = 256;

  BoardWeightedCrowd(const BoardStepper& stepper, Steering steering) : stepper_(&stepper), steering_(steering) {}

  void begin(const Block& block, std::uint64_t group, std::size_t walks, std::int64_t horizon);
  bool step(std::int64_t steps_left);

  void for_each_weight(const auto& take) const {
    for (std::size_t i = 0; i < walks_; ++i) {
      if (recent_[i] != 0) take(earlier_.empty() ? recent_[i] : earlier_[i] * recent_[i]);
    }
  }

  static Cost cost(const Workload& work, Steering steering);

 private:
  /// Makes room in the doubles. Returns whether any weight is above 0.
  bool fold();

  const BoardStepper* stepper_;
  Steering steering_;
  std::optional<Proposal> proposal_;
  RandomWords random_{{}};
  std::size_t walks_ = 0;
  std::int64_t steps_in_recent_ = 0;
  std::array<std::uint32_t, kMostWalks> places_{};
  /// Each weight is a double, which steps multiply, times a part whose range has no limit.
  std::array<double, kMostWalks> recent_{};
  std::vector<Probability> earlier_;
};

}  // namespace knightwalk::sim_detail
