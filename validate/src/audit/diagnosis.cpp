#include "validate/src/audit/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/sim/cost.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "validate/src/bug_variants.hpp"

namespace knightwalk::validate_detail {
namespace {

struct Mistake : OtherMistake {
  double misfit = HUGE_VAL;
};

Mistake mistake_of(SimulatorBug bug, std::vector<Faulty> variants) {
  return {{name_in(kSimulatorBugs, bug), std::string(description_of(bug)), std::move(variants)}};
}

/// A case's mean, with the standard error that its test of bias used.
struct Observed {
  const RunSample* sample;
  double z;
  double error;

  /// Its term of the chi-square about that value.
  [[nodiscard]] double misfit(Probability value) const {
    if (std::isnan(value.mantissa())) return HUGE_VAL;
    return std::pow((sample->share_of(value) - sample->mean) / error, 2);
  }
};

std::vector<Observed> most_telling(std::span<const RunSample> samples,
                                   std::span<const Bias> biases) {
  constexpr std::size_t kMostCases = 24;
  std::vector<Observed> all;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const RunSample& sample = samples[i];
    const Case& problem = sample.runs->problem;
    if (sample.is_null || !is_quick_to_redo(problem.model, problem.horizon())) continue;
    const double variance =
        std::max(sample.variance, sample.is_plain ? sample.plain_variance(sample.mean) : 0);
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
      sum += each.misfit(faulty(each.sample->runs->problem));
      if (sum > most) return HUGE_VAL;
    }
  } catch (const std::invalid_argument&) {
    return HUGE_VAL;
  }
  return sum;
}

/// The roundest cap on the steps that fits about as well as any.
std::optional<Mistake> with_a_cap(const std::vector<Observed>& observed) {
  const RunSample& first = *observed.front().sample;
  const Case& problem = first.runs->problem;
  if (problem.model.has_rates() || (!first.total && !problem.horizon().is_ever()))
    return std::nullopt;
  constexpr std::size_t kMostCurves = 6;
  std::vector<double> misfits{0};
  try {
    for (const Observed& each : std::span(observed).first(std::min(observed.size(), kMostCurves))) {
      const std::vector<Probability> values = values_by_cap(each.sample->runs->problem);
      misfits.resize(std::max(misfits.size(), values.size()), double{misfits.back()});
      for (std::size_t cap = 0; cap < misfits.size(); ++cap)
        misfits[cap] += each.misfit(values[std::min(cap, values.size() - 1)]);
    }
  } catch (const TooExpensive&) {
    return std::nullopt;
  }
  const double best = std::ranges::min(misfits);
  const std::optional<std::int64_t> cap = roundest_cap(misfits.size(), [&](std::size_t steps) {
    // Some cap fits any one or two means that are too low, so only 1, 2, 5, 10 and so on count.
    return misfits[steps] <= best + 12 &&
           (observed.size() > 2 || round_budget(static_cast<double>(steps)) == steps);
  });
  if (!cap) return std::nullopt;
  return Mistake{{name_in(kBugs, Bug::step_cap),
                  "walks are cut off after about " + counted(*cap, "step"),
                  {capped_at(*cap)}}};
}

std::vector<Mistake> mistakes_for(const std::vector<Observed>& observed) {
  const RunSample& first = *observed.front().sample;
  const Model& model = first.runs->problem.model;
  const auto loss = [](const Case& problem) { return 1 - solve(problem).to_double(); };
  const auto times = [](double factor) -> Faulty {
    return [=](const Case& problem) { return solve(problem) * factor; };
  };
  std::vector<Mistake> mistakes{mistake_of(SimulatorBug::missing_step, {one_step_short}),
                                mistake_of(SimulatorBug::late_edge, {ends_on_the_board}),
                                mistake_of(SimulatorBug::modulo_bias, reweighted(model, 4, 13, 12)),
                                mistake_of(SimulatorBug::rounded_draw, reweighted(model, 2, 1, 2))};
  if (first.total) {
    mistakes.push_back({{"sum",
                         "its results are sums over the walks, and not their means",
                         {times(first.walks())}}});
    for (const OtherMistake& other : mistakes_of_totals()) mistakes.push_back({other});
  } else {
    mistakes.push_back({{"chance-of-loss",
                         "it counts the walks that are lost (1 - p)",
                         {loss},
                         "If that is meant, give `reply lost`."}});
    mistakes.push_back({{"percent",
                         "its results are percentages",
                         {times(100)},
                         "They need a % sign, or `reply percent`."}});
  }
  for (const auto& bug : kBugs) {
    // A simulator does not iterate, and with_a_cap() tries every cap.
    if (bug.value == Bug::early_stop || bug.value == Bug::step_cap) continue;
    mistakes.push_back(
        {{bug.name, std::string(description_of(bug.value)), variants_of(bug.value, model)}});
  }
  // Among dozens of ways to get a move wrong, some fits any one or two means of long walks.
  if (observed.size() <= 2 && (first.total || first.runs->problem.horizon().is_ever()))
    std::erase_if(mistakes, [](const Mistake& mistake) { return mistake.variants.size() > 3; });
  if (const std::optional<Mistake> capped = with_a_cap(observed)) mistakes.push_back(*capped);

  double weights = 0;
  double weighted = 0;
  for (const Observed& each : observed) {
    weights += 1 / (each.error * each.error);
    weighted += each.sample->mean * each.sample->truth() / (each.error * each.error);
  }
  // One factor fits any one or two cases.
  if (const double factor = weighted / weights; observed.size() > 2 && factor > 0.7 && factor < 1) {
    mistakes.push_back(mistake_of(SimulatorBug::lost_updates, {times(factor)}));
    mistakes.back().description =
        fmt::format("every case is {:.2g}% too low, as when threads race to add their {}",
                    100 * (1 - factor), first.total ? "totals" : "survivors");
  }
  return mistakes;
}

/// The planted bug's own description is too particular, so the clause is given too.
void blame(SimulatorBug bug, std::string_view clause, std::string sentence, AuditVerdict& verdict) {
  verdict.likely_bugs.emplace_back(name_in(kSimulatorBugs, bug));
  verdict.likely_mistakes.emplace_back(clause);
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
  const auto add_first_fit = [&](const std::vector<OtherMistake>& others) {
    const auto found = std::ranges::find_if(others, [&](const OtherMistake& other) {
      return misfit_of(other.variants.front(), observed, most) <= std::min(most, best + 6);
    });
    if (found != others.end()) mistakes.push_back({*found});
  };
  // Replies of 0 fit too many other questions.
  if (std::ranges::any_of(observed, [](const Observed& each) { return each.sample->mean != 0; })) {
    const Case& worst = observed.front().sample->runs->problem;
    add_first_fit(other_ends(worst));
    if (mistakes.empty()) add_first_fit(other_horizons(worst, observed.size() <= 2));
  }
  for (const Mistake& mistake : mistakes) {
    verdict.likely_bugs.emplace_back(mistake.name);
    verdict.likely_mistakes.push_back(mistake.description);
    verdict.diagnosis.push_back(fmt::format("The replies fit the mistake {}: {}.{}{}", mistake.name,
                                            mistake.description, mistake.remedy.empty() ? "" : " ",
                                            mistake.remedy));
  }
}

void diagnose_spread(const RunSample& worst, const Spread& spread,
                     std::span<const RunSample> samples, AuditVerdict& verdict) {
  const double ratio = spread.ratio();
  if (ratio < 1) {
    return blame(
        SimulatorBug::short_period, "its generator has a short period",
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
    return blame(SimulatorBug::shared_seed, "several walks share their random numbers",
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
      return blame(SimulatorBug::overlapping_seeds, "neighbouring seeds overlap",
                   "Runs with nearby seeds are alike: neighbouring seeds overlap, as when thread t "
                   "takes seed + t. Hash the seed and the thread together.",
                   verdict);
    verdict.diagnosis.emplace_back(
        "Runs with nearby seeds depend on each other. Hash the seed before the generator gets it.");
  } else if (repeats.seen == repeats.trials) {
    blame(SimulatorBug::ignored_seed, "the seed is ignored",
          "All runs of a case give the same reply: the seed is ignored, and a fixed one or the "
          "clock is used.",
          verdict);
  } else {
    blame(SimulatorBug::ignored_seed, "the seed is ignored",
          "Many runs give the same reply: the seed is ignored in whole or in part, as when it "
          "comes from the clock.",
          verdict);
  }
}

void diagnose_short_period(AuditVerdict& verdict) {
  blame(SimulatorBug::short_period, "its generator has a short period",
        "The runs take too few different values, as with a generator of short period, or the low "
        "bits of a linear congruential one. If the simulator reduces its variance on purpose, give "
        "`dependent`.",
        verdict);
}

void diagnose_coverage(const Coverage& coverage, AuditVerdict& verdict) {
  blame(SimulatorBug::narrow_intervals, "its intervals are too narrow",
        fmt::format("The estimates are sound, but the intervals hold the exact value in only "
                    "{:.3g}% of the runs. Widen them, or give their level with `confidence`.",
                    100 - 100 * static_cast<double>(coverage.missed) /
                              static_cast<double>(coverage.intervals)),
        verdict);
}

}  // namespace knightwalk::validate_detail
