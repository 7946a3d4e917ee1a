#include "validate/src/verdict_builder.hpp"

#include <algorithm>
#include <functional>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::validate_detail {

void VerdictBuilder::add(const JudgedCase& judged, const Truth& truth) {
  ++verdict_.cases;
  add_effort(judged);
  noise_.add(judged.got, truth.survival);
  Probability detectable = judged.evidence.front().detectable;
  for (const Evidence& evidence : judged.evidence) {
    detectable = std::min(detectable, evidence.detectable);
  }
  verdict_.worst_detectable = std::max(verdict_.worst_detectable, detectable);
  if (!judge_->is_within_tolerance(judged.got, truth.survival)) {
    verdict_.differs_from_table = true;
  }
  if (judged.outcome == Outcome::fail) add_failure(judged, truth);
  if (judged.outcome != Outcome::inconclusive) return;
  ++verdict_.unresolved;
  if (std::any_of(judged.evidence.begin(), judged.evidence.end(),
                  std::mem_fn(&Evidence::is_missing))) {
    ++verdict_.missing;
  } else {
    add_unresolved(truth, detectable);
  }
}

void VerdictBuilder::add_effort(const JudgedCase& judged) {
  for (std::size_t method = 0; method < judged.evidence.size(); ++method) {
    const Evidence& evidence = judged.evidence[method];
    const std::uint64_t walks = evidence.tally.walks;
    if (method == verdict_.effort.size()) {
      verdict_.effort.push_back({evidence.method, kMaxWalks, 0});
    }
    if (evidence.is_missing()) continue;
    Effort& effort = verdict_.effort[method];
    effort.fewest_walks = std::min(effort.fewest_walks, walks);
    effort.most_walks = std::max(effort.most_walks, walks);
    if (const std::uint64_t least =
            estimator_of(evidence.method).noise->least_walks(judged.problem);
        walks < least) {
      verdict_.population_wanted = std::max(verdict_.population_wanted.value_or(0), least);
    }
  }
}

void VerdictBuilder::add_failure(const JudgedCase& judged, const Truth& truth) {
  ++verdict_.rejected;
  std::optional<Failure>& first = verdict_.first_failure;
  if (first && !is_smaller(judged.problem, first->problem)) return;
  const Evidence& evidence =
      *std::find_if(judged.evidence.begin(), judged.evidence.end(),
                    [](const Evidence& candidate) { return candidate.outcome == Outcome::fail; });
  const Band accepted = judge_->accepted(truth, evidence);
  first = {.problem = judged.problem,
           .got = judged.got,
           .expected = judged.certainty == Certainty::uncertain ? evidence.estimate : accepted.low,
           .certainty = judged.certainty,
           .evidence = evidence,
           .accepted = accepted};
}

void VerdictBuilder::add_unresolved(const Truth& truth, Probability detectable) {
  if (!verdict_.shortfall) {
    verdict_.shortfall = {.method = sharpest_, .walks_needed = 1, .fewest_steps = kMaxSteps};
  }
  Shortfall& shortfall = *verdict_.shortfall;
  if (detectable > hardest_detectable_) {
    hardest_detectable_ = detectable;
    shortfall.hardest = truth.problem;
    shortfall.probability = truth.survival;
  }
  shortfall.fewest_steps = std::min(shortfall.fewest_steps, truth.problem.steps);
  shortfall.finest_resolve =
      std::max(shortfall.finest_resolve,
               std::min(detectable, judge_->detectable(truth, sharpest_, kMaxWalks)));
  if (const auto enough_so_far = shortfall.walks_needed) {
    shortfall.walks_needed = judge_->walks_to_resolve(truth, sharpest_, *enough_so_far, kMaxWalks);
  }
}

Verdict VerdictBuilder::verdict() const {
  Verdict verdict = verdict_;
  std::erase_if(verdict.effort, [](const Effort& effort) { return effort.most_walks == 0; });
  verdict.resolve = judge_->resolve();
  verdict.tolerance = judge_->tolerance();
  if (verdict.rejected > 0) {
    verdict.outcome = Outcome::fail;
  } else if (verdict.unresolved == 0) {
    verdict.outcome = Outcome::pass;
  }
  return verdict;
}

}  // namespace knightwalk::validate_detail
