// Solves the cases exactly under each mistake, and names those whose values the replies fit.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/planted_simulators.hpp"
#include "validate/src/audit/diagnosis.hpp"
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

/// Each way to give `chosen` of eight equally likely moves one weight, and the others another.
std::vector<Faulty> reweighted(const Moves& piece, int chosen, int weight, int others) {
  std::vector<Faulty> variants;
  for (unsigned set = 0; set < 256 && piece.list().size() == 8 && piece.total_weight() == 8;
       ++set) {
    if (std::popcount(set) != chosen) continue;
    std::vector<Move> moves(piece.list().begin(), piece.list().end());
    for (std::size_t i = 0; i < moves.size(); ++i)
      moves[i].weight = (set >> i & 1U) != 0 ? weight : others;
    variants.push_back(with_moves(moves));
  }
  return variants;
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
    if (sample.exact.is_zero() || !is_quick_to_redo(problem.board, problem.steps)) continue;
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
  const Moves& piece = observed.front().sample->runs->problem.moves;
  const auto loss = [](const Case& problem) { return 1 - solve(problem).to_double(); };
  std::vector<Mistake> mistakes{
      mistake_of(SimulatorBug::missing_step, {one_step_short}),
      mistake_of(SimulatorBug::late_edge, {ends_on_the_board}),
      mistake_of(SimulatorBug::modulo_bias, reweighted(piece, 4, 13, 12)),
      mistake_of(SimulatorBug::rounded_draw, reweighted(piece, 2, 1, 2)),
      {"chance-of-loss", "it counts the walks that are lost", {loss}},
      {"percent",
       "its results are percentages, which need a % sign, or `reply percent`",
       {[](const Case& problem) { return solve(problem) * 100.0; }}}};
  for (const auto& bug : kBugs)
    mistakes.push_back(
        {bug.name, std::string(description_of(bug.value)), variants_of(bug.value, piece)});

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

}  // namespace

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

}  // namespace knightwalk::validate_detail
