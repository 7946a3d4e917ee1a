#include <fmt/format.h>

#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/chunks.hpp"
#include "validate/src/bug_variants.hpp"
#include "validate/src/check/failure_patterns.hpp"

namespace knightwalk::validate_detail {

namespace {

/// Whether `value` accounts for nearly all of what is wrong with the answer, or is right where that
/// is.
bool explains(Probability value, const CheckedCase& checked) {
  if (!std::isfinite(checked.got.mantissa()) || std::isnan(value.mantissa())) return false;
  const Probability unit = std::max({checked.expected, checked.got, value});
  if (unit.is_zero()) return true;
  const auto distance = [&](Probability a, Probability b) {
    return std::abs((a / unit).to_double() - (b / unit).to_double());
  };
  const double error = distance(checked.got, checked.expected);
  return distance(value, checked.got) <= (checked.passed ? 2 * error + 1e-6 : 1e-3 * error);
}

/// The fewest significant digits that hold the value.
int digits_of(double value) {
  int digits = 1;
  while (digits < 17 &&
         parse_probability(fmt::format("{:.{}g}", value, digits)) != Probability(value))
    ++digits;
  return digits;
}

/// The order of the sums changes a float's last bits, so no one solver stands for them all. It may
/// be printed with all the digits of a double, or with only those that tell it from the next float.
bool look_like_floats(const std::vector<CheckedCase>& sample) {
  bool has_all_digits = false;
  for (const CheckedCase& checked : sample) {
    const double got = checked.got.to_double();
    const double expected = checked.expected.to_double();
    if (!(got >= 0 && got <= 1 && std::abs(got - expected) < 1e-5 * expected + 1e-42)) return false;
    const auto nearest = static_cast<double>(static_cast<float>(got));
    const int digits = digits_of(got);
    if (std::abs(nearest - got) > 1e-8 * got &&
        fmt::format("{:.{}g}", nearest, digits) != fmt::format("{:.{}g}", got, digits))
      return false;
    // Any six digits are those of some float, so it takes more, or a value that is lost.
    has_all_digits |= !checked.passed && (digits > 7 || !checked.right_digits);
  }
  return has_all_digits;
}

struct Candidate {
  LikelyMistake mistake;
  std::optional<Bug> bug;
  std::vector<Faulty> variants;
  /// Longer cases are too slow to redo under it, and are left out.
  std::int64_t most_steps = kMaxSteps;
};

std::vector<Candidate> candidates(const Model& model) {
  std::vector<Candidate> all;
  all.reserve(kBugs.size() + 4);
  for (const auto& bug : kBugs)
    all.push_back({planted_mistake(bug.value), bug.value, variants_of(bug.value, model)});
  const Faulty lost = [](const Case& problem) -> Probability {
    return 1 - solve(problem).to_double();
  };
  const Faulty nothing_at_first = [](const Case& problem) {
    return problem.horizon() > 0 ? one_step_short(problem) : 0.0;
  };
  all.push_back(
      {{"missing-step", "it takes a step too few"}, {}, {one_step_short, nothing_at_first}});
  all.push_back({{"chance-of-loss", "each answer is 1 - p, the chance of being lost"}, {}, {lost}});
  all.push_back({{"starts-from-one", "the answers fit starts counted from 1, not from 0"},
                 {},
                 starts_from_one()});
  all.push_back(
      {{"late-edge", "the edge is tested only after the last step"}, {}, {ends_on_the_board}, 30});
  return all;
}

}  // namespace

LikelyMistake planted_mistake(Bug bug) {
  return {std::string(name_in(kBugs, bug)), std::string(description_of(bug))};
}

void name_mistakes(Diagnosis& diagnosis, const std::vector<CheckedCase>& failed,
                   const std::vector<CheckedCase>& passed) {
  const auto is_small = [](const CheckedCase& checked) {
    return is_quick_to_redo(checked.problem.model, checked.problem.horizon());
  };
  std::vector<CheckedCase> sample;
  std::copy_if(failed.begin(), failed.end(), std::back_inserter(sample), is_small);
  if (sample.empty()) return;
  const std::size_t failures = sample.size();
  std::copy_if(passed.begin(), passed.end(), std::back_inserter(sample), is_small);

  for (const Candidate& candidate : candidates(sample.front().problem.model)) {
    const auto fits = [&](const Faulty& faulty) {
      bool explains_a_failure = false;
      try {
        for (const CheckedCase& checked : sample) {
          if (checked.problem.horizon() > candidate.most_steps) continue;
          if (!explains(faulty(checked.problem), checked)) return false;
          explains_a_failure |= !checked.passed;
        }
      } catch (const std::invalid_argument&) {
        return false;  // Such as a piece that is left without a move.
      }
      return explains_a_failure;
    };
    if (candidate.bug == Bug::single_precision
            ? !look_like_floats(sample)
            : std::none_of(candidate.variants.begin(), candidate.variants.end(), fits))
      continue;
    diagnosis.likely_mistakes.push_back(candidate.mistake);
    if (candidate.bug) diagnosis.likely_bugs.push_back(*candidate.bug);
  }
  // A few cases that fit several mistakes point to none.
  if (diagnosis.likely_mistakes.size() > (failures > 2 ? 2U : 1U)) {
    diagnosis.likely_mistakes.clear();
    diagnosis.likely_bugs.clear();
  }
}

bool matches_stale_memo(const Cases& cases, const CheckFailure& failed) {
  const Solver::Upcoming batches = batches_of(cases, {});
  const Solver::BatchFunction answer = planted(Bug::stale_memo).begin(batches);
  while (const std::optional<Batch> batch = batches()) {
    if (!is_quick_to_redo(batch->model, batch->steps.longest()) || !can_plant(Bug::stale_memo, batch->model)) return false;
    const Solver::Answers answers = answer(*batch, {});
    for (std::size_t start = 0; start < answers.size(); ++start) {
      for (std::size_t step = 0; step < batch->steps.size(); ++step) {
        if (batch->problem(start, step) != failed.problem) continue;
        return explains(answers[start].values[step], {failed.problem, failed.expected, failed.got});
      }
    }
  }
  return false;
}

}  // namespace knightwalk::validate_detail
