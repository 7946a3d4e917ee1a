// The textbook recursion, with a stack of its own so that no depth overflows the program's.
#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "exact/src/methods.hpp"

namespace knightwalk::exact_detail {
namespace {

class Recursion {
 public:
  explicit Recursion(const BoardBatch& batch) : batch_(&batch) {}

  Probability survival(Cell cell, std::int64_t steps, const Progress& progress) {
    const int start = node_of(cell);
    calls_.push_back({start, steps, 0, 0.0});
    const auto moves = batch_->moves.list();
    while (!calls_.empty()) {
      Call& call = calls_.back();
      if (call.move == 0 && known(call.node, call.left) != nullptr) {
        calls_.pop_back();
      } else if (call.move == moves.size()) {
        remember(call.node, call.left,
                 call.sum / static_cast<double>(batch_->moves.total_weight()));
        calls_.pop_back();
        if (progress && remembered_ % 4096 == 0) progress(static_cast<double>(remembered_));
      } else if (const int next = target(call.node, call.move); next == kLost) {
        ++call.move;
      } else if (const Probability* value = known(next, call.left - 1)) {
        call.sum += *value * moves[call.move++].weight;
      } else {
        calls_.push_back({next, call.left - 1, 0, 0.0});
      }
    }
    return *known(start, steps);
  }

 private:
  static constexpr int kLost = -1;

  struct Node {
    Cell cell;
    /// Where each move leads; empty until one is taken from here.
    std::vector<int> targets;
    /// By the steps that are left; NaN where it is not known.
    std::vector<Probability> memo{1.0};
  };

  struct Call {
    int node;
    std::int64_t left;
    std::size_t move;
    Probability sum;
  };

  int node_of(Cell cell) {
    const Board& board = batch_->board;
    if (!whole(board).contains(cell) || board.is_blocked(cell)) return kLost;
    const auto entry = numbers_.try_emplace(cell.row * board.cols() + cell.col, nodes_.size());
    if (entry.second) nodes_.push_back({cell, {}});
    return entry.first->second;
  }

  int target(int node, std::size_t move) {
    if (nodes_[node].targets.empty()) {
      const Cell from = nodes_[node].cell;
      for (const Move& each : batch_->moves.list()) {
        const int to = node_of({from.row + each.rows, from.col + each.cols});
        nodes_[node].targets.push_back(to);
      }
    }
    return nodes_[node].targets[move];
  }

  [[nodiscard]] const Probability* known(int node, std::int64_t left) const {
    const std::vector<Probability>& memo = nodes_[node].memo;
    return left < std::ssize(memo) && !std::isnan(memo[left].mantissa()) ? &memo[left] : nullptr;
  }

  void remember(int node, std::int64_t left, Probability value) {
    std::vector<Probability>& memo = nodes_[node].memo;
    if (left >= std::ssize(memo)) memo.resize(left + 1, std::numeric_limits<double>::quiet_NaN());
    memo[left] = value;
    ++remembered_;
  }

  const BoardBatch* batch_;
  std::unordered_map<int, int> numbers_;
  std::vector<Node> nodes_;
  std::vector<Call> calls_;
  std::uint64_t remembered_ = 0;
};

/// The cells that the walks can visit, at most.
double visited_cells(const BoardBatch& batch) {
  const double cells = reachable_cells(batch);
  // Where a walk stands depends only on how often it took each move.
  double mixes = 0;
  for (const Start& start : batch.starts) mixes += start.is_uniform() ? cells : 1;
  for (std::size_t move = 1; move <= batch.moves.list().size() && mixes < cells; ++move) {
    mixes *= 1 + static_cast<double>(batch.steps.last()) / static_cast<double>(move);
  }
  return std::min(cells, mixes);
}

}  // namespace

Cost memo_cost(const BoardBatch& batch) {
  const double cells = visited_cells(batch);
  const double states = cells * static_cast<double>(batch.steps.last() + 1);
  return {1e-8 * states * move_count(batch.moves) + 2e-7 * cells,
          1.5 * states * sizeof(Probability) + cells * (150 + 4 * move_count(batch.moves))};
}

Curves solve_by_memo(const BoardBatch& batch, const Progress& progress) {
  const double states = visited_cells(batch) * static_cast<double>(batch.steps.last());
  Progress by_states;
  if (progress)
    by_states = [&](double remembered) { progress(std::min(1.0, remembered / states)); };
  Recursion recursion(batch);
  Curves curves;
  for (const Start& start : batch.starts) {
    curves.push_back({batch.steps});
    for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
      const auto from = [&](Cell cell) {
        return recursion.survival(cell, batch.steps[listed], by_states);
      };
      curves.back().values[listed] = start.is_uniform()
                                         ? sum_over_cells(batch.board, whole(batch.board), from) /
                                               static_cast<double>(batch.board.open_cells())
                                         : from(start.cell());
    }
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
