/// The starts of a grid.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "knightwalk/model/start.hpp"

namespace knightwalk {

/// Names starts in a way that suits boards of any size.
class StartRule {
 public:
  StartRule(Start start) : start_(start) {}  // NOLINT(*-explicit-*)
  StartRule(int row, int col) : start_(row, col) {}
  /// Each open cell, or each state.
  [[nodiscard]] static StartRule all() { return {Kind::all, {}}; }
  /// Row rows / 2, column cols / 2, layer layers / 2.
  [[nodiscard]] static StartRule center() { return {Kind::center, {}}; }

  /// "R,C", a chess square such as "a1", "corner", "center", "uniform" or "all".
  /// Throws std::invalid_argument for anything else.
  [[nodiscard]] static StartRule parse(std::string_view text);

  /// The same, but it finds the corner of a box, and on a chain it reads "uniform", "all", or what
  /// parse_states() does.
  [[nodiscard]] static std::vector<StartRule> parse(std::string_view text, const Board& board);

  /// Nothing for all(). Throws std::invalid_argument if the start is not an open cell.
  [[nodiscard]] std::optional<Start> on(const Board& board) const;

  /// As parse() reads it.
  [[nodiscard]] std::string text() const;

 private:
  enum class Kind { given, chess_square, center, all };
  StartRule(Kind kind, Start start) : kind_(kind), start_(start) {}

  Kind kind_ = Kind::given;
  Start start_;  // A chess square's row counts from the bottom.
};

/// The starts that some rules give on one board: ascending, distinct, and not held in memory if
/// they are all its cells.
class StartList {
 public:
  StartList(const Board& board, std::span<const StartRule> rules);

  [[nodiscard]] std::uint64_t size() const { return every_cell_ + named_.size(); }
  /// Up to `most` starts, from the one numbered `first`.
  [[nodiscard]] std::vector<Start> part(std::uint64_t first, std::uint64_t most) const;

 private:
  Board board_;
  std::uint64_t every_cell_ = 0;
  std::vector<Start> named_;
};

}  // namespace knightwalk
