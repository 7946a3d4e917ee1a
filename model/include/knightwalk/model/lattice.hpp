/// The rules that make a lattice of a board: its edges, walls, hazards, conductances and random
/// traps.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"

namespace knightwalk {

/// The chance of being lost when a step ends on a cell. It stands for its shortest decimal, so the
/// complement of 0.9999999999 is 1e-10 in all its digits.
class Hazard {
 public:
  Hazard() = default;
  /// Throws BadInput unless it is 0, or from kLeastHazard to 1.
  explicit Hazard(double chance);

  /// The inverse of packed(), for stores. Throws BadInput.
  [[nodiscard]] static Hazard unpacked(double packed);

  /// The chance, or else minus its complement if that is smaller.
  [[nodiscard]] double packed() const { return smaller_; }
  [[nodiscard]] double chance() const { return std::signbit(smaller_) ? 1 + smaller_ : smaller_; }
  [[nodiscard]] double complement() const {
    return std::signbit(smaller_) ? -smaller_ : 1 - smaller_;
  }

 private:
  double smaller_ = 0;
};

/// A hazard for each cell, by Board::index_of(). Those of 0 take almost no room.
class Hazards {
 public:
  Hazards() = default;
  /// In reading order. Throws BadInput as Hazard does.
  explicit Hazards(std::span<const double> chances);

  /// Cells must come in ascending order.
  void add(std::int64_t index, Hazard hazard);

  [[nodiscard]] bool has(std::int64_t index) const {
    const auto word = static_cast<std::size_t>(index / 64);
    return word < bits_.size() && ((bits_[word] >> (index % 64)) & 1U) != 0;
  }
  [[nodiscard]] Hazard at(std::int64_t index) const {
    return has(index) ? values_[count_before(index)] : Hazard();
  }

  /// Calls `visit(index, hazard)` for those above 0, from `first` up to `end`.
  template <class Visit>
  void for_each(std::int64_t first, std::int64_t end, Visit visit) const {
    if (first / 64 >= std::ssize(bits_)) return;
    std::size_t place = count_before(first);
    std::uint64_t unseen = ~std::uint64_t{0} << (first % 64);
    for (std::int64_t word = first / 64; word * 64 < end && word < std::ssize(bits_); ++word) {
      for (unseen &= bits_[word]; unseen != 0; unseen &= unseen - 1) {
        const std::int64_t index = word * 64 + std::countr_zero(unseen);
        if (index >= end) return;
        visit(index, values_[place++]);
      }
      unseen = ~std::uint64_t{0};
    }
  }

  /// How many cells have a hazard above 0.
  [[nodiscard]] std::size_t count() const { return values_.size(); }
  /// One past the last of those.
  [[nodiscard]] std::int64_t end() const {
    return bits_.empty() ? 0 : std::ssize(bits_) * 64 - std::countl_zero(bits_.back());
  }
  /// The least chance or complement that is above 0.
  [[nodiscard]] double least_chance() const { return least_chance_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  [[nodiscard]] std::size_t count_before(std::int64_t index) const {
    const std::uint64_t lower = (std::uint64_t{1} << (index % 64)) - 1;
    return before_word_[index / 64] + std::popcount(bits_[index / 64] & lower);
  }

  std::vector<std::uint64_t> bits_;
  std::vector<std::uint32_t> before_word_;
  std::vector<Hazard> values_;
  double least_chance_ = 1;
  std::uint64_t fingerprint_ = 0;
};

/// A factor for each cell, by Board::index_of(), on the weight of a move that lands there. A move
/// that loses the piece takes the factor of the cell that it leaves, so only their ratios matter.
/// Each stands for its shortest decimal.
class Conductances {
 public:
  /// Within these, no chance of a step underflows, whatever the weights and the hazards.
  static constexpr double kLeast = 1e-30;
  static constexpr double kGreatest = 1e30;

  /// In reading order. Throws BadInput as checked() does, or if all are 0.
  explicit Conductances(std::vector<double> values);

  /// Throws BadInput unless the value is 0, or from kLeast to kGreatest.
  static double checked(double value);

  [[nodiscard]] std::span<const double> values() const { return values_; }
  /// Of those above 0.
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double greatest() const { return greatest_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  std::vector<double> values_;
  double least_ = kGreatest;
  double greatest_ = 0;
  std::uint64_t fingerprint_ = 0;
};

/// What a move off the board, or onto a blocked cell, does.
enum class Boundary : std::uint8_t {
  lose,
  /// The piece comes in on the opposite side. It is only for edges.
  wrap,
  /// The step is spent in place.
  stay,
  /// The move is not among those that are drawn. A piece with none left stays.
  redraw,
};

inline constexpr std::array<Named<Boundary>, 4> kEdgeRules{{{"lose", Boundary::lose},
                                                            {"wrap", Boundary::wrap},
                                                            {"stay", Boundary::stay},
                                                            {"redraw", Boundary::redraw}}};
inline constexpr std::array<Named<Boundary>, 3> kWallRules{
    {{"lose", Boundary::lose}, {"stay", Boundary::stay}, {"redraw", Boundary::redraw}}};

/// A rule for each axis. Of the edges that one move crosses, a `redraw` edge decides before a
/// `stay` edge, and that before a `lose` edge: a move that is turned back loses no piece.
struct Edges {
  Edges(Boundary all = Boundary::lose) : Edges(all, all, all) {}  // NOLINT(*-explicit-*)
  Edges(Boundary of_rows, Boundary of_cols, Boundary of_layers = Boundary::lose)
      : rows(of_rows), cols(of_cols), layers(of_layers) {}

  [[nodiscard]] bool are_alike() const { return rows == cols && cols == layers; }
  [[nodiscard]] bool has(Boundary rule) const {
    return rows == rule || cols == rule || layers == rule;
  }
  friend bool operator==(const Edges&, const Edges&) = default;

  /// For a move past the first or the last row.
  Boundary rows;
  Boundary cols;
  /// A board of two dimensions sets this to `cols`.
  Boundary layers;
};

/// "wrap" if they are alike, and otherwise "wrap,lose" or "wrap,wrap,lose".
[[nodiscard]] std::string to_string(Edges edges, int dimensions);

/// In each layout, each cell but a fixed start holds a trap with the chance `density`. A problem's
/// value is the mean over the layouts. A layout's traps are among those of any greater density.
struct Traps {
  double density = 0;
  /// A trap is a hazard of this much, besides any that its cell has.
  double chance = 1;
  std::uint64_t layouts = 100;
  std::uint64_t seed = 1;
  /// Model::layout() sets these: which one layout it is, and the index of a start whose trap is
  /// left out.
  std::optional<std::uint64_t> layout{};
  std::int64_t cleared = -1;

  /// Whether that layout has a trap on the cell with that index, unless it is the start.
  [[nodiscard]] bool holds(std::uint64_t number, std::int64_t index) const;
};

struct Lattice {
  Edges edges{};
  Boundary walls = Boundary::lose;
  /// A step that ends on a target counts, whatever the hazard there.
  std::shared_ptr<const Hazards> hazards{};
  std::optional<Traps> traps{};
  /// Where the hazards were read from, for replay commands.
  std::string hazard_file{};
  /// A start on a target does not count until it has taken a step.
  bool first_return = false;
  std::shared_ptr<const Conductances> conductances{};
};

}  // namespace knightwalk
