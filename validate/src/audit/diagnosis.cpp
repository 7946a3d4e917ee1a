#include "validate/src/audit/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "validate/src/bug_variants.hpp"

namespace knightwalk::validate_detail {
namespace {

struct Mistake {
  std::string_view name;
  std::string description;
  std::vector<Faulty> variants;
  double misfit = HUGE_VAL;
};

Mistake mistake_of(SimulatorBug bug, std::vector<Faulty> variants) {
  return {name_in(kSimulatorBugs, bug), std::string(description_of(bug)), std::move(variants)};
}

/// A case's mean, with the standard error that its test of bias used.
struct Observed {
  const RunSample* sample;
  double z;
  double error;
};

std::vector<Observed> most_telling(std::span<const RunSample> samples,
                                   std::span<const Bias> biases) {
  constexpr std::size_t kMostCases = 24;
  std::vector<Observed> all;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const RunSample& sample = samples[i];
    const Case& problem = sample.runs->problem;
    if (sample.exact.is_zero() || !is_quick_to_redo(problem.model, problem.horizon())) continue;
    const double variance =
        std::max(sample.variance, sample.is_binomial() ? sample.binomial_variance(sample.mean) : 0);
    all.push_back({&sample, std::abs(biases[i].z),
                   std::sqrt(variance / sample.size()) + sample.slack() + 1e-12});
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Observed& a, const Observed& b) { return a.z > b.z; });
  if (all.size() > kMostCases) all.erase(all.begin() + kMostCases, all.end());
  return all;
}

/// The chi-square of the means about the mistake's values, or infinity once that is above `most`.
double misfit_of(const Faulty& faulty, const std::vector<Observed>& observed, double most) {
  double sum = 0;
  try {
    for (const Observed& each : observed) {
      const Probability value = faulty(each.sample->runs->problem);
      sum += std::isnan(value.mantissa())
                 ? HUGE_VAL
                 : std::pow((each.sample->share_of(value) - each.sample->mean) / each.error, 2);
      if (sum > most) return HUGE_VAL;
    }
  } catch (const std::invalid_argument&) {
    return HUGE_VAL;
  }
  return sum;
}

std::vector<Mistake> mistakes_for(const std::vector<Observed>& observed) {
  const Model& model = observed.front().sample->runs->problem.model;
  const auto loss = [](const Case& problem) { return 1 - solve(problem).to_double(); };
  std::vector<Mistake> mistakes{
      mistake_of(SimulatorBug::missing_step, {one_step_short}),
      mistake_of(SimulatorBug::late_edge, {ends_on_the_board}),
      mistake_of(SimulatorBug::modulo_bias, reweighted(model, 4, 13, 12)),
      mistake_of(SimulatorBug::rounded_draw, reweighted(model, 2, 1, 2)),
      {"chance-of-loss", "it counts the walks that are lost", {loss}},
      {"percent",
       "its results are percentages, which need a % sign, or `reply percent`",
       {[](const Case& problem) { return solve(problem) * 100.0; }}}};
  for (const auto& bug : kBugs)
    mistakes.push_back(
        {bug.name, std::string(description_of(bug.value)), variants_of(bug.value, model)});

  double weights = 0;
  double weighted = 0;
  for (const Observed& each : observed) {
    weights += 1 / (each.error * each.error);
    weighted += each.sample->mean / (each.error * each.error);
  }
  // One factor fits any one or two cases.
  if (const double factor = weighted / weights; observed.size() > 2 && factor > 0.7 && factor < 1) {
    mistakes.push_back(mistake_of(SimulatorBug::lost_updates,
                                  {[=](const Case& problem) { return solve(problem) * factor; }}));
    mistakes.back().description =
        fmt::format("every case is {:.2g}% too low, as when threads race to add their survivors",
                    100 * (1 - factor));
  }
  return mistakes;
}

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

// Solves the cases exactly under each mistake, and names those whose values the replies fit.
void diagnose_bias(std::span<const RunSample> samples, std::span<const Bias> biases,
                   AuditVerdict& verdict) {
  const std::vector<Observed> observed = most_telling(samples, biases);
  if (observed.empty()) return;
  // A mistake must fit, and fit clearly better than the truth does.
  const double most = std::min(
      chi_square_quantile(0.9999, static_cast<double>(observed.size())),
      misfit_of([](const Case& problem) { return solve(problem); }, observed, HUGE_VAL) - 12);
  std::vector<Mistake> mistakes = mistakes_for(observed);
  double best = most;
  for (Mistake& mistake : mistakes) {
    for (const Faulty& variant : mistake.variants)
      mistake.misfit = std::min(mistake.misfit, misfit_of(variant, observed, most));
    best = std::min(best, mistake.misfit);
  }
  std::erase_if(mistakes, [&](const Mistake& mistake) { return mistake.misfit > best + 6; });
  // A few cases that fit many mistakes point to none.
  if (mistakes.size() > 2) return;
  for (const Mistake& mistake : mistakes) {
    verdict.likely_bugs.emplace_back(mistake.name);
    verdict.diagnosis.push_back(
        fmt::format("The replies fit the mistake {}: {}.", mistake.name, mistake.description));
  }
}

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
