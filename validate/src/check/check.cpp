#include "knightwalk/validate/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/exact/totals.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/sim/threads.hpp"
#include "knightwalk/stats/tolerance.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "validate/src/check/asking_again.hpp"
#include "validate/src/check/failure_patterns.hpp"
#include "validate/src/replay.hpp"

namespace knightwalk {

using namespace validate_detail;

namespace {

constexpr Chunks::Limits kCheckLimits{.cases = 1U << 19U, .starts = 1U << 19U};

std::string short_fraction(const Case& problem) {
  constexpr std::size_t kLongest = 40;
  if ((problem.horizon() > 60 && !problem.horizon().is_ever()) ||
      (problem.start.is_uniform() && problem.model.start_count() > 10'000))
    return {};
  try {
    if (solve_seconds(batch_of(problem), ExactMethod::fraction) > 0.5) return {};
  } catch (const TooExpensive&) {
    return {};
  }
  const std::string text = solve_as_fraction(problem).text();
  return text.size() <= kLongest && !text.ends_with("/1") && text != "inf" ? text : "";
}

/// The answer's significant digits, if it is within half a unit in its last place of the band.
std::optional<int> right_digits(const CheckedCase& checked, int last_place, Band band) {
  const Probability answer = checked.got;
  const bool is_possible = checked.problem.quantity().is_total()
                               ? answer.is_finite() && checked.expected.is_finite()
                               : answer >= 0.0 && answer <= 1.0;
  if (last_place <= kExactPlace || !is_possible) return std::nullopt;
  const Probability half = parse_probability(fmt::format("5e{}", last_place - 1)).value_or(0.0);
  if (answer + half < band.low || answer > band.high + half) return std::nullopt;
  return answer.is_zero()
             ? 0
             : static_cast<int>(std::floor(abs(answer).log10() + 1e-12)) - last_place + 1;
}

/// Empty unless rewards have both signs.
std::vector<Curve<Total>> sizes_if_they_cancel(const Batch& batch, const Machine& machine) {
  if (!batch.quantity.is_total() || !batch.quantity.reward().has_both_signs()) return {};
  return totals(batch, {}, machine);
}

std::optional<Probability> scale_in(const std::vector<Curve<Total>>& sizes, std::size_t start,
                                    std::size_t step) {
  return sizes.empty() ? std::nullopt : std::optional(sizes[start].values[step].scale);
}

/// The answers that are right, at that tolerance.
Band band_of(const CheckedCase& checked, const Tolerance& tolerance) {
  if (!checked.scale || !checked.expected.is_finite()) return tolerance.around(checked.expected);
  const Probability room = *checked.scale * tolerance.relative() + tolerance.absolute();
  return {checked.expected - room, checked.expected + room};
}

/// The same cases, with a grid for each model and each doubling of the listed steps.
Cases in_short_runs(const Cases& cases) {
  std::vector<Grid> grids;
  for (const Grid& grid : cases.grids()) {
    std::vector<Steps> runs;
    for (std::size_t first = 0; first < grid.steps.size(); first = 2 * first + 1) {
      std::vector<Horizon> run;
      for (std::size_t i = first; i < std::min(2 * first + 1, grid.steps.size()); ++i)
        run.push_back(grid.steps.horizon(i));
      runs.emplace_back(run);
    }
    for (const Model& model : grid.models) {
      for (const Steps& steps : runs)
        grids.push_back(
            {.models = {model}, .starts = grid.starts, .steps = steps, .quantity = grid.quantity});
    }
  }
  return {std::move(grids), [cases](const Case& problem) { return cases.includes(problem); },
          cases.count()};
}

/// The expected values of each batch, for solvers that are checked side by side on the same cases.
class SharedTruths {
 public:
  Solver::Answers of(std::size_t batch, const std::function<Solver::Answers()>& find) {
    const std::scoped_lock lock(mutex_);
    if (batch == known_.size()) known_.push_back(find());
    return known_[batch];
  }

 private:
  std::mutex mutex_;
  std::vector<Solver::Answers> known_;
};

class Check {
 public:
  Check(const Cases& cases, const Solver& solver, const CheckOptions& options, SharedTruths* shared)
      : shared_(shared),
        cases_(&cases),
        solver_(&solver),
        options_(&options),
        tolerance_(options.tolerance, options.abs_tolerance) {
    if (solver.method() == ExactMethod::fraction) {
      throw BadInput(
          "the fractions are what the others are checked against; choose another method");
    }
    double seconds = 0;
    for (const Grid& grid : cases.grids()) {
      seconds += Chunks(grid, kCheckLimits, [&](const Batch& batch) {
                   return own_seconds(batch);
                 }).seconds();
      all_effort_ += Chunks(grid, kCheckLimits, [&](const Batch& batch) {
                       return effort_of(batch);
                     }).seconds();
    }
    require_time(seconds, "this check", "ask for fewer boards, starts or steps");
    solver.admit(cases);
  }

  CheckVerdict run(const std::function<void(const CheckedCase&)>& take, const Progress& progress) {
    verdict_.only_squares = cases_->has_only_squares();
    ask_all(take, progress);
    if (auto& error = verdict_.solver_error) {
      if (error->cause() == SolverError::Cause::time_out)
        error = with_reach(*error, *cases_, *solver_, verdict_);
      if (!verdict_.first_failure) throw SolverError(*error);
    }
    if (verdict_.first_failure) {
      verdict_.diagnosis = patterns_.diagnosis();
      complete(*verdict_.first_failure);
      if (verdict_.first_failure->looks_random) verdict_.diagnosis = {};
      // What was not asked cannot be ruled out.
      if (verdict_.cases < cases_->count()) verdict_.diagnosis.patterns.clear();
      if (verdict_.first_failure->passes_alone &&
          matches_stale_memo(*cases_, *verdict_.first_failure)) {
        verdict_.diagnosis.likely_bugs = {Bug::stale_memo};
        verdict_.diagnosis.likely_mistakes = {planted_mistake(Bug::stale_memo)};
      }
    }
    return verdict_;
  }

 private:
  [[nodiscard]] ExactMethod truth_method(const Batch& batch) const {
    constexpr double kQuickSeconds = 1;
    // A built-in method must never be checked against itself.
    if (batch.steps.has_times() && solver_->method()) {
      const bool is_markov = chosen_method(batch, *solver_->method()) == ExactMethod::markov;
      return chosen_method(batch, is_markov ? ExactMethod::table : ExactMethod::markov);
    }
    if (solver_->method()) {
      try {
        return chosen_method(batch, ExactMethod::fraction);
      } catch (const TooExpensive&) {
        throw TooExpensive(
            "a built-in method is checked against fractions, which are too large here",
            "ask for fewer steps or a smaller board or chain");
      }
    }
    const double bound = std::max(options_->tolerance / 10, 1e-15);
    const ExactMethod close_enough = chosen_method(
        batch, ExactMethod::automatic, static_cast<int>(std::ceil(-std::log10(bound) - 0.01)));
    if (batch.steps.has_times()) return close_enough;
    try {
      return solve_seconds(batch, ExactMethod::fraction) < kQuickSeconds ? ExactMethod::fraction
                                                                         : close_enough;
    } catch (const TooExpensive&) {
      return close_enough;
    }
  }

  [[nodiscard]] double own_seconds(const Batch& batch) const {
    const std::optional<ExactMethod> method = solver_->method();
    const double truth_seconds = solve_seconds(batch, truth_method(batch));
    if (!method) return truth_seconds;
    // The fractions could do it, but they cannot be checked against themselves.
    return truth_seconds + with_remedy("ask for fewer steps or a smaller board or chain",
                                       [&] { return solve_seconds(batch, *method); });
  }

  /// A typical solver makes its table anew for each case.
  [[nodiscard]] double effort_of(const Batch& batch) const {
    if (solver_->method()) return own_seconds(batch);
    const std::int64_t steps = batch.steps.list().empty() ? 0 : batch.steps.list().back();
    return static_cast<double>(batch.starts.size() * batch.steps.size()) *
           std::min<double>(batch.model.size().states, kMaxStates) * static_cast<double>(steps + 1);
  }

  void ask_all(const std::function<void(const CheckedCase&)>& take, const Progress& progress) {
    const Solver::Upcoming batches = batches_of(*cases_, kCheckLimits);
    const Solver::BatchFunction answer = solver_->begin(batches);
    Stages stages(progress, all_effort_);
    for (std::size_t number = 0; const std::optional<Batch> batch = batches(); ++number) {
      const Replies replies = replies_to(*batch, answer, stages.next(effort_of(*batch)));
      verdict_.solver_error = replies.error;
      if (replies.count == 0) return;
      const ExactMethod method = truth_method(*batch);
      const auto find = [&] { return solve(*batch, method, {}, options_->machine); };
      const Solver::Answers truths = shared_ != nullptr ? shared_->of(number, find) : find();
      const std::vector<Curve<Total>> sizes = sizes_if_they_cancel(*batch, options_->machine);
      // The expected value is itself rounded.
      const double slack = method == ExactMethod::fraction ? 0 : error_bound(*batch, method);
      const Tolerance allowed(std::min(tolerance_.relative() + slack, 0.999),
                              tolerance_.absolute());
      CheckedCase checked{batch->problem(0, 0), 0.0, 0.0};
      for (std::size_t index = 0; index < replies.count; ++index) {
        const std::size_t start = index % batch->starts.size();
        const std::size_t step = index / batch->starts.size();
        checked.problem.start = batch->starts[start];
        checked.problem.question.horizon = batch->steps.horizon(step);
        if (!cases_->includes(checked.problem)) continue;
        checked.expected = truths[start].values[step];
        checked.got = replies.answers[start].values[step];
        checked.scale = scale_in(sizes, start, step);
        hold_against(checked, band_of(checked, allowed), index);
        record(checked);
        if (take) take(checked);
        if (!checked.passed && options_->fail_fast) return;
      }
      if (replies.error) return;
    }
  }

  void hold_against(CheckedCase& checked, Band band, std::size_t index) const {
    const std::vector<int>& last_places = solver_->notes().last_places;
    const int last_place = index < last_places.size() ? last_places[index] : kExactPlace;
    checked.passed = band.contains(checked.got);
    checked.right_digits = checked.passed ? std::nullopt : right_digits(checked, last_place, band);
    checked.passed |= options_->as_written && checked.right_digits;
  }

  void record(const CheckedCase& checked) {
    ++verdict_.cases;
    if (!checked.expected.is_zero() && abs(checked.expected) <= tolerance_.absolute())
      ++verdict_.blind;
    patterns_.add(checked);
    noise_.add(checked.got, checked.expected);
    if (checked.passed && checked.right_digits) {
      RoundedAnswers& rounded = verdict_.rounded;
      rounded.fewest_digits = rounded.count++ == 0
                                  ? *checked.right_digits
                                  : std::min(rounded.fewest_digits, *checked.right_digits);
      rounded.most_digits = std::max(rounded.most_digits, *checked.right_digits);
    }
    if (checked.passed) return;
    ++verdict_.rejected;
    if (verdict_.first_failure && !is_smaller(checked.problem, smallest_.problem)) return;
    smallest_ = checked;
    verdict_.first_failure = {checked.problem, checked.expected, checked.got};
  }

  void complete(CheckFailure& failure) const {
    failure.got_text = solver_->notes().answer_text(failure.problem, failure.got);
    failure.fraction = short_fraction(failure.problem);
    failure.replay = check_replay(failure.problem, *solver_, *options_);
    // Rounding must not hide the line that holds the answer.
    const std::optional<Probability> alone =
        answer_alone(*solver_, failure.problem,
                     band_of(smallest_, options_->as_written ? Tolerance(0.05, 1e-5) : tolerance_));
    failure.looks_random = verdict_.diagnosis.likely_mistakes.empty() &&
                           !verdict_.diagnosis.passes_as_written &&
                           noise_.shows(*solver_, failure.problem, alone);
    failure.passes_alone = !failure.looks_random && verdict_.cases > 1 && alone &&
                           band_of(smallest_, tolerance_).contains(*alone);
  }

  SharedTruths* shared_;
  const Cases* cases_;
  const Solver* solver_;
  const CheckOptions* options_;
  Tolerance tolerance_;
  double all_effort_ = 0;
  FailurePatterns patterns_;
  SamplingNoise noise_;
  CheckVerdict verdict_;
  /// The verdict's first failure.
  CheckedCase smallest_{};
};

CheckVerdict run_check(const Cases& cases, const Solver& solver, const CheckOptions& options,
                       SharedTruths* shared, const std::function<void(const CheckedCase&)>& take,
                       const Progress& progress) {
  // A solver answers a whole batch before any of it is judged.
  if (options.fail_fast && !solver.method()) {
    return Check(in_short_runs(cases), solver, options, shared).run(take, progress);
  }
  return Check(cases, solver, options, shared).run(take, progress);
}

}  // namespace

CheckVerdict check(const Cases& cases, const Solver& solver, const CheckOptions& options,
                   const std::function<void(const CheckedCase&)>& take, const Progress& progress) {
  return run_check(cases, solver, options, nullptr, take, progress);
}

std::vector<CheckVerdict> check_each(const Cases& cases, std::span<const Solver> solvers,
                                     const CheckOptions& options, const Progress& progress) {
  for (const Solver& solver : solvers) solver.admit(cases);
  constexpr std::uint64_t kMostSharedCases = 1'000'000;
  SharedTruths truths;
  CheckOptions alone = options;
  alone.machine.threads = 1;
  std::vector<CheckVerdict> verdicts(solvers.size());
  on_threads(
      solvers.size(), options.machine, progress, [&](TaskCounter& counter, const Progress& whole) {
        for (std::uint64_t index = counter.take(); index < solvers.size(); index = counter.take()) {
          const Progress part = [&](double done) {
            whole((static_cast<double>(index) + done) / static_cast<double>(solvers.size()));
          };
          try {
            // A built-in method has other expected values than the rest.
            const bool shares = cases.count() <= kMostSharedCases && !solvers[index].method();
            verdicts[index] = run_check(cases, solvers[index], alone, shares ? &truths : nullptr,
                                        {}, whole ? part : whole);
          } catch (const SolverError& error) {
            verdicts[index].solver_error = error;
          }
        }
      });
  return verdicts;
}

std::vector<Solver> built_in_solvers(const Machine& machine) {
  std::vector<Solver> solvers;
  for (const auto& method : kExactMethods) {
    if (method.value != ExactMethod::automatic && method.value != ExactMethod::fraction)
      solvers.emplace_back(method.value, machine);
  }
  return solvers;
}

}  // namespace knightwalk
