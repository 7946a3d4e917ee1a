#pragma once

#include <optional>

#include "judge.hpp"

namespace knightwalk {

/// Sums judged cases up into a verdict, in constant memory.
class Findings {
 public:
  explicit Findings(Judge& judge) : judge_(&judge) {}

  void add(const JudgedCase& judged, Truth truth);

  /// Without the replay command and the time needed, which take more than the cases to tell.
  [[nodiscard]] Verdict verdict() const;

 private:
  void add_failure(const JudgedCase& judged);
  void add_unresolved(const JudgedCase& judged, Truth truth);

  Judge* judge_;
  Verdict verdict_;
};

}  // namespace knightwalk
