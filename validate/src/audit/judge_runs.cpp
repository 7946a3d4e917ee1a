#include "validate/src/audit/judge_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "knightwalk/base/text.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "validate/src/audit/diagnosis.hpp"

namespace knightwalk::validate_detail {
namespace {

/// The verdict on the first reply that no simulator could rightly give, if there is one. Its case
/// goes to `take`.
std::optional<AuditVerdict> impossible_reply(std::span<const CaseRuns> cases,
                                             std::span<const ExactCase> exact,
                                             const SolverNotes& notes, bool were_asked,
                                             const std::function<void(const AuditedCase&)>& take) {
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const RunReply& reply : cases[i].replies) {
      ++seen;
      std::string fault = impossible_estimate(reply, cases[i].walks, cases[i].problem, notes);
      const AuditTest test = fault.empty() ? AuditTest::coverage : AuditTest::bias;
      if (fault.empty()) fault = impossible_interval(reply);
      if (fault.empty()) continue;
      const std::size_t run = &reply - cases[i].replies.data();
      const std::string source =
          run < cases[i].sources.size()
              ? fmt::format("the run {} {}", were_asked ? "with seed" : "on line",
                            cases[i].sources[run])
              : "a run";
      if (take)
        take({.problem = cases[i].problem,
              .exact = exact[i].value,
              .walks = cases[i].walks,
              .replicates = 1,
              .estimate = reply.estimate,
              .p_value = 0,
              .detectable = HUGE_VAL,
              .outcome = Outcome::fail});
      AuditVerdict verdict{
          .outcome = Outcome::fail,
          .tests = {{test, Outcome::fail, 0, fmt::format("{} gave {}", source, fault)}},
          .cases = 1,
          .rejected = 1,
          .runs = seen,
          .detectable = HUGE_VAL,
          .quantity = cases.front().problem.quantity()};
      verdict.first_failure = {cases[i].problem, test, exact[i].value, reply.estimate};
      return verdict;
    }
  }
  return std::nullopt;
}

class RunJudge {
 public:
  RunJudge(std::vector<RunSample> samples, bool were_asked, const AuditOptions& options)
      : samples_(std::move(samples)),
        were_asked_(were_asked),
        resolve_(options.resolve),
        alpha_(options.alpha / kAuditTests.size()),
        case_alpha_(alpha_ / static_cast<double>(samples_.size())),
        spread_(AuditTest::spread, samples_, were_asked, alpha_),
        independence_(AuditTest::independence, samples_, were_asked, alpha_),
        coverage_(AuditTest::coverage, samples_, were_asked, alpha_, options.confidence) {
    BiasTest test(case_alpha_, options);
    for (std::size_t i = 0; i < samples_.size(); ++i)
      biases_.push_back(test(samples_[i], inflation(i)));
  }

  /// Whether estimates that were only assumed to be counts vary less than counts do, as those of a
  /// good weighted estimator would.
  [[nodiscard]] bool suspects_weights() const {
    return spread_.fails() && spread_.judged.ratio() < 1 && samples_[spread_.worst].may_be_weighted;
  }

  [[nodiscard]] bool finds_dependence() const { return independence_.fails(); }

  JudgedRuns run(const std::function<void(const AuditedCase&)>& take) const {
    JudgedRuns judged{{}, case_alpha_ * kAuditTests.size()};
    AuditVerdict& verdict = judged.verdict;
    verdict.quantity = samples_.front().runs->problem.quantity();
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      ++verdict.cases;
      verdict.runs += samples_[i].values.size();
      verdict.rejected += outcome_of(i) == Outcome::fail ? 1 : 0;
      verdict.detectable = std::max(verdict.detectable, biases_[i].detectable);
      verdict.dependent |= !samples_[i].is_plain;
      if (take) take(row(i));
    }
    verdict.tests = {bias_result(verdict.detectable)};
    for (const auto& result : {spread_.result, independence_.result, coverage_.result}) {
      if (result) verdict.tests.push_back(*result);
    }
    // A table cannot be asked for more runs, so only its bias must be resolved.
    const auto is_weak = [&](const TestResult& result) {
      return result.outcome == Outcome::inconclusive &&
             (were_asked_ || result.test == AuditTest::bias);
    };
    verdict.outcome = std::any_of(verdict.tests.begin(), verdict.tests.end(), is_weak)
                          ? Outcome::inconclusive
                          : Outcome::pass;
    if (verdict.rejected > 0) {
      add_failure(judged);
    } else {
      add_doubts(verdict);
    }
    return judged;
  }

 private:
  /// Where the runs vary too much or depend on each other, the usual test of their mean is void.
  [[nodiscard]] double inflation(std::size_t index) const {
    const RunSample& sample = samples_[index];
    const double repeated =
        independence_.fails() ? std::min(sample.size(), independence_.judged.runs_worth_one()) : 1;
    // Runs that are all alike say nothing of how much one varies.
    if (!spread_.fails() || (spread_.judged.ratio() < 1 && repeated == sample.size()))
      return repeated;
    const auto at_most = [](double ratio, double degrees) {
      return ratio * degrees / chi_square_quantile(0.001, degrees);
    };
    double ratio = at_most(spread_.judged.ratio(), spread_.judged.degrees);
    if (sample.size() > 1 && sample.plain_variance(sample.truth()) > 0) {
      const double own = sample.variance / sample.plain_variance(sample.truth());
      ratio = std::clamp(ratio, own, at_most(own, sample.size() - 1));
    }
    return std::max(1.0, repeated * std::max(ratio, repeated == sample.size() ? 1.0 : 0.0));
  }

  [[nodiscard]] bool is_biased(std::size_t index) const {
    return biases_[index].p_value <= case_alpha_;
  }

  [[nodiscard]] Outcome outcome_of(std::size_t index) const {
    if (is_biased(index) || spread_.rejects(index) || independence_.rejects(index) ||
        coverage_.rejects(index))
      return Outcome::fail;
    return biases_[index].detectable <= resolve_ ? Outcome::pass : Outcome::inconclusive;
  }

  [[nodiscard]] TestResult bias_result(Probability detectable) const {
    const auto is_likelier = [](const Bias& a, const Bias& b) {
      return std::pair(-a.p_value, std::abs(a.z)) < std::pair(-b.p_value, std::abs(b.z));
    };
    const auto worst = std::max_element(biases_.begin(), biases_.end(), is_likelier);
    const RunSample& sample = samples_[worst - biases_.begin()];
    TestResult result{AuditTest::bias, Outcome::inconclusive,
                      std::min(1.0, worst->p_value * static_cast<double>(samples_.size())),
                      fmt::format("the worst mean is {} for {}", to_string(sample.estimate(), 6),
                                  to_string(sample.exact, 6))};
    if (worst->z != 0)
      result.finding += fmt::format(", {:.3g} standard errors too {}", std::abs(worst->z),
                                    worst->z > 0 ? "high" : "low");
    // Any simulator gets a certain case right.
    const bool any_uncertain =
        std::any_of(samples_.begin(), samples_.end(), [](const RunSample& each) {
          return each.total ? !each.total->variance.is_zero() : !each.is_null && each.exact < 1.0;
        });
    const bool is_void = inflation(worst - biases_.begin()) > 1;
    if (worst->p_value <= case_alpha_) {
      result.outcome = Outcome::fail;
    } else if (is_void) {
      result.finding = "runs that are not independent could hide one";
    } else if (!any_uncertain) {
      result.finding = sample.total ? "in every case, all walks have the same total"
                                    : "every case has a probability of 0 or 1";
    } else if (detectable <= resolve_) {
      result.outcome = Outcome::pass;
    }
    return result;
  }

  /// What would fail the simulator under an assumption that the audit cannot make.
  void add_doubts(AuditVerdict& verdict) const {
    if (std::any_of(biases_.begin(), biases_.end(), [&](const Bias& bias) {
          return bias.may_be_unseen && bias.detectable > resolve_;
        }))
      verdict.diagnosis.emplace_back(
          "A mean is further off than its spread allows. That is a bias, unless the difference "
          "lies in walks so rare that these runs hold none; a likelier case would settle it.");
    doubt_wide_totals(verdict);
    double squares = 0;
    double degrees = 0;
    Coverage of_starts;
    std::set<std::string> starts;
    for (std::size_t i = samples_.size(); i-- > 0;) {
      const RunSample& sample = samples_[i];
      if (const double binomial = sample.plain_variance(sample.mean);
          !sample.is_plain && !sample.total && binomial > 0) {
        squares += (sample.size() - 1) * sample.variance / binomial;
        degrees += sample.size() - 1;
      }
      Case start = sample.runs->problem;
      start.question.horizon = 0;
      if (!were_asked_ && coverage_.each[i].applies() && starts.insert(to_string(start)).second)
        of_starts += coverage_.each[i];
    }
    if (degrees > 0 && squares > 1.5 * degrees && chi_square_above(squares, degrees) < alpha_) {
      verdict.diagnosis.push_back(
          fmt::format("Its runs have {:.3g} times the variance of plain walks. If it is meant to "
                      "count plain walks, that is a fault; let it print the counts.",
                      squares / degrees));
    }
    if (!of_starts.applies() || of_starts.p_value() > alpha_) return;
    verdict.outcome = verdict.tests.back().outcome = Outcome::inconclusive;
    verdict.tests.back().finding = "over different starts, " + of_starts.finding();
    verdict.diagnosis.emplace_back(
        "That is too many, unless those cases share their random numbers. Several runs of one case "
        "would settle it.");
  }

  void doubt_wide_totals(AuditVerdict& verdict) const {
    const auto worst = std::ranges::max_element(biases_, {}, &Bias::detectable);
    const RunSample& sample = samples_[worst - biases_.begin()];
    if (!sample.total || worst->detectable <= resolve_) return;
    const auto is_enough = [&](double walks) {
      return sample.total->reach(walks, case_alpha_) + sample.total->reach(walks, 0.2) <= resolve_;
    };
    double walks = sample.walks() * sample.size();
    if (is_enough(walks)) return;
    while (walks < 1e300 && !is_enough(walks)) walks *= 1.25;
    verdict.diagnosis.push_back(fmt::format(
        "Rare walks may carry much of the mean, and these runs may hold none. From {}, one walk's "
        "total has a standard deviation of {} about a mean of {}, and it takes about {:.1g} walks "
        "in all to test that.",
        in_quotes(sample.runs->problem.model.start_text(sample.runs->problem.start)),
        to_string(square_root(sample.total->variance) * sample.unit, 3), to_string(sample.exact, 3),
        walks));
  }

  void add_failure(JudgedRuns& judged) const {
    AuditVerdict& verdict = judged.verdict;
    verdict.outcome = Outcome::fail;
    std::optional<std::size_t> biased;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (is_biased(i) &&
          (!biased || is_smaller(samples_[i].runs->problem, samples_[*biased].runs->problem)))
        biased = i;
    }
    const auto name_case = [&](AuditTest test, std::size_t index) {
      const RunSample& sample = samples_[index];
      if (!verdict.first_failure)
        verdict.first_failure = {sample.runs->problem, test, sample.exact, sample.estimate()};
    };
    judged.fails_alone = biased.has_value();
    if (biased) {
      name_case(AuditTest::bias, *biased);
      diagnose_bias(samples_, biases_, verdict);
    }
    // A short period makes replies repeat too, but either seldom the one before, or with a bias.
    const Independence::Repeats& repeats = independence_.judged.of_the_last;
    const bool is_short_period = spread_.fails() && (biased || spread_.judged.ratio() < 1) &&
                                 independence_.judged.is_by_repeats() &&
                                 (biased ? 1 : 2) * repeats.seen < repeats.trials;
    if (is_short_period && independence_.fails()) {
      name_case(AuditTest::spread, spread_.worst);
      return diagnose_short_period(verdict);
    }
    if (independence_.fails()) {
      name_case(AuditTest::independence, independence_.worst);
      diagnose_independence(independence_.judged, verdict);
    }
    // Runs that repeat each other also vary too little.
    if (spread_.fails() && (!independence_.fails() || spread_.judged.ratio() > 1)) {
      name_case(AuditTest::spread, spread_.worst);
      diagnose_spread(samples_[spread_.worst], spread_.judged, samples_, verdict);
    }
    // Every other fault spoils the intervals too.
    if (verdict.first_failure) return;
    name_case(AuditTest::coverage, coverage_.worst);
    diagnose_coverage(coverage_.judged, verdict);
  }

  [[nodiscard]] AuditedCase row(std::size_t index) const {
    constexpr std::size_t kMostRuns = 100;
    const RunSample& sample = samples_[index];
    const Bias& bias = biases_[index];
    AuditedCase audited{sample.runs->problem, sample.exact,      sample.runs->walks,
                        sample.values.size(), sample.estimate(), bias.z,
                        bias.z_limit,         bias.p_value,      bias.detectable,
                        !sample.is_plain};
    const double binomial = sample.plain_variance(sample.mean);
    if (sample.values.size() > 1 && binomial > 0)
      audited.variance_ratio = sample.variance / binomial;
    audited.correlation = independence_.each[index].correlation();
    if (coverage_.each[index].applies()) audited.missed = coverage_.each[index].missed;
    audited.outcome = outcome_of(index);

    const double error =
        std::sqrt(sample.is_plain ? sample.plain_variance(sample.truth()) : sample.variance);
    const auto in_errors = [&](Probability value) {
      return (sample.share_of(value) - sample.truth()) / error;
    };
    for (std::size_t i = 0; error > 0 && i < std::min(kMostRuns, sample.values.size()); ++i) {
      const RunReply& reply = sample.runs->replies[i];
      audited.runs.push_back({in_errors(reply.estimate)});
      if (reply.interval)
        audited.runs.back().interval = {in_errors(reply.interval->low),
                                        in_errors(reply.interval->high)};
    }
    return audited;
  }

  std::vector<RunSample> samples_;
  bool were_asked_;
  double resolve_;
  /// The level of each test, and that of each case's bias.
  double alpha_;
  double case_alpha_;
  Pooled<Spread> spread_;
  Pooled<Independence> independence_;
  Pooled<Coverage> coverage_;
  std::vector<Bias> biases_;
};

}  // namespace

JudgedRuns judge_runs(std::span<const CaseRuns> cases, std::span<const ExactCase> exact,
                      const SolverNotes& notes, bool were_asked, const AuditOptions& options,
                      const std::function<void(const AuditedCase&)>& take) {
  if (auto verdict = impossible_reply(cases, exact, notes, were_asked, take))
    return {std::move(*verdict)};
  const RunJudge judge(samples_of(cases, exact, options.dependent), were_asked, options);
  if (!judge.suspects_weights()) return judge.run(take);
  const RunJudge as_weighted(samples_of(cases, exact, true), were_asked, options);
  // Replies that repeat explain a small spread better than weights do.
  return (as_weighted.finds_dependence() ? judge : as_weighted).run(take);
}

}  // namespace knightwalk::validate_detail
