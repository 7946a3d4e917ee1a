// Chooses a method from the costs, or refuses the job, and runs the method.
#include "knightwalk/exact/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/powers.hpp"
#include "exact/src/layouts.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/time/flow.hpp"
#include "exact/src/time/questions.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/exact/cases.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

/// The methods that others are checked against take every model and question.
bool is_reference(ExactMethod method) {
  return method == ExactMethod::table || method == ExactMethod::fraction;
}

bool can_cancel(const Quantity& quantity) {
  return quantity.is_total() && quantity.reward().has_both_signs();
}

/// Whether it asks for the probability on a plain rectangle.
bool is_regular(const Batch& batch) {
  return takes_model(ExactMethod::simd, batch.model, batch.quantity);
}

/// The batch without the steps that no walk survives, if it has any.
std::optional<Batch> shortened(const Batch& batch, ExactMethod method) {
  if (is_reference(method) || !is_regular(batch)) return std::nullopt;
  const BoardModel* const place = batch.model.geometry();
  const std::int64_t longest = longest_walk(place->board, place->moves);
  if (batch.steps.last() <= longest) return std::nullopt;
  const auto list = batch.steps.list();
  std::vector kept(list.begin(), std::upper_bound(list.begin(), list.end(), longest));
  return Batch{batch.model, batch.starts, kept.empty() ? Steps{0} : Steps(kept), batch.quantity};
}

Cost finite_cost(const Batch& batch, ExactMethod method) {
  if (batch.steps.has_times()) return cost_in_time(batch, method);
  if (const std::optional<Batch> shorter = shortened(batch, method))
    return finite_cost(*shorter, method);
  switch (method) {
    case ExactMethod::memo:
      return memo_cost(batch);
    case ExactMethod::simd:
      return simd_cost(batch);
    case ExactMethod::markov:
      return is_regular(batch)
                 ? markov_cost(batch)
                 : powers_cost(operator_of(batch)->size(), batch.steps, cases_of(batch));
    case ExactMethod::fraction:
      return fraction_cost(batch);
    default:
      if (batch.quantity.is_total())
        return operator_of(batch)->graph_size(batch).cost(batch.steps.last(),
                                                          2 * sizeof(Probability));
      return operator_of(batch)->table_cost(batch, Sought::chance);
  }
}

Curves solve_finite(const Batch& batch, ExactMethod method, const Progress& progress,
                    const Machine& machine) {
  if (batch.steps.has_times())
    return solve_in_time(batch, method, {progress, machine.thread_count()});
  if (const std::optional<Batch> shorter = shortened(batch, method)) {
    Curves curves = solve_finite(*shorter, method, progress, machine);
    for (Curve<Probability>& curve : curves) {
      if (curve.steps[0] != batch.steps[0]) curve.values.clear();
      curve.steps = batch.steps;
      curve.values.resize(batch.steps.size());
    }
    return curves;
  }
  switch (method) {
    case ExactMethod::memo:
      return solve_by_memo(batch, progress);
    case ExactMethod::simd:
      return solve_by_simd(batch, progress, machine);
    case ExactMethod::markov:
      return is_regular(batch) ? solve_by_markov(batch, progress)
                               : solve_by_powers(batch, progress);
    default:
      return operator_of(batch)->table(batch, Sought::chance, progress, machine);
  }
}

/// The cost on one layout, with the results.
Cost layout_cost(const Batch& batch, ExactMethod method) {
  if (has_mixture(batch.starts)) return layout_cost(unmixed(batch), method);
  if (!batch.steps.has_ever()) {
    const Cost work = finite_cost(batch, method);
    return {work.seconds, work.bytes + cases_of(batch) * sizeof(Probability)};
  }
  Cost cost = operator_of(batch)->equations_cost(batch, method == ExactMethod::fraction);
  if (const std::optional<Batch> finite = finite_part(batch))
    cost.seconds += finite_cost(*finite, method).seconds;
  return cost;
}

Cost cost_of(const Batch& batch, ExactMethod method) {
  const Cost one = layout_cost(batch, method);
  return {seconds_over_layouts(batch, one.seconds), one.bytes};
}

/// The method must have been chosen.
Curves solve_with(const Batch& batch, ExactMethod method, const Progress& progress,
                  const Machine& machine, LayoutSpread* spread, std::optional<int> digits = {}) {
  const auto solve_layout = [&](const Batch& one, const Progress& part, const Machine& own) {
    if (method == ExactMethod::fraction) return solve_by_counting(one, part);
    const Effort effort{part, own.thread_count(), error_for(digits)};
    if (one.quantity.is_total()) return solve_totals(one, method, effort);
    return by_horizon(
        one, [&](const Batch& finite) { return solve_finite(finite, method, part, own); },
        [&] { return chances_for_ever(one, effort); });
  };
  return over_layouts(
      batch, progress, machine, [&](const Batch& all) { return layout_cost(all, method); },
      solve_layout, spread);
}

/// The interval, stretched to hold the value. A fraction's last bits may differ from the mean's.
LayoutInterval around(Probability value, std::optional<LayoutInterval> ends) {
  if (!ends || ends->low == ends->high) return {value, value};
  return {std::min(ends->low, value), std::max(ends->high, value)};
}

/// The absolute error of a total whose terms may cancel. Throws if it leaves fewer than `digits`.
Probability error_of(const SolvedCase& solved, const Total& total, std::optional<int> digits) {
  if (!total.mean.is_finite()) return 0.0;
  // The parts of a mixture are rounded before they are added.
  const Case& problem = solved.problem;
  const double share = problem.horizon().is_steps()  ? table_rounding(problem)
                       : problem.horizon().is_time() ? error_bound(batch_of(problem), solved.method)
                       : problem.start.is_mixture()  ? 0x1p-52
                                                     : kErrorOfTotals;
  const Probability error = total.scale * share + abs(total.mean) * 0x1p-53;
  if (!digits || error * times_power_of_ten(1, *digits) <= abs(total.mean)) return error;
  throw TooExpensive(
      fmt::format("the gains and the losses of the {} cancel, which leaves fewer than {}",
                  to_string(solved.problem), counted(*digits, "digit")),
      problem.horizon().is_time() ? "ask for the two apart" : "the method fraction gives all");
}

ExactMethod method_at(Horizon horizon, ExactMethod of_the_steps) {
  return horizon.is_ever() ? ExactMethod::markov : of_the_steps;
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

/// Nothing if the method cannot do the job.
std::optional<Offer> offer_of(const Batch& batch, ExactMethod method, int digits) {
  if (!takes_model(method, batch.model, batch.quantity) || !takes_the_steps(batch, method) ||
      vouched_digits(batch, method) < digits)
    return {};
  const Cost cost = cost_of(batch, method);
  if (cost.seconds >= kMaxSeconds || !fits_memory(cost.bytes)) return {};
  return Offer{method, cost.seconds};
}

std::optional<Offer> cheapest(const Batch& batch, int digits) {
  // On a rectangle, the table never is the cheapest. Elsewhere it always beats fractions, whose
  // cost takes long to estimate.
  if (const auto table =
          is_regular(batch) ? std::nullopt : offer_of(batch, ExactMethod::table, digits)) {
    const std::optional<Offer> markov = offer_of(batch, ExactMethod::markov, digits);
    return markov && is_clearly_quicker(markov->seconds, table->seconds) ? markov : table;
  }
  std::optional<Offer> best;
  for (const ExactMethod method :
       {ExactMethod::simd, ExactMethod::markov, ExactMethod::memo, ExactMethod::fraction}) {
    const std::optional<Offer> offer = offer_of(batch, method, digits);
    if (offer && (!best || offer->seconds < best->seconds)) best = offer;
  }
  return best;
}

std::optional<Offer> automatic_choice(const Batch& batch, std::optional<int> digits) {
  if (digits) return cheapest(batch, *digits);
  constexpr int kWantedDigits = 10;
  const std::optional<Offer> any = cheapest(batch, 0);
  // Between layouts, the interval is far wider than any rounding.
  if (!any || batch.model.sampling() || vouched_digits(batch, any->method) >= kWantedDigits)
    return any;
  // A bound is a worst case, so digits that nobody asked for are not worth a wait.
  const std::optional<Offer> accurate = offer_of(batch, ExactMethod::markov, kWantedDigits);
  return accurate && !is_clearly_quicker(any->seconds, accurate->seconds) ? accurate : any;
}

/// Throws unless `method` can do the job.
void require_able(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  if (!takes_model(method, batch.model, batch.quantity)) {
    if (method == ExactMethod::markov) {
      throw BadInput(
          "the method markov takes a reward of both signs only for `steps inf` alone; choose table "
          "or fraction");
    }
    throw BadInput(fmt::format(
        "the method {} is only for {}a plain rectangle; choose table, fraction or markov",
        name_in(kExactMethods, method), batch.quantity.is_total() ? "the probability on " : ""));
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
                          batch.model.geometry() == nullptr ? "`steps inf`" : "a smaller board");
  const std::string job = fmt::format("the method {}", name_in(kExactMethods, method));
  if (method != ExactMethod::markov) require_steps_one_by_one(batch.steps.last(), job, remedy);
  require_time(cost.seconds, job, remedy);
  require_memory(cost.bytes, job, remedy);
  throw TooExpensive(
      fmt::format("{} vouches for {} digits here, not {}", job, vouched, digits.value_or(0)),
      remedy);
}

/// For a batch of times. More digits are worth a short wait, since doubles lose one for each
/// tenfold of the events.
ExactMethod method_for_times(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  if (method == ExactMethod::fraction || digits > kMarkovDigits) {
    throw BadInput(
        fmt::format("a value at a time is no fraction, and has at most {} digits; leave out "
                    "`method` and `digits`, or ask for `until inf`",
                    kMarkovDigits));
  }
  if (!takes_model(method, batch.model))
    throw BadInput("only the methods table and markov take a time; leave out `method`");
  const auto seconds = [&](ExactMethod one) {
    const Cost cost = cost_of(batch, one);
    return fits_memory(cost.bytes) && vouched_digits(batch, one) >= digits.value_or(0)
               ? cost.seconds
               : HUGE_VAL;
  };
  if (method == ExactMethod::automatic)
    method = quicker_in_time(seconds(ExactMethod::table), seconds(ExactMethod::markov));
  const std::string job = fmt::format("the method {}", name_in(kExactMethods, method));
  const std::string_view remedy =
      method == ExactMethod::table && seconds(ExactMethod::markov) <= kMaxSeconds
          ? "the method markov can do it"
          : kFewerEvents;
  require_events(events_in(batch), method, remedy);
  const Cost cost = cost_of(batch, method);
  require_time(cost.seconds, job, remedy);
  require_memory(cost.bytes, job, remedy);
  if (const int vouched = vouched_digits(batch, method); vouched < digits)
    throw TooExpensive(fmt::format("{} vouches for {} digits here, not {}", job, vouched, *digits),
                       remedy);
  return method;
}

/// For a batch with the horizon ever: the method of its other horizons, if it has any.
ExactMethod method_for_ever(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  if (digits > kMarkovDigits && method == ExactMethod::automatic) method = ExactMethod::fraction;
  if (digits > kMarkovDigits && method != ExactMethod::fraction) {
    throw TooExpensive(fmt::format("the method markov vouches for {} digits", kMarkovDigits),
                       "the method fraction gives more");
  }
  if (const std::optional<Batch> finite = finite_part(batch))
    method = chosen_method(*finite, method, digits);
  require_memory(operator_of(batch)->equations_cost(batch, method == ExactMethod::fraction).bytes,
                 "a walk that is followed to its end", "ask for a finite `steps` or `until`");
  return method == ExactMethod::automatic ? ExactMethod::markov : method;
}

}  // namespace

bool takes_model(ExactMethod method, const Model& model, const Quantity& quantity) {
  if (method == ExactMethod::markov) return model.has_rates() || !can_cancel(quantity);
  if (model.has_rates()) return method == ExactMethod::automatic || method == ExactMethod::table;
  return method == ExactMethod::automatic || is_reference(method) ||
         (!quantity.is_total() && operator_of(model, 0)->is_rectangle());
}

std::int64_t most_steps(const Model& model, const Quantity& quantity) {
  const bool is_small = takes_model(ExactMethod::markov, model, quantity) &&
                        squaring_seconds(operator_of(model, 0)->size().states, kMaxSteps) < 1;
  return is_small || takes_model(ExactMethod::simd, model, quantity) ? kMaxSteps
                                                                     : kMaxStepsOneByOne;
}

ExactMethod chosen_method(const Batch& batch, ExactMethod method, std::optional<int> digits) {
  require_starts(batch);
  // Gains and losses may cancel, and only a fraction then tells 0 from rounding.
  if (method == ExactMethod::automatic && can_cancel(batch.quantity) && !batch.steps.has_times() &&
      (!batch.steps.finite() || batch.steps.finite()->last() <= kMaxStepsOneByOne) &&
      cost_of(batch, ExactMethod::fraction).seconds < 1)
    method = ExactMethod::fraction;
  if (batch.steps.has_ever()) return method_for_ever(batch, method, digits);
  if (batch.steps.has_times()) return method_for_times(batch, method, digits);
  if (method == ExactMethod::automatic) {
    if (const std::optional<Offer> offer = automatic_choice(batch, digits)) return offer->method;
    // The likeliest method gives the reason.
    method = takes_the_steps(batch, ExactMethod::simd) ? ExactMethod::simd : ExactMethod::markov;
    // Beyond the table's limit on the steps, a model may be too large to square.
    if (!takes_model(method, batch.model, batch.quantity) ||
        (!is_regular(batch) && cost_of(batch, method).seconds > kMaxSeconds))
      method = ExactMethod::table;
    if (digits > kMarkovDigits) method = ExactMethod::fraction;
  }
  require_able(batch, method, digits);
  return method;
}

std::vector<Curve<Probability>> solve(const Batch& batch, ExactMethod method,
                                      const Progress& progress, const Machine& machine) {
  if (batch.starts.empty()) return {};
  method = chosen_method(batch, method);
  // Fractions are rounded only once, after their mean over any layouts.
  return method == ExactMethod::fraction ? solve_by_counting(batch, progress)
                                         : solve_with(batch, method, progress, machine, nullptr);
}

Probability solve(const Case& problem, ExactMethod method) {
  return solve(batch_of(problem), method).front().values.front();
}

Probability solve(const Problem& problem, ExactMethod method) {
  return solve(Case(problem), method);
}

double solve_seconds(const Batch& batch, ExactMethod method) {
  return cost_of(batch, chosen_method(batch, method)).seconds;
}

double error_bound(const Batch& batch, ExactMethod method) {
  if (method == ExactMethod::automatic) method = chosen_method(batch, method);
  if (method == ExactMethod::fraction) return 0x1p-53;
  const std::optional<Steps> finite = batch.steps.finite();
  const double of_mixing = has_mixture(batch.starts) ? 0x1p-53 : 0;
  if (method == ExactMethod::markov || !finite)
    return 0x1p-52 * static_cast<double>(layouts_of(batch.model)) + of_mixing;
  return of_mixing + table_rounding({batch.model,
                                     has_uniform(batch.starts) ? Start::uniform() : Start(),
                                     {finite->longest(), batch.quantity}});
}

double table_rounding(const Case& problem) {
  if (problem.horizon().is_time()) return rounding_in_time(problem);
  // A step of a total also rounds its reward and its discount.
  const std::int64_t more = (problem.quantity().is_total() ? 8 * problem.steps() : 0) +
                            (problem.start.is_mixture() ? 1 : 0);
  return operator_of(problem.model, problem.horizon())->rounding(problem.start, problem.steps()) +
         0x1p-53 * static_cast<double>(more);
}

ExactMethod reference_method(const Batch& batch) {
  constexpr double kMostStates = 100;
  if (!batch.steps.has_times()) return ExactMethod::table;
  return operator_of(batch)->size().states <= kMostStates || events_in(batch) > kMostEventsOneByOne
             ? ExactMethod::markov
             : ExactMethod::table;
}

double reference_rounding(const Case& problem) {
  const bool is_precise =
      problem.horizon().is_ever() ||
      (problem.horizon().is_time() && reference_method(batch_of(problem)) == ExactMethod::markov);
  return is_precise ? error_bound(batch_of(problem), ExactMethod::markov) : table_rounding(problem);
}

void solve_cases(const Batch& batch, const ExactOptions& options,
                 const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  const ExactMethod chosen = chosen_method(batch, options.method, options.digits);
  // Whoever keeps the time learns that the work has begun, however long its first step takes.
  if (progress) progress(0);
  const bool as_fractions = chosen == ExactMethod::fraction;
  LayoutSpread spread;
  Curves values;
  Curves bounds;
  std::vector<Curve<Total>> sizes;
  if (batch.model.sampling()) {
    // An interval needs only doubles, which are far quicker than fractions.
    const ExactMethod quick = as_fractions ? chosen_method(batch, ExactMethod::automatic) : chosen;
    values = solve_with(batch, quick, progress, options.machine, &spread);
    bounds = solve(without_traps(batch), quick, progress, options.machine);
  } else if (!as_fractions && can_cancel(batch.quantity)) {
    sizes = totals_with(batch, batch.steps.has_times() ? chosen : ExactMethod::table, progress,
                        options.machine);
  } else if (!as_fractions) {
    values = solve_with(batch, chosen, progress, options.machine, nullptr, options.digits);
  }
  std::vector<Curve<Fraction>> fractions;
  if (as_fractions) fractions = solve_as_fractions(batch, progress);
  SolvedCase solved{batch.problem(0, 0), chosen, 0.0, {}};
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    solved.problem.start = batch.starts[start];
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      solved.problem.question.horizon = batch.steps.horizon(step);
      if (as_fractions) {
        solved.probability = solved.fraction.emplace(fractions[start].values[step]).probability();
      } else if (sizes.empty()) {
        solved.method = method_at(solved.problem.horizon(), chosen);
        solved.probability = values[start].values[step];
      } else {
        solved.method = method_at(solved.problem.horizon(), chosen);
        solved.probability = sizes[start].values[step].mean;
        solved.error = error_of(solved, sizes[start].values[step], options.digits);
      }
      if (!bounds.empty()) {
        solved.over_layouts = around(
            solved.probability, spread.interval(solved.problem, start * batch.steps.size() + step,
                                                options.confidence, bounds[start].values[step]));
      }
      take(solved);
    }
  }
}

}  // namespace knightwalk
