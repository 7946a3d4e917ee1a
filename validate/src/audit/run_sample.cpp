#include "validate/src/audit/run_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::validate_detail {

namespace {

bool is_counted(const CaseRuns& runs) {
  return std::all_of(runs.replies.begin(), runs.replies.end(),
                     [](const RunReply& reply) { return reply.survivors.has_value(); });
}

void add_moments(RunSample& sample) {
  // About the first value, so that runs which tie have no variance at all.
  const double first = sample.values.front();
  double offset = 0;
  for (const double value : sample.values) offset += (value - first) / sample.size();
  sample.mean = first + offset;
  for (const double value : sample.values)
    sample.variance +=
        (value - sample.mean) * (value - sample.mean) / std::max(1.0, sample.size() - 1);
}

/// How many walks short of those it was told a simulator is, if all its estimates are counts over
/// the rest, as when it gives each thread the same whole number. One estimate that is no count
/// shows that its other estimates are none either.
std::optional<std::uint64_t> walks_left_out(std::span<const CaseRuns> cases,
                                            const ReplyDigits& digits) {
  std::uint64_t fewest_walks = kMaxWalks;
  std::size_t replies = 0;
  bool digits_tell = true;
  for (const CaseRuns& runs : cases) {
    fewest_walks = std::min(fewest_walks, runs.walks);
    replies += runs.replies.size();
    digits_tell &=
        digits.rounding(runs.replies.front().estimate) * static_cast<double>(runs.walks) < 0.05;
  }
  // With few replies or digits, some number of walks would fit by chance.
  const std::uint64_t most =
      digits_tell && replies >= 16 && fewest_walks < 100'000 ? fewest_walks / 10 : 0;
  for (std::uint64_t left_out = 0; left_out <= most; ++left_out) {
    const auto has_counts = [&](const CaseRuns& runs) {
      return std::all_of(runs.replies.begin(), runs.replies.end(), [&](const RunReply& reply) {
        return digits.is_count(reply, runs.walks - left_out);
      });
    };
    if (std::all_of(cases.begin(), cases.end(), has_counts)) return left_out;
  }
  return std::nullopt;
}

void take_as_total(RunSample& sample, const Total& total) {
  sample.is_null = total.scale.is_zero();
  if (!sample.is_null) sample.unit = total.scale;
  const auto in_units = [&](Probability size) {
    return size.is_finite() ? size / sample.unit : size;
  };
  const TotalSpread& spread = total.spread;
  sample.total = {in_units(in_units(spread.variance)), in_units(spread.width),
                  in_units(spread.tail)};
  // The range is that of the whole model, and far too wide where every walk comes to the same.
  if (sample.total->variance < 1e-24) sample.total = TotalSpread{.width = 0.0};
  // A simulator may round its sums as floats do.
  sample.exact_error += 0x1p-23;
}

}  // namespace

double RunSample::share_of(Probability value) const {
  constexpr double kLargest = 1e90;  // Its cube must fit a double.
  if (value.mantissa() < 0) return -share_of(-value);
  return std::isinf(value.mantissa()) ? kLargest
                                      : std::min<Probability>(value / unit, kLargest).to_double();
}

Probability RunSample::estimate() const { return is_binomial() ? tally().estimate() : unit * mean; }

Tally RunSample::tally() const {
  return {trials * counts.size(), std::accumulate(counts.begin(), counts.end(), std::uint64_t{0})};
}

double RunSample::plain_variance(double share) const {
  if (total) return std::min<Probability>(total->variance / walks(), 1e300).to_double();
  const double lost = std::max(0.0, 1 - (unit * share).to_double());
  return std::min<Probability>(Probability(share * lost / walks()) / unit, 1e300).to_double();
}

double RunSample::one_walk() const {
  if (!total) return share_of(1 / walks());
  Probability range = total->width;
  if (total->tail.is_finite() && !total->variance.is_zero()) {
    // Totals beyond j tails add at most about 2 (j + 1)^2 e^-j squared tails to the variance.
    const double excess =
        std::numbers::ln10 * (total->tail * total->tail * 40.0 / total->variance).log10();
    double j = 1;
    while (j < excess + 2 * std::log(j + 1)) ++j;
    range = std::min(range, total->tail * j);
  }
  return range.is_finite() ? std::min<Probability>(range / walks(), 1e150).to_double() : 1e150;
}

double RunSample::telling_walks() const {
  const double step = one_walk();
  return step > 0 || !total ? plain_variance(mean) / (step * step) : 0;
}

std::vector<RunSample> samples_of(std::span<const CaseRuns> cases, std::span<const ExactCase> exact,
                                  bool dependent) {
  ReplyDigits digits;
  for (const CaseRuns& runs : cases) {
    for (const RunReply& reply : runs.replies) digits.add(reply);
  }
  const std::optional<std::uint64_t> left_out =
      exact.front().total ? std::nullopt : walks_left_out(cases, digits);

  std::vector<RunSample> samples;
  for (const CaseRuns& runs : cases) {
    const ExactCase truth = exact[samples.size()];
    RunSample& sample = samples.emplace_back(RunSample{&runs, truth.value, truth.error});
    sample.is_null = truth.value.is_zero();
    if (!sample.is_null) sample.unit = truth.value;
    if (truth.total) take_as_total(sample, *truth.total);
    for (const RunReply& reply : runs.replies)
      sample.values.push_back(sample.share_of(reply.estimate));
    add_moments(sample);
    if (sample.total) {
      sample.trials = runs.walks;
      sample.is_plain = !dependent && !runs.is_dependent;
      sample.rounding =
          sample.share_of(digits.rounding(std::max(abs(truth.value), abs(sample.estimate()))));
      continue;
    }
    sample.trials = runs.walks - (is_counted(runs) ? 0 : left_out.value_or(0));
    const bool has_counts = !dependent && (is_counted(runs) || left_out) &&
                            runs.walks <= kMaxWalks / runs.replies.size();
    sample.is_plain = has_counts;
    for (std::size_t i = 0; has_counts && i < runs.replies.size(); ++i)
      sample.counts.push_back(nearest_count(runs.replies[i], sample.trials));
    const Probability rounding = digits.rounding(std::max(truth.value, sample.unit * sample.mean));
    sample.may_be_weighted = has_counts && !is_counted(runs) && rounding * sample.walks() > 0.499;
    // Digits that tell one count from the next lose nothing.
    if (!is_counted(runs) && !(has_counts && rounding * sample.walks() < 0.501))
      sample.rounding = sample.share_of(rounding);
  }
  return samples;
}

}  // namespace knightwalk::validate_detail
