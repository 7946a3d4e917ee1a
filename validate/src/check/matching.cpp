// People make each mistake in more ways than the planted solver does, so its variants are tried
// too.
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "model/src/chunks.hpp"
#include "validate/src/check/failure_patterns.hpp"

namespace knightwalk::validate_detail {

using namespace model_detail;

namespace {

using Faulty = std::function<Probability(const Problem&)>;

Faulty with_moves(const std::vector<Move>& moves) {
  return [moves](Problem problem) {
    problem.moves = Moves(moves);
    return solve(problem);
  };
}

/// Any move may be the one, and the sum may still be divided by the right number.
std::vector<Faulty> wrong_moves(Bug bug, const Moves& piece) {
  constexpr std::size_t kMostMoves = 8;
  const std::vector<Move> right(piece.list().begin(), piece.list().end());
  std::vector<Faulty> variants;
  for (std::size_t i = 0; i < right.size() && right.size() <= kMostMoves; ++i) {
    std::vector<Move> moves = right;
    if (bug == Bug::missing_move) {
      moves[i].rows = kMaxOffset;
      variants.push_back(with_moves(moves));
      moves.erase(moves.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      for (std::size_t other = 0; other < right.size(); ++other) {
        std::vector<Move> mistyped = right;
        mistyped[other] = right[i];
        variants.push_back(with_moves(mistyped));
      }
      moves.push_back(right[i]);
    }
    variants.push_back(with_moves(moves));
  }
  return variants;
}

/// The board is one larger or smaller on some sides. `shift` is what is added at the top and left.
Faulty wrong_edges(Cell shift, Cell growth) {
  return [=](const Problem& problem) -> Probability {
    if (problem.start.is_uniform() || problem.board.has_blocked_cells()) return std::nan("");
    const Cell start{problem.start.cell().row + shift.row, problem.start.cell().col + shift.col};
    const Cell size{problem.board.rows() + growth.row, problem.board.cols() + growth.col};
    if (std::min(start.row, start.col) < 0 || start.row >= size.row || start.col >= size.col)
      return 0.0;
    return solve(Problem{Board(size.row, size.col), problem.moves, start, problem.steps});
  };
}

/// The sides are swapped wherever the piece lands, but its start is not tested.
Probability swapped_after_the_start(const Problem& problem) {
  if (problem.start.is_uniform() || problem.board.has_blocked_cells()) return std::nan("");
  if (problem.steps == 0) return 1.0;
  const Board swapped(problem.board.cols(), problem.board.rows());
  Probability sum;
  for (const Move& move : problem.moves.list()) {
    const Cell to{problem.start.cell().row + move.rows, problem.start.cell().col + move.cols};
    if (std::min(to.row, to.col) < 0 || to.row >= swapped.rows() || to.col >= swapped.cols())
      continue;
    sum += solve(Problem{swapped, problem.moves, to, problem.steps - 1}) * move.weight;
  }
  return sum / static_cast<double>(problem.moves.total_weight());
}

std::vector<Faulty> variants_of(Bug bug, const Moves& piece) {
  std::vector<Faulty> variants;
  if (bug == Bug::missing_move || bug == Bug::doubled_move) variants = wrong_moves(bug, piece);
  if (bug == Bug::swapped_axes) variants.emplace_back(swapped_after_the_start);
  if (bug == Bug::edge_off_by_one) {
    for (const Cell side : {Cell{1, 1}, {1, 0}, {0, 1}, {-1, -1}, {-1, 0}, {0, -1}}) {
      variants.insert(variants.end(), {wrong_edges({0, 0}, side), wrong_edges(side, side)});
    }
  }
  variants.emplace_back([solver = planted(bug)](const Problem& problem) {
    return solver(batch_of(problem))[0].values[0];
  });
  return variants;
}

/// Whether `value` accounts for nearly all of what is wrong with the answer, or is right where that
/// is.
bool explains(Probability value, const CheckedCase& checked) {
  if (!std::isfinite(checked.got.mantissa()) || std::isnan(value.mantissa())) return false;
  const Probability unit = std::max({checked.expected, checked.got, value});
  if (unit.is_zero()) return true;
  const auto distance = [&](Probability a, Probability b) {
    return std::abs((a / unit).to_double() - (b / unit).to_double());
  };
  const double error = distance(checked.got, checked.expected);
  return distance(value, checked.got) <= (checked.passed ? 2 * error + 1e-6 : 1e-3 * error);
}

bool is_quick_to_redo(const Board& board, std::int64_t steps) {
  return steps <= 1'000 && board.cells() * (steps + 1) <= 70'000;
}

/// The order of the sums changes a float's last bits, so no one solver stands for them all.
bool looks_like_a_float(const CheckedCase& checked) {
  const double got = checked.got.to_double();
  const double expected = checked.expected.to_double();
  return got >= 0 && got <= 1 && std::abs(static_cast<float>(got) - got) <= 1e-8 * got &&
         std::abs(got - expected) < 1e-5 * expected + 1e-42;
}

}  // namespace

std::vector<Bug> matching_bugs(const std::vector<CheckedCase>& failed,
                               const std::vector<CheckedCase>& passed) {
  const auto is_small = [](const CheckedCase& checked) {
    return is_quick_to_redo(checked.problem.board, checked.problem.steps);
  };
  std::vector<CheckedCase> sample;
  std::copy_if(failed.begin(), failed.end(), std::back_inserter(sample), is_small);
  if (sample.empty()) return {};
  std::copy_if(passed.begin(), passed.end(), std::back_inserter(sample), is_small);

  const auto fits = [&](const Faulty& faulty) {
    try {
      return std::all_of(sample.begin(), sample.end(), [&](const CheckedCase& checked) {
        return explains(faulty(checked.problem), checked);
      });
    } catch (const std::invalid_argument&) {
      return false;  // Such as a piece that is left without a move.
    }
  };
  std::vector<Bug> bugs;
  for (const auto& bug : kBugs) {
    const std::vector<Faulty> variants = variants_of(bug.value, sample.front().problem.moves);
    const bool matches = bug.value == Bug::single_precision
                             ? std::all_of(sample.begin(), sample.end(), looks_like_a_float)
                             : std::any_of(variants.begin(), variants.end(), fits);
    if (matches) bugs.push_back(bug.value);
  }
  // A few cases that fit many mistakes point to none.
  if (bugs.size() > 2) bugs.clear();
  return bugs;
}

bool matches_stale_memo(const Cases& cases, const CheckFailure& failed) {
  const Solver::Upcoming batches = batches_of(cases, {});
  const Solver::BatchFunction answer = planted(Bug::stale_memo).begin(batches);
  while (const std::optional<Batch> batch = batches()) {
    if (!is_quick_to_redo(batch->board, batch->steps.last())) return false;
    const Solver::Answers answers = answer(*batch, {});
    for (std::size_t start = 0; start < answers.size(); ++start) {
      for (std::size_t step = 0; step < batch->steps.size(); ++step) {
        if (batch->problem(start, step) != failed.problem) continue;
        return explains(answers[start].values[step], {failed.problem, failed.expected, failed.got});
      }
    }
  }
  return false;
}

}  // namespace knightwalk::validate_detail
