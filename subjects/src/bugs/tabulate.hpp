/// The plain bottom-up solver that people write, with the rule and the number type left open.
#pragma once

#include <vector>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::subjects_detail {

template <class Value>
class Sheet {
 public:
  Sheet(const Board& board, Value value) : board_(&board), values_(board.cells(), value) {}

  Value& operator[](Cell cell) { return values_[index(cell)]; }

  /// Null if the move loses the piece.
  [[nodiscard]] const Value* after(Cell from, const Move& move) const {
    const Cell to{from.row + move.rows, from.col + move.cols};
    const bool inside =
        to.row >= 0 && to.row < board_->rows() && to.col >= 0 && to.col < board_->cols();
    return inside && !board_->is_blocked(to) ? &values_[index(to)] : nullptr;
  }

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.row) * board_->cols() + cell.col;
  }

  const Board* board_;
  std::vector<Value> values_;
};

/// Refuses a job of that many cell updates and bytes, if it is too large.
inline void require_modest(const Batch& batch, double updates, double bytes) {
  constexpr std::string_view kRemedy = "it covers the whole board, so give it a smaller one";
  require_memory(bytes, "the planted solver", kRemedy);
  require_time(1e-8 * updates * static_cast<double>(batch.moves.list().size()),
               "the planted solver", kRemedy);
}

/// The answer from a start, given `from_cell`.
template <class FromCell>
Probability answer_from(const Board& board, Start start, FromCell from_cell) {
  if (!start.is_uniform()) return from_cell(start.cell());
  Probability sum;
  for (std::int64_t i = 0; i < board.open_cells(); ++i) sum += from_cell(board.open_cell(i));
  return sum / static_cast<double>(board.open_cells());
}

/// The right rule.
template <class Value>
Value weighted_mean(const Sheet<Value>& before, const Moves& moves, Cell from) {
  Value sum{};
  for (const Move& move : moves.list()) {
    if (const Value* next = before.after(from, move)) sum += *next * Value(move.weight);
  }
  return sum / Value(moves.total_weight());
}

/// `rule(sheet, cell, step)` gives a cell's next value, and `read(value, step)` its answer.
template <class Value, class Rule, class Read>
Solver::Answers tabulate(const Batch& batch, const Progress& progress, Value first, Rule rule,
                         Read read) {
  const Board& board = batch.board;
  const auto cells = static_cast<double>(board.cells());
  const auto last = static_cast<double>(batch.steps.last());
  require_modest(batch, cells * last, 2 * cells * sizeof(Value));
  Sheet<Value> now(board, first);
  Sheet<Value> next = now;
  Solver::Answers answers(batch.starts.size(), {batch.steps});
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    while (step < batch.steps[listed]) {
      if (progress) progress(static_cast<double>(step) / last);
      ++step;
      for (std::int64_t i = 0; i < board.open_cells(); ++i) {
        const Cell cell = board.open_cell(i);
        next[cell] = rule(now, cell, step);
      }
      std::swap(now, next);
    }
    for (std::size_t i = 0; i < answers.size(); ++i) {
      answers[i].values[listed] = answer_from(
          board, batch.starts[i], [&](Cell cell) -> Probability { return read(now[cell], step); });
    }
  }
  return answers;
}

inline constexpr auto kAsItIs = [](auto value, std::int64_t /*step*/) { return value; };

}  // namespace knightwalk::subjects_detail
