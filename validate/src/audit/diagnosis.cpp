#include "validate/src/audit/diagnosis.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "knightwalk/subjects/planted_simulators.hpp"

namespace knightwalk::validate_detail {
namespace {

void blame(SimulatorBug bug, std::string sentence, AuditVerdict& verdict) {
  verdict.likely_bugs.emplace_back(name_in(kSimulatorBugs, bug));
  verdict.diagnosis.push_back(std::move(sentence));
}

std::string number_word(std::uint64_t count) {
  constexpr std::array<std::string_view, 7> kWords{"two", "three", "four", "five",
                                                   "six", "seven", "eight"};
  return count - 2 < kWords.size() ? std::string(kWords[count - 2]) : grouped(count);
}

}  // namespace

void diagnose_spread(const RunSample& worst, const Spread& spread,
                     std::span<const RunSample> samples, AuditVerdict& verdict) {
  const double ratio = spread.ratio();
  if (ratio < 1) {
    return blame(
        SimulatorBug::short_period,
        "The runs vary less than independent walks can, as with a generator of short period or the "
        "low bits of one. If the simulator reduces its variance on purpose, give `dependent`.",
        verdict);
  }
  std::uint64_t divisor = 0;
  for (const RunSample& sample : samples) divisor = std::gcd(divisor, common_divisor(sample));
  const std::uint64_t walks = worst.trials;
  // A table may mix simulators, so its worst case may have a divisor of its own.
  if (divisor < 2) divisor = common_divisor(worst);
  if (divisor > 1 && std::abs(std::log(ratio / static_cast<double>(divisor))) <
                         0.2 + 3 * std::sqrt(2 / spread.degrees)) {
    return blame(SimulatorBug::shared_seed,
                 fmt::format("Every count is a multiple of {}: probably {} threads share one "
                             "stream, so {} are worth {}.",
                             grouped(divisor), number_word(divisor), counted(walks, "walk"),
                             grouped(walks / divisor)),
                 verdict);
  }
  verdict.diagnosis.push_back(
      fmt::format("The walks of a run are not independent, or fewer than it was told: {} are worth "
                  "about {}. If that is intended, give `dependent`.",
                  counted(walks, "walk"),
                  grouped(static_cast<std::uint64_t>(static_cast<double>(walks) / ratio))));
}

void diagnose_independence(const Independence& independence, AuditVerdict& verdict) {
  const Independence::Repeats& repeats = independence.of_the_last;
  if (!independence.is_by_repeats() && 4 * repeats.seen < repeats.trials) {
    if (independence.correlation(independence.strongest_lag()) > 0.0)
      return blame(SimulatorBug::overlapping_seeds,
                   "Runs with nearby seeds are alike: neighbouring seeds overlap, as when thread t "
                   "takes seed + t. Hash the seed and the thread together.",
                   verdict);
    verdict.diagnosis.emplace_back(
        "Runs with nearby seeds depend on each other. Hash the seed before the generator gets it.");
  } else if (repeats.seen == repeats.trials) {
    blame(SimulatorBug::ignored_seed,
          "All runs of a case give the same reply: the seed is ignored, and a fixed one or the "
          "clock is used.",
          verdict);
  } else {
    blame(SimulatorBug::ignored_seed,
          "Many runs give the same reply: the seed is ignored in whole or in part, as when it "
          "comes from the clock.",
          verdict);
  }
}

void diagnose_short_period(AuditVerdict& verdict) {
  blame(SimulatorBug::short_period,
        "The runs take too few different values, as with a generator of short period, or the low "
        "bits of a linear congruential one. If the simulator reduces its variance on purpose, give "
        "`dependent`.",
        verdict);
}

void diagnose_coverage(const Coverage& coverage, AuditVerdict& verdict) {
  blame(SimulatorBug::narrow_intervals,
        fmt::format("The estimates are sound, but the intervals hold the exact value in only "
                    "{:.3g}% of the runs. Widen them, or give their level with `confidence`.",
                    100 - 100 * static_cast<double>(coverage.missed) /
                              static_cast<double>(coverage.intervals)),
        verdict);
}

}  // namespace knightwalk::validate_detail
