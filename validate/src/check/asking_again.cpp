#include "validate/src/check/asking_again.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::validate_detail {
namespace {

/// The most steps below `too_many` at which a case takes a moment; nothing if even none take
/// longer.
std::optional<std::int64_t> quick_steps(const Cases& cases, const Solver& solver,
                                        Horizon too_many) {
  constexpr double kMomentSeconds = 0.25;
  const Grid& grid = cases.grids().back();
  const Model model =
      std::ranges::max(grid.models, {}, [](const Model& each) { return each.size().states; });
  // Walks from the middle last longest.
  const StartList starts(model, grid.starts);
  const Start start = starts.size() > 1 && model.can_start(model.middle())
                          ? model.middle()
                          : starts.part(0, 1).front();
  std::optional<std::int64_t> most;
  double start_up = HUGE_VAL;
  try {
    for (std::int64_t steps = 0; steps < std::min<Horizon>(too_many, kMaxStepsOneByOne);
         steps += 1 + (steps >= 12 ? steps / 2 : 0)) {
      const Stopwatch stopwatch;
      std::ignore = solver({model, {start}, {steps}, grid.quantity});
      start_up = std::min(start_up, stopwatch.seconds());
      if (stopwatch.seconds() > start_up + kMomentSeconds) break;
      most = steps;
    }
  } catch (const SolverError&) {
    return most;
  }
  return most;
}

}  // namespace

SolverError with_reach(const SolverError& time_out, const Cases& cases, const Solver& solver,
                       const CheckVerdict& so_far) {
  std::string text = time_out.what();
  if (so_far.cases > 0 && so_far.rejected == 0)
    text += fmt::format("; it was right in the {} before that", counted(so_far.cases, "case"));
  // A solver of walks without a limit may not heed the steps at all.
  const Horizon horizon = time_out.problem().horizon();
  if (const auto steps = horizon.is_steps() ? quick_steps(cases, solver, horizon) : std::nullopt;
      steps > 0)
    text += fmt::format("; it can manage `steps 0..{}`", *steps);
  return {text, time_out.problem(), time_out.standard_error(), time_out.cause()};
}

std::optional<Probability> answer_alone(const Solver& solver, const Case& problem, Band accepted) {
  std::optional<Probability> alone;
  try {
    alone = solver(batch_of(problem)).front().values.front();
  } catch (const SolverError&) {
    return std::nullopt;
  }
  for (const std::string& line : solver.notes().surplus) {
    const std::optional<Probability> number =
        value_in(answer_in(line, problem.quantity()), problem.quantity());
    if (!number || std::isnan(number->mantissa()) ||
        !(accepted.contains(*number) || accepted.contains(*alone)))
      continue;
    throw SolverError(
        fmt::format("{} prints more lines than it is asked cases, so the one that answers the {} "
                    "cannot be told; print prompts and other text on standard error",
                    solver.name(), to_string(problem)),
        problem, solver.notes().errors, SolverError::Cause::unreadable);
  }
  return alone;
}

void SamplingNoise::add(Probability answer, Probability truth) {
  if (is_full() || truth < 0.01 || truth > 0.99) return;
  const double p = truth.to_double();
  errors_.push_back((answer.to_double() - p) / std::sqrt(p * (1 - p)));
  // The fewest decimals that hold the answer, and whether the truth rounds to it there.
  const double got = answer.to_double();
  double scale = 1;
  while (scale < 1e15 && std::abs(got * scale - std::round(got * scale)) > 1e-15 * scale)
    scale *= 10;
  finest_scale_ = std::max(finest_scale_, scale);
  may_be_rounded_ &= std::abs(got - p) * scale <= 1;
}

// Counts err both ways in nearly every case, all on one scale. A mistake in a solver errs one way,
// in some cases only, or by amounts that differ widely.
bool SamplingNoise::looks_random() const {
  const auto count = static_cast<double>(errors_.size());
  double squares = 0;
  for (const double error : errors_) squares += error * error / count;
  const double scale = std::sqrt(squares);
  const auto share = [&](auto holds) {
    return static_cast<double>(std::count_if(errors_.begin(), errors_.end(), holds)) / count;
  };
  // These scales are the noise of 25 to 1e10 walks.
  return count >= 8 && !may_be_rounded_ && scale > 1e-5 && scale < 0.2 &&
         share([&](double error) { return error > scale / 10; }) > 0.15 &&
         share([&](double error) { return error < -scale / 10; }) > 0.15 &&
         share([&](double error) { return std::abs(error) > scale / 10; }) > 0.7 &&
         share([&](double error) { return std::abs(error) > 5 * scale; }) == 0;
}

// A few answers may still each be a count over a power of ten, and as near as such a count would
// be.
bool SamplingNoise::looks_counted() const {
  const auto is_near = [&](double error) {
    return std::abs(error) * std::sqrt(finest_scale_) < 4.5;
  };
  return !errors_.empty() && !may_be_rounded_ && finest_scale_ >= 1e4 && finest_scale_ <= 1e8 &&
         std::all_of(errors_.begin(), errors_.end(), is_near);
}

bool SamplingNoise::shows(const Solver& solver, const Case& problem,
                          std::optional<Probability> alone) const {
  if (!problem.quantity().is_total() && (looks_random() || looks_counted())) return true;
  if (!alone || !std::isfinite(alone->mantissa())) return false;
  try {
    // Twice in one run, for a program that seeds its generator once.
    const Solver::Answers again = solver(
        {problem.model, {problem.start, problem.start}, {problem.horizon()}, problem.quantity()});
    const Probability second = again.back().values.front();
    // Threads that add in any order change the last digits of a right answer.
    return second.is_finite() && second != *alone &&
           !Tolerance(1e-9, 0).around(*alone).contains(second) &&
           second != again.front().values.front();
  } catch (const SolverError&) {
    return false;
  }
}

}  // namespace knightwalk::validate_detail
