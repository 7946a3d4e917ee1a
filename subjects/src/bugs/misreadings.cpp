#include <algorithm>
#include <stdexcept>

#include "knightwalk/base/limits.hpp"
#include "subjects/src/bugs/faulty.hpp"

namespace knightwalk::subjects_detail {
namespace {

Moves without_first(const Moves& moves) {
  const auto list = moves.list();
  if (list.size() == 1) return Moves(std::vector<Move>{{0, 0}});
  return Moves(std::vector<Move>(list.begin() + 1, list.end()));
}

Moves with_first_twice(const Moves& moves) {
  std::vector<Move> list(moves.list().begin(), moves.list().end());
  list.front().weight = std::min(2 * list.front().weight, kMaxWeight);
  return Moves(std::move(list));
}

Board one_larger(const Board& board) {
  return {std::min(board.rows() + 1, kMaxSide), std::min(board.cols() + 1, kMaxSide),
          board.blocked_cells()};
}

Board transposed(const Board& board) {
  std::vector<Cell> holes = board.blocked_cells();
  for (Cell& hole : holes) std::swap(hole.row, hole.col);
  return {board.cols(), board.rows(), holes};
}

Steps one_more(const Steps& steps) {
  std::vector<std::int64_t> counts(steps.list().begin(), steps.list().end());
  for (std::int64_t& count : counts) count += count == kEndless ? 0 : 1;
  return Steps(std::move(counts));
}

Batch misread(Batch batch, Bug bug) {
  switch (bug) {
    case Bug::missing_move:
      batch.moves = without_first(batch.moves);
      break;
    case Bug::doubled_move:
      batch.moves = with_first_twice(batch.moves);
      break;
    case Bug::edge_off_by_one:
      batch.board = one_larger(batch.board);
      break;
    case Bug::swapped_axes:
      batch.board = transposed(batch.board);
      break;
    case Bug::extra_step:
      batch.steps = one_more(batch.steps);
      break;
    default:
      throw std::logic_error("not a misreading");
  }
  return batch;
}

bool is_lost_at_once(const Board& board, Start start) {
  const Cell cell = start.cell();
  return !start.is_uniform() &&
         (cell.row >= board.rows() || cell.col >= board.cols() || board.is_blocked(cell));
}

}  // namespace

Solver::Answers solve_misread(const Batch& batch, Bug bug, const Progress& progress) {
  Batch wrong = misread(batch, bug);
  std::erase_if(wrong.starts, [&](Start start) { return is_lost_at_once(wrong.board, start); });
  Solver::Answers solved = solve(wrong, ExactMethod::automatic, progress);

  Solver::Answers answers(batch.starts.size(), {batch.steps});
  auto next = solved.begin();
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!is_lost_at_once(wrong.board, batch.starts[i])) answers[i].values = (next++)->values;
  }
  return answers;
}

}  // namespace knightwalk::subjects_detail
