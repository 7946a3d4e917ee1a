/// Where walks begin: one start, and a rule that names starts.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/model/board.hpp"
#include "knightwalk/model/chain.hpp"

namespace knightwalk {

class Model;

/// A given cell or state, or one that is picked at random from those that are not blocked or lost.
/// Model::require_start() checks that it suits a model.
///
/// Ordered by row, then column, with the uniform start last.
class Start {
 public:
  Start() = default;
  Start(Cell cell) : cell_(cell) {}  // NOLINT(*-explicit-*)
  Start(int row, int col) : cell_{row, col} {}
  Start(int row, int col, int layer) : coordinates_(3), cell_{row, col, layer} {}

  /// With as many coordinates as the board has.
  [[nodiscard]] static Start on(const Board& board, Cell cell) {
    Start start(cell);
    start.coordinates_ = static_cast<std::uint8_t>(board.dimensions());
    return start;
  }

  [[nodiscard]] static Start uniform() {
    Start start;
    start.uniform_ = true;
    return start;
  }

  [[nodiscard]] static Start state(State number) {
    Start start(static_cast<int>(number), 0);
    start.coordinates_ = 1;
    return start;
  }

  /// 1 for a state, and otherwise 2 or 3.
  [[nodiscard]] int coordinates() const { return coordinates_; }
  [[nodiscard]] bool is_uniform() const { return uniform_; }
  /// These two are meaningless for the uniform start.
  [[nodiscard]] Cell cell() const { return cell_; }
  [[nodiscard]] State state() const { return static_cast<State>(cell_.row); }
  [[nodiscard]] std::optional<Cell> fixed_cell() const {
    return uniform_ ? std::nullopt : std::optional(cell_);
  }

  /// The start on another cell, with as many coordinates.
  [[nodiscard]] Start moved_to(Cell cell) const {
    Start start = *this;
    start.cell_ = cell;
    return start;
  }

  /// Random streams and stores depend on what this adds, so it must never change.
  void add_to(Fingerprint& hash) const {
    hash.add(uniform_ ? -1 : cell_.row).add(cell_.col);
    if (coordinates_ == 3) hash.add(cell_.layer);
  }

  friend auto operator<=>(const Start&, const Start&) = default;

 private:
  bool uniform_ = false;
  std::uint8_t coordinates_ = 2;
  Cell cell_;
};

/// "3,4", "3,4,5", "17" or "uniform".
[[nodiscard]] std::string to_string(Start start);

/// Names starts in a way that suits models of any size.
class StartRule {
 public:
  StartRule(Start start) : start_(start) {}  // NOLINT(*-explicit-*)
  StartRule(int row, int col) : start_(row, col) {}
  /// Each open cell, or each state.
  [[nodiscard]] static StartRule all() { return {Kind::all, {}}; }
  /// Model::middle().
  [[nodiscard]] static StartRule center() { return {Kind::center, {}}; }

  /// "R,C", a chess square such as "a1", "corner", "center", "uniform" or "all". Throws BadInput
  /// for anything else. Model::parse_starts() also reads what is particular to a model.
  [[nodiscard]] static StartRule parse(std::string_view text);

  /// Nothing for all(). Throws BadInput if the start does not suit the model.
  [[nodiscard]] std::optional<Start> on(const Model& model) const;

  /// As Model::parse_starts() reads it.
  [[nodiscard]] std::string text() const;

  friend bool operator==(const StartRule&, const StartRule&) = default;

 private:
  enum class Kind { given, chess_square, center, all };
  StartRule(Kind kind, Start start) : kind_(kind), start_(start) {}

  Kind kind_ = Kind::given;
  Start start_;  // A chess square's row counts from the bottom.
};

}  // namespace knightwalk
