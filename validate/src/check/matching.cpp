#include <cmath>

#include "model/src/chunks.hpp"
#include "validate/src/bug_variants.hpp"
#include "validate/src/check/failure_patterns.hpp"

namespace knightwalk::validate_detail {

using namespace model_detail;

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

/// The order of the sums changes a float's last bits, so no one solver stands for them all.
bool looks_like_a_float(const CheckedCase& checked) {
  const double got = checked.got.to_double();
  const double expected = checked.expected.to_double();
  return got >= 0 && got <= 1 && std::abs(static_cast<float>(got) - got) <= 1e-8 * got &&
         std::abs(got - expected) < 1e-5 * expected + 1e-42;
}

}  // namespace

std::vector<Bug> matching_bugs(const std::vector<CheckedCase>& failed,
                               const std::vector<CheckedCase>& passed) {
  const auto is_small = [](const CheckedCase& checked) {
    return is_quick_to_redo(checked.problem.board, checked.problem.steps);
  };
  std::vector<CheckedCase> sample;
  std::copy_if(failed.begin(), failed.end(), std::back_inserter(sample), is_small);
  if (sample.empty()) return {};
  std::copy_if(passed.begin(), passed.end(), std::back_inserter(sample), is_small);

  const auto fits = [&](const Faulty& faulty) {
    try {
      return std::all_of(sample.begin(), sample.end(), [&](const CheckedCase& checked) {
        return explains(faulty(checked.problem), checked);
      });
    } catch (const std::invalid_argument&) {
      return false;  // Such as a piece that is left without a move.
    }
  };
  std::vector<Bug> bugs;
  for (const auto& bug : kBugs) {
    const std::vector<Faulty> variants = variants_of(bug.value, sample.front().problem.moves);
    const bool matches = bug.value == Bug::single_precision
                             ? std::all_of(sample.begin(), sample.end(), looks_like_a_float)
                             : std::any_of(variants.begin(), variants.end(), fits);
    if (matches) bugs.push_back(bug.value);
  }
  // A few cases that fit many mistakes point to none.
  if (bugs.size() > 2) bugs.clear();
  return bugs;
}

bool matches_stale_memo(const Cases& cases, const CheckFailure& failed) {
  const Solver::Upcoming batches = batches_of(cases, {});
  const Solver::BatchFunction answer = planted(Bug::stale_memo).begin(batches);
  while (const std::optional<Batch> batch = batches()) {
    if (!is_quick_to_redo(batch->board, batch->steps.last())) return false;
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
