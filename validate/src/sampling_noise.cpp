#include "validate/src/sampling_noise.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/tolerance.hpp"

namespace knightwalk::validate_detail {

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
  // That is the noise of 25 to 1e10 walks.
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
  if (looks_random() || looks_counted()) return true;
  if (!alone || !std::isfinite(alone->mantissa())) return false;
  try {
    // Twice in one run, for a program that seeds its generator once.
    const Solver::Answers again =
        solver({problem.board, problem.moves, {problem.start, problem.start}, {problem.steps}});
    const Probability second = again.back().values.front();
    // Threads that add in any order change the last digits of a right answer.
    return second >= 0.0 && second != *alone &&
           !Tolerance(1e-9, 0).around(*alone).contains(second) &&
           second != again.front().values.front();
  } catch (const SolverError&) {
    return false;
  }
}

}  // namespace knightwalk::validate_detail
