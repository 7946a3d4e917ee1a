// The methods whose runs share the walks, and whose variance only those runs can tell.
#include <algorithm>
#include <cmath>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/counts/reach.hpp"

namespace knightwalk {
namespace {

double walks_in(const Sample& sample) {
  return static_cast<double>(sample.walks) * static_cast<double>(sample.runs);
}

/// Half the width of Student's interval as a share of the estimate, made wider for what the runs
/// have not shown. The estimate rests on so many independent `events`, and a few more of another
/// kind could well have come. So runs that tie claim no certainty.
double reach_of(const Sample& sample, double events, const IntervalLevel& level) {
  const double seen = level.student_t * sample.relative_error;
  const double unseen = -portable_log((1 - level.confidence) / 2) / events;
  return std::sqrt(seen * seen + unseen * unseen);
}

Band clipped(Probability estimate, double down, double up) {
  return {std::min<Probability>(estimate, 1.0) * std::max(0.0, 1 - down),
          std::min<Probability>(estimate * (1 + up), 1.0)};
}

/// With no survivor, it is as if that many plain walks had none.
Band band_at_zero(std::uint64_t independent_walks, const IntervalLevel& level) {
  return {0.0, confidence_interval({independent_walks, 0}, level.confidence).high};
}

/// For a count of walks of which up to `together` share their fate.
class DependentCountNoise : public NoiseModel {
 public:
  explicit DependentCountNoise(std::uint64_t together) : together_(together) {}

  [[nodiscard]] Band interval(const Sample& sample, const Problem& problem,
                              const IntervalLevel& level) const override {
    if (sample.estimate.is_zero())
      return band_at_zero((sample.walks + together_ - 1) / together_ * sample.runs, level);
    const double events =
        sample.estimate.to_double() * walks_in(sample) / static_cast<double>(together_);
    const double reach = reach_of(sample, events, level) + rounding(problem);
    return clipped(sample.estimate, reach, reach);
  }

  [[nodiscard]] std::optional<double> slope() const override { return -0.5; }

  [[nodiscard]] std::string_view why_not_normal(std::uint64_t walks,
                                                const ExactValue& truth) const override {
    return binomial_noise().why_not_normal(walks, truth);
  }

  [[nodiscard]] double heaviest_unseen_walk() const override { return 0; }

  [[nodiscard]] double rounding(const Problem& /*problem*/) const override { return 0x1p-50; }

 private:
  std::uint64_t together_;
};

class StratifiedNoise final : public DependentCountNoise {
 public:
  StratifiedNoise() : DependentCountNoise(1) {}

  [[nodiscard]] std::optional<double> slope() const override { return -1; }

  /// Until a cell has walkers for each move, all of them are the remainder that is left to chance.
  [[nodiscard]] bool reaches_slope(std::uint64_t walks, const ExactValue& truth) const override {
    const Problem& problem = truth.problem;
    const double cells =
        problem.board.is_plain()
            ? sim_detail::BoardReach(problem.board, problem.moves, {&problem.start, 1})
                  .cells_within(problem.steps)
            : static_cast<double>(problem.board.cells());
    return truth.survival * static_cast<double>(walks) >=
           2 * cells * splitting_difficulty({problem.board, problem.moves, problem.start, 1});
  }
};

class WeightedNoise final : public NoiseModel {
 public:
  explicit WeightedNoise(double heaviest_unseen) : heaviest_unseen_(heaviest_unseen) {}

  [[nodiscard]] Band interval(const Sample& sample, const Problem& problem,
                              const IntervalLevel& level) const override {
    if (sample.estimate.is_zero()) return band_at_zero(sample.walks * sample.runs, level);
    const double size = size_of(sample);
    const double reach = reach_of(sample, size, level) + rounding(problem);
    // Weights are skewed: a sample that lacks the rare heavy ones is both low and too sure of it.
    return clipped(sample.estimate, reach, reach * (1 + kSkew / std::sqrt(size)));
  }

  [[nodiscard]] std::optional<double> effective_size(const Sample& sample) const override {
    return size_of(sample);
  }

  [[nodiscard]] std::optional<double> slope() const override { return -0.5; }

  [[nodiscard]] bool vouches_for(const Sample& sample, const Problem& /*problem*/) const override {
    return sample.estimate.is_zero() || size_of(sample) >= kLeastEffectiveSize;
  }

  [[nodiscard]] double heaviest_unseen_walk() const override { return heaviest_unseen_; }

  [[nodiscard]] double rounding(const Problem& problem) const override {
    return splitting_rounding(problem);
  }

 private:
  static constexpr double kSkew = 5;

  /// Kish's (sum of weights)^2 / (sum of squares). Without weights, the size at which independent
  /// ones would scatter as the runs do.
  static double size_of(const Sample& sample) {
    if (sample.estimate.is_zero()) return 0;
    const double walks = walks_in(sample);
    if (!sample.mean_square) return 1 / (sample.relative_error * sample.relative_error + 1 / walks);
    return walks *
           std::min(1.0, (sample.estimate * sample.estimate / *sample.mean_square).to_double());
  }

  double heaviest_unseen_;
};

}  // namespace

const NoiseModel& unguided_noise() {
  static const WeightedNoise model(1);
  return model;
}

const NoiseModel& guided_noise() {
  static const WeightedNoise model(0);
  return model;
}

const NoiseModel& paired_noise() {
  static const DependentCountNoise model(2);
  return model;
}

const NoiseModel& stratified_noise() {
  static const StratifiedNoise model;
  return model;
}

const NoiseModel& weighted_noise() {
  static const WeightedNoise model(HUGE_VAL);
  return model;
}

}  // namespace knightwalk
