#include "findings.hpp"

#include <algorithm>

#include "budget.hpp"
#include "knightwalk/model/limits.hpp"

namespace knightwalk {

void Findings::add(const JudgedCase& judged, Truth truth) {
  ++verdict_.cases;
  Probability sharpest = judged.evidence.front().detectable;
  for (std::size_t method = 0; method < judged.evidence.size(); ++method) {
    const Evidence& evidence = judged.evidence[method];
    const std::uint64_t walks = evidence.tally.walks;
    if (method == verdict_.effort.size())
      verdict_.effort.push_back({evidence.method, walks, walks});
    Effort& effort = verdict_.effort[method];
    effort.fewest_walks = std::min(effort.fewest_walks, walks);
    effort.most_walks = std::max(effort.most_walks, walks);
    sharpest = std::min(sharpest, evidence.detectable);
  }
  verdict_.worst_detectable = std::max(verdict_.worst_detectable, sharpest);
  if (!judge_->is_within_tolerance(judged.answer, truth.table)) verdict_.differs_from_table = true;
  if (judged.outcome == Outcome::fail) add_failure(judged);
  if (judged.outcome == Outcome::inconclusive) add_unresolved(judged, truth);
}

void Findings::add_failure(const JudgedCase& judged) {
  ++verdict_.rejected;
  std::optional<Failure>& first = verdict_.first_failure;
  if (first && !is_smaller(judged.problem, first->problem)) return;
  const Evidence& evidence =
      *std::find_if(judged.evidence.begin(), judged.evidence.end(),
                    [](const Evidence& candidate) { return candidate.outcome == Outcome::fail; });
  Interval accepted = judge_->accepted(evidence.tally);
  double expected = evidence.tally.estimate();
  if (judged.certainty != Certainty::uncertain) {
    expected = judged.certainty == Certainty::always_survives ? 1 : 0;
    accepted = {expected, expected};
  }
  first = {judged.problem, judged.answer, expected, judged.certainty, evidence, accepted, {}};
}

void Findings::add_unresolved(const JudgedCase& judged, Truth truth) {
  ++verdict_.unresolved;
  std::optional<Shortfall>& shortfall = verdict_.shortfall;
  if (!shortfall) {
    shortfall = {judged.problem, truth.table, 1, 0, judged.problem.steps};
  } else if (truth.table < shortfall->probability) {
    shortfall->hardest = judged.problem;
    shortfall->probability = truth.table;
  }
  shortfall->fewest_steps = std::min(shortfall->fewest_steps, judged.problem.steps);
  if (const auto enough_so_far = shortfall->walks_needed) {
    shortfall->walks_needed = walks_to_resolve(*judge_, truth, *enough_so_far, kMaxWalks);
  }
}

Verdict Findings::verdict() const {
  Verdict verdict = verdict_;
  verdict.resolve = judge_->resolve();
  if (verdict.rejected > 0) {
    verdict.outcome = Outcome::fail;
  } else if (verdict.unresolved == 0) {
    verdict.outcome = Outcome::pass;
  }
  return verdict;
}

}  // namespace knightwalk
