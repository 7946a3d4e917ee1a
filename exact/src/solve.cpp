#include "knightwalk/exact/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

#include "exact/src/confinement.hpp"
#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/regions.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

Curves solve_by_table(const Batch& batch, const Progress& progress, const Machine& machine) {
  if (!batch.board.is_plain()) return solve_by_sparse_table(batch, progress, machine);
  return by_region(batch, progress, machine, curves_by_table<SurvivalTable>);
}

template <Curves (*Solve)(const Batch&, const Progress&)>
Curves on_one_thread(const Batch& batch, const Progress& progress, const Machine& /*machine*/) {
  return Solve(batch, progress);
}

struct MethodEntry {
  ExactMethod method = ExactMethod::table;
  Cost (*cost)(const Batch&) = nullptr;
  Curves (*solve)(const Batch&, const Progress&, const Machine&) = nullptr;
  /// The methods that others are checked against take every board, and no short cut.
  bool is_reference = false;
};

const MethodEntry& entry_of(ExactMethod method) {
  static constexpr std::array<MethodEntry, 5> kEntries{
      {{ExactMethod::table, table_cost, solve_by_table, true},
       {ExactMethod::fraction, fraction_cost, on_one_thread<solve_by_counting>, true},
       {ExactMethod::memo, memo_cost, on_one_thread<solve_by_memo>},
       {ExactMethod::simd, simd_cost, solve_by_simd},
       {ExactMethod::markov, markov_cost, on_one_thread<solve_by_markov>}}};
  for (const MethodEntry& entry : kEntries) {
    if (entry.method == method) return entry;
  }
  return kEntries.front();
}

/// The batch without the steps that no walk survives, if it has any.
std::optional<Batch> shortened(const Batch& batch, ExactMethod method) {
  if (entry_of(method).is_reference) return std::nullopt;
  const std::int64_t longest = longest_walk(batch.board, batch.moves);
  if (batch.steps.last() <= longest) return std::nullopt;
  const auto list = batch.steps.list();
  std::vector kept(list.begin(), std::upper_bound(list.begin(), list.end(), longest));
  return Batch{batch.board, batch.moves, batch.starts, kept.empty() ? Steps{0} : Steps(kept)};
}

Curves with_zeros(Curves curves, const Steps& steps) {
  for (Curve<Probability>& curve : curves) {
    if (curve.steps[0] != steps[0]) curve.values.clear();
    curve.steps = steps;
    curve.values.resize(steps.size());
  }
  return curves;
}

Cost cost_of_a_layout(const Batch& whole_batch, ExactMethod method) {
  const std::optional<Batch> shorter = shortened(whole_batch, method);
  const Batch& batch = shorter ? *shorter : whole_batch;
  Cost cost = entry_of(method).cost(batch);
  cost.bytes += cases_of(whole_batch) * sizeof(Probability);
  return cost;
}

Cost cost_of(const Batch& batch, ExactMethod method) {
  const Cost one = cost_of_a_layout(batch, method);
  return {seconds_over_layouts(batch, one.seconds), one.bytes};
}

int vouched_digits(const Batch& batch, ExactMethod method) {
  if (method == ExactMethod::fraction) return kMaxDigits;
  int digits = 0;
  for (double bound = error_bound(batch, method) * 10; bound <= 1; ++digits) bound *= 10;
  return digits;
}

bool takes_the_steps(const Batch& batch, ExactMethod method) {
  return method == ExactMethod::markov || batch.steps.last() <= kMaxStepsOneByOne;
}

struct Offer {
  ExactMethod method;
  double seconds;
};

/// Of the methods that can do the job.
std::optional<Offer> cheapest(const Batch& batch, int digits) {
  const auto offer_of = [&](ExactMethod method) -> std::optional<Offer> {
    if (!takes_the_steps(batch, method) || vouched_digits(batch, method) < digits) return {};
    const Cost cost = cost_of(batch, method);
    if (cost.seconds >= kMaxSeconds || !fits_memory(cost.bytes)) return {};
    return Offer{method, cost.seconds};
  };
  if (!batch.board.is_plain()) {
    const std::optional<Offer> table = offer_of(ExactMethod::table);
    return table ? table : offer_of(ExactMethod::fraction);
  }
  // On a rectangle, the table never is the cheapest.
  std::optional<Offer> best;
  for (const ExactMethod method :
       {ExactMethod::simd, ExactMethod::markov, ExactMethod::memo, ExactMethod::fraction}) {
    const std::optional<Offer> offer = offer_of(method);
    if (offer && (!best || offer->seconds < best->seconds)) best = offer;
  }
  return best;
}

std::optional<Offer> automatic_choice(const Batch& batch, std::optional<int> digits) {
  if (digits) return cheapest(batch, *digits);
  constexpr int kWantedDigits = 10;
  const std::optional<Offer> any = cheapest(batch, 0);
  // Between layouts, the interval is far wider than any rounding.
  if (!any || batch.board.has_layouts() || vouched_digits(batch, any->method) >= kWantedDigits)
    return any;
  const std::optional<Offer> accurate = cheapest(batch, kWantedDigits);
  return accurate && accurate->seconds < 5 + 10 * any->seconds ? accurate : any;
}

/// Throws unless `method` can do the job.
void require_able(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  if (!takes_board(method, batch.board)) {
    throw BadInput(
        fmt::format("the method {} is only for a plain rectangle{}; choose table or fraction",
                    name_in(kExactMethods, method),
                    method == ExactMethod::markov ? ", or for --steps inf alone" : ""));
  }
  const Cost cost = cost_of(batch, method);
  const int vouched = vouched_digits(batch, method);
  if (takes_the_steps(batch, method) && cost.seconds <= kMaxSeconds && fits_memory(cost.bytes) &&
      vouched >= digits.value_or(0)) {
    return;
  }
  const std::optional<Offer> other = automatic_choice(batch, digits);
  const std::string remedy =
      other ? fmt::format("the method {} can do it", name_in(kExactMethods, other->method))
            : fmt::format("no method can do it, so ask for {}fewer steps or {}",
                          digits ? "fewer digits, " : "",
                          batch.board.chain() != nullptr ? "--steps inf" : "a smaller board");
  const std::string job = fmt::format("the method {}", name_in(kExactMethods, method));
  if (method != ExactMethod::markov) require_steps_one_by_one(batch.steps.last(), job, remedy);
  require_time(cost.seconds, job, remedy);
  require_memory(cost.bytes, job, remedy);
  throw TooExpensive(
      fmt::format("{} vouches for {} digits here, not {}", job, vouched, digits.value_or(0)),
      remedy);
}

/// It is that of the other steps, if the batch has any.
ExactMethod endless_method(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  if (digits > kMarkovDigits && method == ExactMethod::automatic) method = ExactMethod::fraction;
  if (digits > kMarkovDigits && method != ExactMethod::fraction) {
    throw TooExpensive(fmt::format("the method markov vouches for {} digits", kMarkovDigits),
                       "the method fraction gives more");
  }
  if (const std::optional<Batch> finite = finite_part(batch))
    method = chosen_method(*finite, method, digits);
  require_memory(endless_cost(batch, method == ExactMethod::fraction).bytes,
                 "a walk without a limit on its steps", "ask for a finite number");
  return method == ExactMethod::automatic ? ExactMethod::markov : method;
}

}  // namespace

bool takes_board(ExactMethod method, const Board& board) {
  return board.is_plain() || entry_of(method).is_reference;
}

ExactMethod chosen_method(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  require_fit(batch.board, batch.moves);
  if (batch.steps.last() == kEndless) return endless_method(batch, method, digits);
  if (method == ExactMethod::automatic) {
    if (const std::optional<Offer> offer = automatic_choice(batch, digits)) return offer->method;
    // The likeliest method gives the reason.
    method = takes_the_steps(batch, ExactMethod::simd) ? ExactMethod::simd : ExactMethod::markov;
    if (!batch.board.is_plain()) method = ExactMethod::table;
    if (digits > kMarkovDigits) method = ExactMethod::fraction;
  }
  require_able(batch, method, digits);
  return method;
}

std::vector<Curve<Probability>> solve(const Batch& batch, ExactMethod method,
                                      const Progress& progress, const Machine& machine) {
  if (batch.starts.empty()) return {};
  method = chosen_method(batch, method);
  if (batch.board.has_layouts() && method != ExactMethod::fraction) {
    return mean_over_layouts(batch, progress, machine, layout_cost(batch, method),
                             [&](const Batch& one, const Progress& part, const Machine& own) {
                               return solve(one, method, part, own);
                             });
  }
  if (batch.steps.last() == kEndless && method != ExactMethod::fraction) {
    const std::optional<Batch> finite = finite_part(batch);
    return with_endless(finite ? solve(*finite, method, progress, machine) : Curves(),
                        solve_endless(batch, progress), batch.steps);
  }
  if (const std::optional<Batch> shorter = shortened(batch, method)) {
    return with_zeros(solve(*shorter, method, progress, machine), batch.steps);
  }
  return entry_of(method).solve(batch, progress, machine);
}

Probability solve(const Problem& problem, ExactMethod method) {
  return solve(batch_of(problem), method).front().values.front();
}

double solve_seconds(const Batch& batch, ExactMethod method) {
  return seconds_over_layouts(batch, layout_cost(batch, chosen_method(batch, method)).seconds);
}

Cost exact_detail::layout_cost(const Batch& batch, ExactMethod method) {
  if (batch.steps.last() != kEndless) return cost_of_a_layout(batch, method);
  const std::optional<Batch> finite = finite_part(batch);
  Cost cost = endless_cost(batch, method == ExactMethod::fraction);
  if (finite) cost.seconds += cost_of_a_layout(*finite, method).seconds;
  return cost;
}

double error_bound(const Batch& batch, ExactMethod method) {
  if (method == ExactMethod::automatic) method = chosen_method(batch, method);
  if (method == ExactMethod::fraction) return 0x1p-53;
  if (method == ExactMethod::markov || batch.steps.last() == kEndless) {
    const std::optional<Batch> finite =
        method == ExactMethod::markov ? std::nullopt : finite_part(batch);
    return finite ? error_bound(*finite, method)
                  : 0x1p-52 * static_cast<double>(layouts_of(batch.board));
  }
  const bool any_uniform =
      std::any_of(batch.starts.begin(), batch.starts.end(), std::mem_fn(&Start::is_uniform));
  return table_rounding(
      {batch.board, batch.moves, any_uniform ? Start::uniform() : Start(), batch.steps.last()});
}

double table_rounding(const Problem& problem) {
  // All terms are positive, so no rounding is magnified.
  if (!problem.board.is_plain()) {
    // A row rounds for each term of its sum and of its total, and a chance as it is read.
    const double terms = 2 * ChainSize(problem.board, problem.moves).longest_row + 6;
    return 0x1p-53 *
           (terms * static_cast<double>(problem.steps) + (problem.start.is_uniform() ? 31 : 1) +
            static_cast<double>(layouts_of(problem.board)));
  }
  const double in_steps = (move_count(problem.moves) + 1) * static_cast<double>(problem.steps);
  const int in_the_mean =
      problem.start.is_uniform() ? problem.board.rows() + problem.board.cols() : 0;
  return 0x1p-53 * (in_steps + in_the_mean + 2);
}

}  // namespace knightwalk
