#pragma once

#include "validate/src/judge.hpp"
#include "validate/src/sampling_noise.hpp"

namespace knightwalk::validate_detail {

/// Sums judged cases up into a verdict, in constant memory.
class VerdictBuilder {
 public:
  /// A shortfall is told in the walks of `sharpest`.
  VerdictBuilder(Judge& judge, SimMethod sharpest) : judge_(&judge), sharpest_(sharpest) {}

  void add(const JudgedCase& judged, const Truth& truth);

  /// Without the replay command and the time needed, which take more than the cases to tell.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] const SamplingNoise& noise() const { return noise_; }

 private:
  void add_effort(const JudgedCase& judged);
  void add_failure(const JudgedCase& judged, const Truth& truth);
  void add_unresolved(const Truth& truth, Probability detectable);

  Judge* judge_;
  SimMethod sharpest_;
  Verdict verdict_;
  SamplingNoise noise_;
  Probability hardest_detectable_;
};

}  // namespace knightwalk::validate_detail
