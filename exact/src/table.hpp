/// What all the methods that take one step after another share.
#pragma once

#include <algorithm>
#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <cmath>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/curve.hpp"

namespace knightwalk::exact_detail {

using Curves = std::vector<Curve<Probability>>;

/// Rough, and known without doing any of the work.
struct Cost {
  double seconds = 0;
  /// The working memory, without the results.
  double bytes = 0;
};

/// The cases in a Batch or a BoardBatch.
[[nodiscard]] double cases_of(const auto& batch) {
  return static_cast<double>(batch.starts.size()) * static_cast<double>(batch.steps.size());
}

/// Calls `take(listed)` at each listed step. `advance(done, until)` takes some of the steps up to
/// `until`, and returns how many are done after that.
template <class Advance, class Take>
void follow_steps(const Steps& steps, const Progress& progress, Advance advance, Take take) {
  std::int64_t done = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (const std::int64_t until = steps[listed]; done < until; done = advance(done, until)) {
      if (progress) progress(static_cast<double>(done) / static_cast<double>(steps.last()));
    }
    take(listed);
  }
}

/// Turns the share of the steps that are done into that of the work, where a step at each share
/// costs `work_at(share)`, which is above 0.
[[nodiscard]] inline Progress by_work(const Progress& progress,
                                      const std::function<double(double)>& work_at) {
  if (!progress) return {};
  constexpr int kParts = 32;
  std::array<double, kParts + 1> sums{};
  for (int part = 0; part < kParts; ++part)
    sums[part + 1] = sums[part] + work_at((part + 0.5) / kParts);
  return [progress, sums](double done) {
    const int part = std::min(static_cast<int>(done * kParts), kParts - 1);
    progress(std::lerp(sums[part], sums[part + 1], done * kParts - part) / sums.back());
  };
}

/// An `advance` that calls `step(number)`, counting from 1.
template <class Step>
[[nodiscard]] auto one_by_one(Step step) {
  return [step](std::int64_t done, std::int64_t /*until*/) {
    step(done + 1);
    return done + 1;
  };
}

/// A curve for each start, of `value_from(start)` at each listed step.
template <class Advance, class ValueFrom>
[[nodiscard]] auto curves_of(const Batch& batch, const Progress& progress, int threads,
                             Advance advance, ValueFrom value_from) {
  auto curves = blank_curves<decltype(value_from(Start()))>(batch, threads);
  follow_steps(batch.steps, progress, advance, [&](std::size_t listed) {
    record_step(curves, batch, listed, threads, value_from);
  });
  return curves;
}

/// They begin on a cache line, for a vector that lies across two takes twice as long to load.
using AlignedDoubles = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

/// A table's values now and one step before. They are plain doubles for as long as nothing can
/// underflow, which changes no bit.
class Layers {
 public:
  /// A step multiplies no term by less than `least_factor`.
  Layers(AlignedDoubles first, double least_factor)
      : least_factor_(least_factor), plain_(std::move(first)), plain_before_(plain_) {}

  /// Calls `advance(before, now)` with two vectors of double, or of Probability.
  template <class Advance>
  void step(Advance advance) {
    if (wide_.empty()) widen_if_needed();
    plain_.swap(plain_before_);
    wide_.swap(wide_before_);
    wide_.empty() ? advance(plain_before_, plain_) : advance(wide_before_, wide_);
  }

  [[nodiscard]] Probability now(std::size_t index) const {
    return wide_.empty() ? plain_[index] : wide_[index];
  }
  [[nodiscard]] Probability before(std::size_t index) const {
    return wide_.empty() ? plain_before_[index] : wide_before_[index];
  }

 private:
  void widen_if_needed() {
    constexpr double kSmallest = 0x1p-1000;
    if (least_value_ * least_factor_ < kSmallest) {
      least_value_ = 1;
      for (const double value : plain_)
        least_value_ = std::min(least_value_, value > 0 ? value : 1);
    }
    least_value_ *= least_factor_;
    if (least_value_ >= kSmallest) return;
    require_memory(2.0 * sizeof(Probability) * static_cast<double>(plain_.size()),
                   "a table with values below 1e-300", "ask for fewer steps");
    plain_before_ = AlignedDoubles();
    wide_.assign(plain_.begin(), plain_.end());
    plain_ = AlignedDoubles();
    wide_before_ = wide_;
  }

  double least_factor_;
  /// No value that is above 0 is below this.
  double least_value_ = 0;
  AlignedDoubles plain_;
  AlignedDoubles plain_before_;
  std::vector<Probability> wide_;
  std::vector<Probability> wide_before_;
};

}  // namespace knightwalk::exact_detail
