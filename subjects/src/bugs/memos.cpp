#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "knightwalk/base/errors.hpp"
#include "subjects/src/bugs/faulty.hpp"
#include "subjects/src/bugs/tabulate.hpp"

namespace knightwalk::subjects_detail {
namespace {

using Memo = std::unordered_map<std::string, Probability>;

/// Whatever the memo holds under a state's key is taken for its value.
Solver::Answers through_memo(const Batch& batch, const Progress& progress, Memo& memo,
                             std::string_view separator) {
  constexpr double kBytesPerEntry = 100;
  const double entries =
      static_cast<double>(batch.board.cells()) * static_cast<double>(batch.steps.last());
  require_modest(batch, entries, entries * kBytesPerEntry);
  const auto rule = [&](const Sheet<Probability>& before, Cell from, std::int64_t step) {
    return memo
        .try_emplace(fmt::format("{1}{0}{2}{0}{3}", separator, from.row, from.col, step),
                     weighted_mean(before, batch.moves, from))
        .first->second;
  };
  return tabulate(batch, progress, Probability(1.0), rule, kAsItIs);
}

using CellMemo = Sheet<std::optional<double>>;

double recall(const Moves& moves, Cell from, std::int64_t left, CellMemo& memo) {
  if (left == 0) return 1;
  if (memo[from]) return *memo[from];
  double sum = 0;
  // Up the list, as people write it: the order decides which steps the memo is filled with.
  for (auto move = moves.list().rbegin(); move != moves.list().rend(); ++move) {
    if (memo.after(from, *move) == nullptr) continue;
    sum += move->weight *
           recall(moves, {from.row + move->rows, from.col + move->cols}, left - 1, memo);
  }
  return memo[from].emplace(sum / static_cast<double>(moves.total_weight()));
}

Probability without_steps_in_the_key(const Case& problem) {
  constexpr std::int64_t kDeepest = 10'000;
  if (problem.steps > kDeepest) {
    throw BadInput(fmt::format(
        "the planted bug memo-without-steps recurses, so it takes at most {} steps; ask for fewer",
        grouped(kDeepest)));
  }
  const auto cells = static_cast<double>(problem.board.cells());
  require_modest(batch_of(problem), problem.start.is_uniform() ? cells * cells : cells,
                 cells * sizeof(std::optional<double>));
  return answer_from(problem.board, problem.start, [&](Cell cell) {
    CellMemo memo(problem.board, std::nullopt);
    return recall(problem.moves, cell, problem.steps, memo);
  });
}

}  // namespace

Solver::BatchFunction faulty_memo(Bug bug) {
  switch (bug) {
    case Bug::memo_without_steps:
      return Solver(without_steps_in_the_key);
    case Bug::joined_digits:
      return [](const Batch& batch, const Progress& progress) {
        Memo memo;
        return through_memo(batch, progress, memo, "");
      };
    case Bug::stale_memo:
      // Each run works on a copy of this function, and so begins with an empty memo.
      return [memo = Memo()](const Batch& batch, const Progress& progress) mutable {
        return through_memo(batch, progress, memo, ",");
      };
    default:
      throw std::logic_error("not a bug of a memo");
  }
}

}  // namespace knightwalk::subjects_detail
