// The mistakes of solvers of chains, each with the mark that it leaves on the answers.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/subjects/replies.hpp"
#include "validate/src/families/chain_trial.hpp"

namespace knightwalk::validate_detail::generated {
namespace {

using Matrix = std::vector<Row>;

constexpr double kLeastDouble = std::numeric_limits<double>::min();

Row doubles_of(const std::vector<Probability>& values) {
  Row row;
  for (const Probability value : values) row.push_back(value.to_double());
  return row;
}

bool is_time(const ChainCase& failure) { return failure.question.quantity.is_total(); }
bool is_for_ever(const ChainCase& failure) { return failure.question.horizon.is_ever(); }

/// Whether `test(got, expected)` holds in every state.
template <class Test>
bool in_all_states(const ChainCase& failure, Test test) {
  return failure.error &&
         std::ranges::equal(doubles_of(failure.reply.values), doubles_of(failure.expected), test);
}

/// Whether the reply is far nearer to those values than to the truth.
bool replies(const ChainCase& failure, const Row& values) {
  return failure.error &&
         std::ranges::equal(failure.reply.values, values, [&](Probability got, double value) {
           return error_of(got, value, kLeastDouble) <= std::min(1e-6, *failure.error / 100);
         });
}

/// The table in doubles, with the case's steps and that many more. Empty if that would be slow.
Row stepped(const ChainCase& failure, const Matrix& matrix, int more, bool holds_targets = true) {
  if (failure.question.horizon > 10'000 || failure.question.horizon.steps() + more < 0) return {};
  const double earned = is_time(failure) ? 1 : 0;
  Row values(matrix.size());
  for (const State target : failure.chain.targets) values[target] = 1 - earned;
  for (std::int64_t step = 0; step < failure.question.horizon.steps() + more; ++step) {
    const Row before = values;
    for (State from = 0; from < values.size(); ++from) {
      const bool is_target = failure.chain.is_target(from);
      if (is_target && holds_targets) continue;
      values[from] = std::inner_product(before.begin(), before.end(), matrix[from].begin(),
                                        is_target ? 0 : earned);
    }
  }
  return values;
}

/// By how much the values miss one state's equation of ever, and the size of its terms. An infinite
/// value misses by nothing if a walk can go on to another.
std::pair<double, double> row_residual(const Row& chances, const Row& values, State own,
                                       double earned) {
  double sum = earned;
  double size = earned + kLeastDouble;
  for (State to = 0; to < values.size(); ++to) {
    if (std::isinf(values[own]) && std::isinf(values[to]) && chances[to] > 0) return {0, 1};
    if (std::isinf(values[to])) continue;
    const double term = (chances[to] - (to == own ? 1 : 0)) * values[to];
    sum += term;
    size += std::abs(term);
  }
  return {std::isinf(values[own]) ? HUGE_VAL : std::abs(sum), size};
}

/// How far the reply is from solving the equations of ever with that matrix, as a share of each
/// row's terms, or else of the largest value. A state that the graph settles is left out.
double residual(const ChainCase& failure, const Matrix& matrix, bool is_by_row) {
  if (!failure.error || !is_for_ever(failure)) return HUGE_VAL;
  const Row got = doubles_of(failure.reply.values);
  const std::vector<bool> stuck = stuck_states({matrix, failure.chain.targets});
  double largest = 0;
  double scale = 1;
  for (State from = 0; from < got.size(); ++from) {
    const double value = got[from];
    const bool is_plain = value == 0 || value == 1 || std::isinf(value);
    if ((is_plain && failure.expected[from] == value) || (stuck[from] && std::isinf(value)))
      continue;
    if (failure.chain.is_target(from) || (stuck[from] && value == 1)) return HUGE_VAL;
    const auto [miss, size] = row_residual(matrix[from], got, from, is_time(failure) ? 1 : 0);
    if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
    largest = std::max(largest, is_by_row ? miss / size : miss);
  }
  return is_by_row ? largest : largest / scale;
}

/// Whether the reply is what a right solver would make of that matrix.
bool solves(const ChainCase& failure, const Matrix& matrix) {
  return is_for_ever(failure) ? residual(failure, matrix, true) < 1e-9
                              : replies(failure, stepped(failure, matrix, 0));
}

/// As a solver sees it that takes 1 - P[i][i] as the sum of the rest. An empty row gets no loop,
/// with which every value would solve it.
Matrix with_summed_pivots(Matrix matrix) {
  for (State from = 0; from < matrix.size(); ++from) {
    matrix[from][from] = 0;
    const double leaving = std::accumulate(matrix[from].begin(), matrix[from].end(), 0.0);
    if (leaving > 0) matrix[from][from] = 1 - leaving;
  }
  return matrix;
}

template <int More>
bool is_off_by_steps(const ChainCase& failure) {
  if (!is_for_ever(failure)) return replies(failure, stepped(failure, failure.chain.matrix, More));
  Row times = doubles_of(failure.expected);
  for (State state = 0; state < times.size() && failure.error; ++state) {
    if (!failure.chain.is_target(state) || failure.reply.values[state] != 0.0) times[state] += More;
  }
  return is_time(failure) && replies(failure, times);
}

bool is_complement(const ChainCase& failure) {
  const auto sum_to_one = [](double got, double truth) { return std::abs(got + truth - 1) < 1e-6; };
  return !is_time(failure) && in_all_states(failure, sum_to_one);
}

bool leaves_targets(const ChainCase& failure) {
  return replies(failure, stepped(failure, failure.chain.matrix, 0, false));
}

/// A solver may transpose all of P, or only Q, or P with absorbing targets.
bool is_transposed(const ChainCase& failure) {
  const DenseChain& chain = failure.chain;
  Matrix whole = chain.matrix;
  Matrix inner = chain.matrix;
  Matrix absorbed = chain.matrix;
  for (State from = 0; from < chain.states(); ++from) {
    for (State to = 0; to < chain.states(); ++to) {
      whole[from][to] = chain.matrix[to][from];
      absorbed[from][to] = chain.is_target(to) ? 0 : whole[from][to];
      if (!chain.is_target(to)) inner[from][to] = whole[from][to];
    }
  }
  return solves(failure, whole) || solves(failure, inner) || solves(failure, absorbed) ||
         solves(failure, with_summed_pivots(whole));
}

bool drops_chances(const ChainCase& failure) {
  Matrix kept = failure.chain.matrix;
  for (const double least : {1e-15, 1e-14, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5}) {
    const Matrix before = kept;
    for (Row& row : kept)
      std::ranges::replace_if(
          row, [&](double chance) { return chance < least; }, 0);
    if (kept != before && (solves(failure, kept) || solves(failure, with_summed_pivots(kept))))
      return true;
  }
  return false;
}

/// Values that are tiny, and only those, come out far too small.
bool underflows(const ChainCase& failure) {
  return in_all_states(failure, [](double got, double truth) {
    return error_of(got, truth, kLeastDouble) < 1e-9 ||
           (got >= 0 && got < truth &&
            (truth < 1e-8 || truth - got < 1e-10 * std::max(truth, 1.0)));
  });
}

bool is_rounded(const ChainCase& failure) {
  if (!failure.expected[failure.worst].fits_double()) return false;
  return in_all_states(failure, [](double got, double truth) {
    if (got == truth || !std::isfinite(got)) return got == truth;
    const std::string text = to_string(Probability(got));
    return text == to_string(got, 12) &&
           std::abs(got - truth) <= 0.501 * std::pow(10, last_place_of(text));
  });
}

/// Whether rounding errors of that size, times the condition number, could be all that is wrong.
bool is_within_rounding(const ChainCase& failure, double rounding) {
  double share = rounding * failure.stiffness;
  if (!is_for_ever(failure))
    share = rounding * static_cast<double>(failure.question.horizon.steps());
  // The matrix may have become singular.
  if (share > 1) return true;
  const double scale = is_time(failure) ? failure.stiffness : 1;
  return in_all_states(failure, [&](double got, double truth) {
    return got == truth || std::abs(got - truth) <= (share + rounding) * scale;
  });
}

bool is_single(const ChainCase& failure) {
  const auto is_float = [](double got, double /*truth*/) {
    return std::isinf(got) || (std::abs(got) < 1e38 && static_cast<float>(got) == got);
  };
  return in_all_states(failure, is_float) && is_within_rounding(failure, 1e-6);
}

bool cancels(const ChainCase& failure) { return is_within_rounding(failure, 2e-15); }

bool trips_on_closed_class(const ChainCase& failure) {
  const std::vector<bool> stuck = stuck_states(failure.chain);
  for (State state = 0; state < stuck.size(); ++state) {
    if (stuck[state] && is_for_ever(failure) &&
        (!failure.error || error_of(failure.reply.values[state], failure.expected[state], 0) > 0))
      return true;
  }
  return false;
}

/// An iteration from 0 or from 1 stays on one side of the truth. Others leave a residual that is
/// small, but larger than that of rounding.
bool stops_early(const ChainCase& failure) {
  const auto is_below = [](double got, double truth) {
    return got >= 0 && got <= truth * (1 + 1e-12);
  };
  const auto is_above = [](double got, double truth) {
    return got <= 1 && got >= truth * (1 - 1e-12);
  };
  const bool is_one_sided = in_all_states(failure, is_below) || in_all_states(failure, is_above);
  const double left = residual(failure, failure.chain.matrix, false);
  return !trips_on_closed_class(failure) &&
         (is_one_sided ? left < 0.02 : left > 1e-14 && left < 1e-5);
}

/// Those with the sharpest marks come first. The last few are known only by the size of the error.
constexpr int kBluntMistakes = 3;
constexpr auto kChainMistakes = std::to_array<ChainMistake>({
    {"missing-step", "it takes a step too few",
     "Take k steps from the values at step 0, and count the step that enters a target.",
     is_off_by_steps<-1>},
    {"extra-step", "it takes a step too many",
     "Take k steps from the values at step 0. A start on a target takes none.", is_off_by_steps<1>},
    {"chance-of-loss", "each answer is 1 - p", "Give the chance that a walk does reach a target.",
     is_complement},
    {"open-targets", "walks go on after they have reached a target",
     "Make the targets absorbing, in a copy of the matrix.", leaves_targets},
    {"transposed", "it reads the matrix by columns",
     "P[i][j] is the chance of a step from i to j, so solve x = P x, and not x = x P.",
     is_transposed},
    {"underflow", "small values underflow, or are cut off",
     "Keep doubles or wider throughout, use no absolute threshold, and never take p as 1 - q.",
     underflows},
    {"dropped-chances", "it takes small chances for 0",
     "Compare with 0 exactly, since a rare step can decide the answer.", drops_chances},
    {"rounded", "its answers are rounded", "Give 17 significant digits, or raise `tolerance`.",
     is_rounded},
    {"single-precision", "it uses single precision, with 7 digits and underflow below 1e-38",
     "Use doubles, or raise `tolerance` and `abs_tolerance`.", is_single},
    {"cancellation", "digits cancel in I - Q",
     "Eliminate without subtracting, as Grassmann, Taksar and Heyman do: take each pivot as the "
     "sum of its row's other chances, and never as 1 - P[i][i].",
     cancels},
    {"early-stop", "an iteration stops early",
     "A small change or residual does not mean a small error. Eliminate states instead, or "
     "iterate from below and from above until the two meet.",
     stops_early},
});

}  // namespace

const ChainMistake& closed_class_mistake() {
  static constexpr ChainMistake kMistake{
      "closed-class", "a closed class without a target makes I - Q singular",
      "Search the graph first. A state that cannot reach a target has the probability 0, and one "
      "that can reach such a state has an infinite mean time. Solve only for the others.",
      trips_on_closed_class};
  return kMistake;
}

DenseChain without_closed_classes(DenseChain chain) {
  const std::vector<bool> stuck = stuck_states(chain);
  for (State state = 0; state < chain.states(); ++state) {
    if (stuck[state]) make_chances(chain.matrix[state] = Row(chain.states()), chain.targets[0]);
  }
  return chain;
}

const ChainMistake* mistake_behind(std::span<const ChainCase* const> failures) {
  constexpr std::size_t kMostTested = 1000;
  failures = failures.first(std::min(failures.size(), kMostTested));
  std::vector<std::size_t> counts;
  counts.reserve(kChainMistakes.size());
  for (const ChainMistake& mistake : kChainMistakes) {
    counts.push_back(std::ranges::count_if(
        failures, [&](const ChainCase* failure) { return mistake.fits(*failure); }));
  }
  const std::size_t most = std::ranges::max(counts);
  if (most == 0 || 4 * most < 3 * failures.size()) return nullptr;
  // A blunt test may fit a few more failures than the sharp one of the true mistake.
  const auto is_near = [&](std::size_t count) { return 10 * count >= 9 * most; };
  const auto best = std::ranges::find_if(counts, is_near);
  const auto blunt = counts.end() - kBluntMistakes;
  const bool has_rival = std::any_of(best + 1, best < blunt ? blunt : counts.end(), is_near);
  return failures.size() <= 2 && has_rival ? nullptr : &kChainMistakes[best - counts.begin()];
}

}  // namespace knightwalk::validate_detail::generated
