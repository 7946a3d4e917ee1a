// Counts the walks that survive, each as often as the product of its moves' weights.
#include <bit>
#include <tuple>
#include <type_traits>
#include <utility>

#include "exact/src/fraction_terms.hpp"
#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/regions.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/window.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

Fraction fraction_from(const Board& board, Start start, const Layer<mpz_class>& survivors,
                       const mpz_class& walks) {
  Fraction::Terms terms{0, walks};
  if (start.is_uniform()) {
    for_each_open_cell(board, whole(board), [&](Cell cell) { terms.survivors += survivors[cell]; });
    terms.walks *= board.open_cells();
  } else {
    terms.survivors = survivors[start.cell()];
  }
  return fraction_of(std::move(terms));
}

/// A Value is a Fraction, or a Probability, which takes far less room.
template <class Value>
std::vector<Curve<Value>> count_walks(const Batch& batch, const Progress& progress,
                                      int /*threads*/) {
  const Window window = within_reach(batch);
  Layer<mpz_class> now(batch.board, window, 1, 0);
  Layer<mpz_class> next = now;
  mpz_class walks = 1;
  const auto count_from = [&](Cell from) {
    next[from] = 0;
    for (const Move& move : batch.moves.list()) {
      const Cell to{from.row + move.rows, from.col + move.cols};
      if (window.contains(to))
        mpz_addmul_ui(next[from].get_mpz_t(), now[to].get_mpz_t(), move.weight);
    }
  };

  std::vector<Curve<Value>> curves(batch.starts.size(), {batch.steps});
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    for (; step < batch.steps[listed]; ++step) {
      // The numbers grow with each step, and the time with them.
      const double done = static_cast<double>(step) / static_cast<double>(batch.steps.last());
      if (progress) progress(done * done);
      for_each_open_cell(batch.board, window, count_from);
      std::swap(now, next);
      walks *= batch.moves.total_weight();
    }
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const Fraction fraction = fraction_from(batch.board, batch.starts[i], now, walks);
      if constexpr (std::is_same_v<Value, Fraction>) {
        curves[i].values[listed] = fraction;
      } else {
        curves[i].values[listed] = fraction.probability();
      }
    }
  }
  return curves;
}

}  // namespace

Cost exact_detail::fraction_cost(const Batch& batch) {
  if (!batch.board.is_plain()) return sparse_fraction_cost(batch);
  const double cells = cells_in(regions_of(batch));
  const auto steps = static_cast<double>(batch.steps.last());
  const auto bits_a_step =
      std::bit_width(static_cast<std::uint64_t>(batch.moves.total_weight() - 1));
  const double words = 1 + steps * static_cast<double>(bits_a_step) / 64;
  return {(steps + 1) * cells * move_count(batch.moves) * (1e-8 + 4e-10 * words) +
              cases_of(batch) * (3e-7 + 1e-8 * words),
          2 * (cells + cases_of(batch)) * (60 + 8 * words)};
}

std::vector<Curve<Fraction>> solve_as_fractions(const Batch& batch, const Progress& progress) {
  std::ignore = chosen_method(batch, ExactMethod::fraction);
  if (batch.board.has_layouts()) {
    return combine_layouts(
        batch, progress, {.threads = 1}, {},
        [](const Batch& one, const Progress& part, const Machine& /*own*/) {
          return solve_as_fractions(one, part);
        },
        [](Fraction& sum, const Fraction& one) {
          sum = as_fraction(value_of(sum) + value_of(one));
        },
        [](Fraction& sum, double layouts) { sum = as_fraction(value_of(sum) / layouts); });
  }
  if (batch.steps.last() == kEndless) {
    const std::optional<Batch> finite = finite_part(batch);
    return with_endless(
        finite ? solve_as_fractions(*finite, progress) : std::vector<Curve<Fraction>>(),
        endless_fractions(batch, progress), batch.steps);
  }
  if (!batch.board.is_plain()) return sparse_fractions(batch, progress);
  return by_region(batch, progress, {.threads = 1}, count_walks<Fraction>);
}

Curves exact_detail::solve_by_counting(const Batch& batch, const Progress& progress) {
  if (batch.board.is_plain() && batch.steps.last() != kEndless)
    return by_region(batch, progress, {.threads = 1}, count_walks<Probability>);
  Curves curves;
  for (const Curve<Fraction>& curve : solve_as_fractions(batch, progress)) {
    std::vector<Probability>& values =
        curves.emplace_back(Curve<Probability>{batch.steps, {}}).values;
    for (const Fraction& fraction : curve.values) values.push_back(fraction.probability());
  }
  return curves;
}

Fraction solve_as_fraction(const Problem& problem) {
  return solve_as_fractions(batch_of(problem)).front().values.front();
}

}  // namespace knightwalk
