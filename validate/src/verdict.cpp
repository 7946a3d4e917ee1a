// Sums judged cases up into a verdict.
#include <algorithm>
#include <functional>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/validate/parts.hpp"
#include "validate/src/judge.hpp"

namespace knightwalk {

using namespace validate_detail;

namespace {

void add_effort(Verdict& verdict, const Effort& more) {
  const auto effort =
      std::find_if(verdict.effort.begin(), verdict.effort.end(),
                   [&](const Effort& known) { return known.method == more.method; });
  if (effort == verdict.effort.end()) return verdict.effort.push_back(more);
  effort->fewest_walks = std::min(effort->fewest_walks, more.fewest_walks);
  effort->most_walks = std::max(effort->most_walks, more.most_walks);
}

bool is_first_failure(const Verdict& verdict, const Case& problem) {
  return !verdict.first_failure || is_smaller(problem, verdict.first_failure->problem);
}

Failure failure_in(const JudgedCase& judged, const Truth& truth, const Judge& judge) {
  const std::size_t method = std::ranges::find(judged.evidence, Outcome::fail, &Evidence::outcome) -
                             judged.evidence.begin();
  const Evidence& evidence = judged.evidence[method];
  const Band accepted = judge.accepted(truth, method, evidence);
  return {.problem = judged.problem,
          .got = judged.got,
          .expected = judged.certainty == Certainty::uncertain ? evidence.estimate : accepted.low,
          .certainty = judged.certainty,
          .evidence = evidence,
          .accepted = accepted,
          .scale = judged.scale};
}

void add_shortfall(Verdict& verdict, const Shortfall& more) {
  if (!verdict.shortfall) {
    verdict.shortfall = more;
    return;
  }
  Shortfall& shortfall = *verdict.shortfall;
  shortfall.cut_off += more.cut_off;
  if (more.detectable > shortfall.detectable) {
    shortfall.detectable = more.detectable;
    shortfall.hardest = more.hardest;
    shortfall.probability = more.probability;
  }
  shortfall.fewest_steps = std::min(shortfall.fewest_steps, more.fewest_steps);
  shortfall.finest_resolve = std::max(shortfall.finest_resolve, more.finest_resolve);
  if (shortfall.walks_needed && (!more.walks_needed || more.walks_needed > shortfall.walks_needed))
    shortfall.walks_needed = more.walks_needed;
}

}  // namespace

void validate_detail::add_case(Verdict& verdict, const JudgedCase& judged, const Truth& truth,
                               Judge& judge) {
  ++verdict.cases;
  Probability detectable = judged.evidence.front().detectable;
  for (std::size_t method = 0; method < judged.evidence.size(); ++method) {
    const Evidence& evidence = judged.evidence[method];
    detectable = std::min(detectable, evidence.detectable);
    if (evidence.is_missing()) continue;
    const std::uint64_t walks = evidence.tally.walks;
    add_effort(verdict, {evidence.method, walks, walks});
    const std::uint64_t least = judge.methods()[method]
                                    .estimator->serving(judged.problem.quantity())
                                    .noise->least_walks(judged.problem);
    if (walks < least)
      verdict.population_wanted = std::max(verdict.population_wanted.value_or(0), least);
  }
  verdict.worst_detectable = std::max(verdict.worst_detectable, detectable);
  verdict.differs_from_table |=
      !judge.is_within_tolerance(judged.got, truth.survival, truth.unit());
  if (judged.outcome == Outcome::fail) {
    ++verdict.rejected;
    if (is_first_failure(verdict, judged.problem))
      verdict.first_failure = failure_in(judged, truth, judge);
  }
  if (judged.outcome != Outcome::inconclusive) return;
  ++verdict.unresolved;
  if (std::any_of(judged.evidence.begin(), judged.evidence.end(),
                  std::mem_fn(&Evidence::is_missing))) {
    ++verdict.missing;
    return;
  }
  const std::size_t sharpest = judge.sharpest();
  const Evidence& best = judged.evidence[sharpest];
  const std::optional<std::uint64_t> enough_so_far =
      verdict.shortfall ? verdict.shortfall->walks_needed : 1;
  add_shortfall(
      verdict,
      {.hardest = truth.problem,
       .probability = truth.survival,
       .method = best.method,
       .walks_needed =
           enough_so_far ? judge.walks_to_resolve(truth, sharpest, *enough_so_far, kMaxWalks, &best)
                         : std::nullopt,
       .finest_resolve = std::min(detectable, judge.detectable(truth, sharpest, kMaxWalks, &best)),
       .fewest_steps = truth.problem.horizon(),
       .detectable = detectable,
       .cut_off = undecided_share(best, truth) > judge.resolve() ? 1U : 0U});
}

void merge(Verdict& verdict, const Verdict& later) {
  verdict.cases += later.cases;
  verdict.rejected += later.rejected;
  verdict.unresolved += later.unresolved;
  verdict.missing += later.missing;
  verdict.worst_detectable = std::max(verdict.worst_detectable, later.worst_detectable);
  verdict.population_wanted = std::max(verdict.population_wanted, later.population_wanted);
  verdict.differs_from_table |= later.differs_from_table;
  for (const Effort& effort : later.effort) add_effort(verdict, effort);
  if (later.first_failure && is_first_failure(verdict, later.first_failure->problem))
    verdict.first_failure = later.first_failure;
  if (later.shortfall) add_shortfall(verdict, *later.shortfall);
  verdict.outcome = verdict.unresolved > 0 ? Outcome::inconclusive : Outcome::pass;
  if (verdict.rejected > 0) verdict.outcome = Outcome::fail;
}

}  // namespace knightwalk
