// The table in whole numbers. It counts each walk as often as the product of its weights, which are
// brought to one denominator.
#include "knightwalk/exact/fraction.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/whole_graph.hpp"
#include "exact/src/layouts.hpp"
#include "exact/src/methods.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

using namespace exact_detail;

/// Not yet in lowest terms, for most fractions are only ever rounded. Infinity has no walks.
struct Fraction::Terms {
  mpz_class survivors = 0;
  mpz_class walks = 1;
};

namespace {

/// `digits` stand for d.ddd times ten to the `decade`.
std::string with_point(std::string digits, std::int64_t decade) {
  if (decade < 0 && decade >= -4) return std::string("0.").append(-decade - 1, '0').append(digits);
  const std::int64_t whole = decade >= 0 && decade < 16 ? decade + 1 : 1;
  if (std::ssize(digits) > whole) digits.insert(whole, 1, '.');
  if (std::ssize(digits) < whole) digits.resize(whole, '0');
  return whole == decade + 1 ? digits : fmt::format("{}e{:+03}", digits, decade);
}

WholeChainGraph with_whole_weights(const ChainGraph& graph) { return WholeChainGraph(graph); }
RectangleGraph with_whole_weights(const RectangleGraph& graph) { return graph; }

/// The curves hold `keep(fraction)`, since a rounded value takes far less room.
template <class Graph, class Keep>
auto count_walks(const Graph& graph, const Batch& batch, const Progress& progress, Keep keep) {
  std::vector<mpz_class> now = graph.first_values(mpz_class(1), mpz_class());
  std::vector<mpz_class> before = now;
  mpz_class walks = 1;
  const auto step = [&](std::int64_t number) {
    now.swap(before);
    walks *= graph.denominator();
    graph.for_each_row(batch.steps.last() - number, 1, [&](const auto& row) {
      mpz_class& count = now[row.state] = 0;
      row.for_each(
          [&](std::size_t to, const auto& weight) { add_product(count, before[to], weight); });
    });
  };
  const auto value_from = [&](const Start& start) {
    Fraction::Terms terms{start.is_uniform()
                              ? graph.sum([&](std::size_t state) { return now[state]; })
                              : now[graph.state_of(start)],
                          walks * (start.is_uniform() ? graph.uniform_starts() : 1)};
    return keep(Fraction(std::make_shared<const Fraction::Terms>(std::move(terms))));
  };
  // The numbers grow with each step, and the time with them.
  const Progress by_time = [&](double done) {
    if (progress) progress(done * done);
  };
  return curves_of(batch, by_time, 1, one_by_one(step), value_from);
}

template <class Keep>
auto count_finite(const Batch& batch, const Progress& progress, Keep keep) {
  return over_graphs(*operator_of(batch), batch, progress,
                     [&](const auto& graph, const Batch& part, const Progress& share) {
                       return count_walks(with_whole_weights(graph), part, share, keep);
                     });
}

}  // namespace

Fraction exact_detail::fraction_of(const mpq_class& value) {
  return Fraction(
      std::make_shared<const Fraction::Terms>(Fraction::Terms{value.get_num(), value.get_den()}));
}

Fraction exact_detail::infinite_fraction() {
  return Fraction(std::make_shared<const Fraction::Terms>(Fraction::Terms{1, 0}));
}

mpq_class exact_detail::value_of(const Fraction& fraction) { return mpq_class(fraction.text()); }

Fraction::Fraction() {
  static const auto zero = std::make_shared<const Terms>();
  terms_ = zero;
}

Probability Fraction::probability() const {
  if (terms_->survivors == 0) return 0.0;
  if (terms_->walks == 0) return HUGE_VAL;
  // The quotient gets 62 or 63 bits, and a last one that tells a tie from a near miss.
  const std::int64_t shift = 62 + bits_of(terms_->walks) - bits_of(terms_->survivors);
  mpz_class quotient = abs(terms_->survivors) << std::max<std::int64_t>(shift, 0);
  const mpz_class walks = terms_->walks << std::max<std::int64_t>(-shift, 0);
  mpz_class rest;
  mpz_tdiv_qr(quotient.get_mpz_t(), rest.get_mpz_t(), quotient.get_mpz_t(), walks.get_mpz_t());
  return Probability::scaled(
      sgn(terms_->survivors) * static_cast<double>(quotient.get_ui() | (rest != 0 ? 1U : 0U)),
      -shift);
}

std::string Fraction::text() const {
  if (terms_->walks == 0) return "inf";
  mpq_class lowest(terms_->survivors, terms_->walks);
  lowest.canonicalize();
  return fmt::format("{}/{}", lowest.get_num().get_str(), lowest.get_den().get_str());
}

std::string Fraction::decimal(int digits) const {
  if (digits < 1 || digits > kMaxDigits) {
    throw BadInput(fmt::format("cannot give {} digits; ask for 1 to {}", digits, kMaxDigits));
  }
  if (terms_->survivors == 0) return "0";
  if (terms_->walks == 0) return "inf";
  if (terms_->survivors < 0)
    return "-" + fraction_of(mpq_class(-terms_->survivors, terms_->walks)).decimal(digits);
  // The logarithm is only a double, so this begins a decade too high.
  auto decade = static_cast<std::int64_t>(probability().log10()) + 1;
  const mpz_class walks = terms_->walks * power_of_ten(std::max<std::int64_t>(decade, 0));
  mpz_class leading = terms_->survivors * power_of_ten(std::max<std::int64_t>(-decade, 0));
  for (; leading < walks; --decade) leading *= 10;

  leading *= power_of_ten(digits - 1);
  std::string text = mpz_class((2 * leading + walks) / (2 * walks)).get_str();
  if (std::ssize(text) > digits) {  // 9.99 rounded up.
    text.pop_back();
    ++decade;
  }
  if (leading % walks == 0) text.erase(text.find_last_not_of('0') + 1);
  return with_point(text, decade);
}

Cost exact_detail::fraction_cost(const Batch& batch) {
  const OperatorPtr model = operator_of(batch);
  const GraphSize size = model->graph_size(batch);
  const auto steps = static_cast<double>(batch.steps.last());
  const double weight_words =
      (model->denominator_bits() + (batch.quantity.discount() > 0 ? 16 : 0)) / 64;
  const double words = 1 + steps * weight_words;
  const double product = 1e-8 + 4e-10 * words * (1 + std::floor(weight_words));
  return {1e-6 * size.listed_transitions + (steps + 1) * size.transitions * product +
              cases_of(batch) * (3e-7 + 1e-8 * words),
          size.bytes_to_list + size.listed_transitions * (62 + 8 * weight_words) +
              2 * (size.states + cases_of(batch)) * (60 + 8 * words)};
}

std::vector<Curve<Fraction>> solve_as_fractions(const Batch& batch, const Progress& progress) {
  std::ignore = chosen_method(batch, ExactMethod::fraction);
  const auto solve_layout = [](const Batch& one, const Progress& part, const Machine& /*own*/) {
    if (one.quantity.is_total()) return totals_as_fractions(one, part);
    const auto as_it_is = [](const Fraction& fraction) { return fraction; };
    return by_horizon(
        one, [&](const Batch& finite) { return count_finite(finite, part, as_it_is); },
        [&] { return fractions_for_ever(one, part); });
  };
  return over_layouts(
      batch, progress, {.threads = 1}, [](const Batch& /*all*/) { return Cost(); }, solve_layout);
}

Curves exact_detail::solve_by_counting(const Batch& batch, const Progress& progress) {
  if (!batch.model.sampling() && !batch.steps.has_ever() && !has_mixture(batch.starts) &&
      !batch.quantity.is_total())
    return count_finite(batch, progress, std::mem_fn(&Fraction::probability));
  Curves curves;
  for (const Curve<Fraction>& curve : solve_as_fractions(batch, progress)) {
    curves.push_back({batch.steps});
    std::ranges::transform(curve.values, curves.back().values.begin(), &Fraction::probability);
  }
  return curves;
}

Fraction solve_as_fraction(const Case& problem) {
  return solve_as_fractions(batch_of(problem)).front().values.front();
}

Fraction solve_as_fraction(const Problem& problem) { return solve_as_fraction(Case(problem)); }

}  // namespace knightwalk
