#include "subjects/src/planted/faulty_tables.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/kinds.hpp"

namespace knightwalk::subjects_detail {
namespace {

const Moves& piece(const Batch& batch) { return batch.model.geometry()->moves; }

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
void require_modest(const Batch& batch, double updates, double bytes) {
  constexpr std::string_view kRemedy = "it covers the whole board, so give it a smaller one";
  require_memory(bytes, "the planted solver", kRemedy);
  require_time(1e-8 * updates * static_cast<double>(piece(batch).list().size()),
               "the planted solver", kRemedy);
}

/// The answer from a start, given `from_cell`.
template <class FromCell>
Probability answer_from(const Board& board, const Start& start, FromCell from_cell) {
  if (start.is_fixed()) return from_cell(start.cell());
  Probability sum;
  for (const Start::Part& part : start.parts()) sum += from_cell(part.start.cell()) * part.chance;
  if (start.is_mixture()) return sum;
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
  const Board& board = batch.model.geometry()->board;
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

constexpr auto kAsItIs = [](auto value, std::int64_t /*step*/) { return value; };

template <class Value, bool kCutsTinyValues>
Solver::Answers by_means(const Batch& batch, const Progress& progress) {
  const auto rule = [&](const Sheet<Value>& before, Cell from, std::int64_t /*step*/) {
    const Value mean = weighted_mean(before, piece(batch), from);
    return kCutsTinyValues && mean < 1e-12 ? 0 : mean;
  };
  return tabulate(batch, progress, Value(1), rule, kAsItIs);
}

template <class Count>
Solver::Answers by_counting_paths(const Batch& batch, const Progress& progress) {
  const auto rule = [&](const Sheet<Count>& before, Cell from, std::int64_t /*step*/) {
    Count paths = 0;
    for (const Move& move : piece(batch).list()) {
      if (const Count* next = before.after(from, move)) paths += *next * move.weight;
    }
    return paths;
  };
  Probability all_paths = 1.0;
  std::int64_t counted = 0;
  const auto read = [&](Count paths, std::int64_t step) {
    for (; counted < step; ++counted) all_paths *= static_cast<double>(piece(batch).total_weight());
    return Probability(static_cast<double>(paths)) / all_paths;
  };
  return tabulate(batch, progress, Count{1}, rule, read);
}

Solver::Answers by_ended_paths(const Batch& batch, const Progress& progress) {
  struct Paths {
    Probability survived;
    Probability ended;
  };
  const auto rule = [&](const Sheet<Paths>& before, Cell from, std::int64_t /*step*/) {
    Paths paths;
    for (const Move& move : piece(batch).list()) {
      const Paths* next = before.after(from, move);
      if (next != nullptr) paths.survived += next->survived * move.weight;
      paths.ended += (next != nullptr ? next->ended : 1.0) * move.weight;
    }
    return paths;
  };
  return tabulate(batch, progress, Paths{1.0, 1.0}, rule,
                  [](Paths paths, std::int64_t /*step*/) { return paths.survived / paths.ended; });
}

Solver::Answers by_legal_moves(const Batch& batch, const Progress& progress) {
  const auto rule = [&](const Sheet<double>& before, Cell from, std::int64_t /*step*/) {
    double sum = 0;
    double legal = 0;
    for (const Move& move : piece(batch).list()) {
      if (const double* next = before.after(from, move)) {
        sum += *next * move.weight;
        legal += move.weight;
      }
    }
    return legal > 0 ? sum / legal : 0;
  };
  return tabulate(batch, progress, 1.0, rule, kAsItIs);
}

Solver::Answers with_rows_to_99(const Batch& batch, const Progress& progress) {
  const auto rule = [&](Sheet<Probability>& before, Cell from, std::int64_t step) {
    return step < 100 ? weighted_mean(before, piece(batch), from) : before[from];
  };
  return tabulate(batch, progress, Probability(1.0), rule, kAsItIs);
}

using Memo = std::unordered_map<std::string, Probability>;

/// Whatever the memo holds under a state's key is taken for its value.
Solver::Answers through_memo(const Batch& batch, const Progress& progress, Memo& memo,
                             std::string_view separator) {
  constexpr double kBytesPerEntry = 100;
  const double entries = static_cast<double>(batch.model.geometry()->board.cells()) *
                         static_cast<double>(batch.steps.last());
  require_modest(batch, entries, entries * kBytesPerEntry);
  const auto rule = [&](const Sheet<Probability>& before, Cell from, std::int64_t step) {
    return memo
        .try_emplace(fmt::format("{1}{0}{2}{0}{3}", separator, from.row, from.col, step),
                     weighted_mean(before, piece(batch), from))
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

Probability without_steps_in_the_key(const Problem& problem) {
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

Solver::BatchFunction faulty_table(Bug bug) {
  switch (bug) {
    case Bug::redrawn_moves:
      return by_legal_moves;
    case Bug::ended_paths:
      return by_ended_paths;
    case Bug::overflow_32:
      return by_counting_paths<std::uint32_t>;
    case Bug::overflow_64:
      return by_counting_paths<std::uint64_t>;
    case Bug::short_table:
      return with_rows_to_99;
    case Bug::single_precision:
      return by_means<float, false>;
    case Bug::tiny_cut:
      return by_means<double, true>;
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
      return {};
  }
}

}  // namespace knightwalk::subjects_detail
