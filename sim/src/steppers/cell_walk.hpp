/// One walker on any board, by code that the exact solvers do not share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "knightwalk/model/kinds.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// Each move owns as many of the draws from 0 to the total weight as it weighs.
[[nodiscard]] inline Move move_at(const Moves& moves, std::int64_t draw) {
  if (std::cmp_equal(moves.total_weight(), moves.list().size())) return moves.list()[draw];
  for (const Move& move : moves.list()) {
    draw -= move.weight;
    if (draw < 0) return move;
  }
  return moves.list().back();
}

[[nodiscard]] inline bool is_open_cell(const Board& board, Cell cell) {
  const auto is_within = [](int place, int side) {
    return static_cast<unsigned>(place) < static_cast<unsigned>(side);
  };
  return is_within(cell.row, board.rows()) && is_within(cell.col, board.cols()) &&
         is_within(cell.layer, board.layers()) && !board.is_blocked(cell);
}

/// How far from the edges a cell must be for that many steps to stay on the board.
[[nodiscard]] inline Cell margin_for(const Moves& moves, int steps) {
  Cell margin;
  for (const Move& move : moves.list()) {
    margin = {std::max(margin.row, steps * std::abs(move.rows)),
              std::max(margin.col, steps * std::abs(move.cols)),
              std::max(margin.layer, steps * std::abs(move.layers))};
  }
  return margin;
}

enum class MoveResult : std::uint8_t { taken, loses, is_redrawn };

/// A move that is spent in place is taken too. It leaves `at` as it was, like one that loses.
[[nodiscard]] inline MoveResult try_move(const Board& board, Cell& at, const Move& move) {
  Cell to{at.row + move.rows, at.col + move.cols, at.layer + move.layers};
  if (is_open_cell(board, to)) {
    at = to;
    return MoveResult::taken;
  }
  const Lattice& rules = board.lattice();
  // The rules of the edges that the move crosses, or else that of the wall that it meets.
  bool is_lost = false;
  bool stays = false;
  bool is_redrawn = false;
  const auto meet = [&](Boundary rule) {
    is_lost = is_lost || rule == Boundary::lose;
    stays = stays || rule == Boundary::stay;
    is_redrawn = is_redrawn || rule == Boundary::redraw;
  };
  const auto wrapped = [&](int place, int side, Boundary rule) {
    if (place < 0 || place >= side) meet(rule);
    while (rule == Boundary::wrap && place < 0) place += side;
    while (rule == Boundary::wrap && place >= side) place -= side;
    return place;
  };
  to = {wrapped(to.row, board.rows(), rules.edges.rows),
        wrapped(to.col, board.cols(), rules.edges.cols),
        wrapped(to.layer, board.layers(), rules.edges.layers)};
  if (!is_lost && !stays && !is_redrawn && board.is_blocked(to)) meet(rules.walls);
  if (is_redrawn) return MoveResult::is_redrawn;
  if (stays) return MoveResult::taken;
  if (is_lost) return MoveResult::loses;
  at = to;
  return MoveResult::taken;
}

[[nodiscard]] inline bool can_be_drawn(const Board& board, Cell at, const Move& move) {
  return try_move(board, at, move) != MoveResult::is_redrawn;
}

/// Of a walk whose step ends on that open cell. `below(n)` draws from 0 to n - 1.
template <class Below>
[[nodiscard]] Fate fate_on_arrival(const Board& board, Cell at, Below& below) {
  if (board.is_target(at)) return Fate::succeeds;
  for (const auto& hazards : board.hazards()) {
    if (hazards->has(board.index_of(at)) && static_cast<double>(below(std::int64_t{1} << 53)) <
                                                hazards->at(board.index_of(at)).chance() * 0x1p53)
      return Fate::fails;
  }
  return Fate::goes_on;
}

/// As move_on_lattice(), where the weights of the moves differ from cell to cell.
template <class Below>
[[nodiscard]] bool move_by_conductance(const Board& board, const Moves& moves, Cell& at,
                                       Below& below) {
  const auto weight_of = [&](const Move& move) {
    Cell to = at;
    if (try_move(board, to, move) == MoveResult::is_redrawn) return 0.0;
    return move.weight * board.conductance_at(board.index_of(to));
  };
  double rest = 0;
  for (const Move& move : moves.list()) rest += weight_of(move);
  rest *= static_cast<double>(below(std::int64_t{1} << 53)) * 0x1p-53;
  Move drawn;
  for (const Move& move : moves.list()) {
    const double weight = weight_of(move);
    if (weight > 0) drawn = move;
    if ((rest -= weight) < 0) break;
  }
  return try_move(board, at, drawn) == MoveResult::taken;
}

/// Moves `at` at random. Returns whether the piece is still on the board.
template <class Below>
[[nodiscard]] bool move_on_lattice(const Board& board, const Moves& moves, Cell& at, Below& below) {
  if (board.lattice().conductances) return move_by_conductance(board, moves, at, below);
  MoveResult result = try_move(board, at, move_at(moves, below(moves.total_weight())));
  if (result != MoveResult::is_redrawn) return result == MoveResult::taken;
  std::int64_t allowed = 0;
  for (const Move& move : moves.list()) allowed += can_be_drawn(board, at, move) ? move.weight : 0;
  std::int64_t draw = allowed > 0 ? below(allowed) : 0;
  for (const Move& move : moves.list()) {
    if (!can_be_drawn(board, at, move) || (draw -= move.weight) >= 0) continue;
    result = try_move(board, at, move);
    break;
  }
  return result != MoveResult::loses;
}

/// The role Walk. The board and the piece must outlive it.
class CellWalk {
 public:
  CellWalk(const Board& board, const Moves& moves) : board_(&board), moves_(&moves) {}
  template <Stepper S>
  explicit CellWalk(const S& stepper) : CellWalk(stepper.board(), stepper.moves()) {}

  Fate begin(const Start& start, auto& below) {
    at_ = start.is_uniform() ? board_->open_cell(below(board_->open_cells())) : start.cell();
    const bool counts = board_->has_targets() && !board_->lattice().first_return;
    return counts && board_->is_target(at_) ? Fate::succeeds : Fate::goes_on;
  }

  Fate step(auto& below) {
    if (!board_->is_plain()) {
      return move_on_lattice(*board_, *moves_, at_, below) ? fate_on_arrival(*board_, at_, below)
                                                           : Fate::fails;
    }
    const Move move = move_at(*moves_, below(moves_->total_weight()));
    at_ = {at_.row + move.rows, at_.col + move.cols};
    return is_open_cell(*board_, at_) ? Fate::goes_on : Fate::fails;
  }

  [[nodiscard]] Cell cell() const { return at_; }

  static Cost cost(const Workload& work) {
    const BoardModel& place = *work.batch->model.geometry();
    const std::size_t tries = place.board.lattice().conductances ? place.moves.list().size() : 1;
    return {work.walk_steps() * 1e-8 * static_cast<double>(tries)};
  }

 private:
  const Board* board_;
  const Moves* moves_;
  Cell at_;
};

}  // namespace knightwalk::sim_detail
