#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "json_writer.hpp"
#include "knightwalk/model/stopwatch.hpp"
#include "knightwalk/report/report.hpp"
#include "knightwalk/report/rounding.hpp"
#include "knightwalk/report/verdict_text.hpp"
#include "knightwalk/validate/binomial_test.hpp"
#include "text_table.hpp"

namespace knightwalk {
namespace {

// These come from the system's log and exp, so their last digits may differ between machines.
constexpr int kStatisticDigits = 4;

bool is_shown(const JudgedCase& judged, Show show) {
  if (judged.outcome == Outcome::fail && (show == Show::failed || show == Show::automatic))
    return true;
  return show == Show::all || (show == Show::unresolved && judged.outcome == Outcome::inconclusive);
}

Fields evidence_fields(Probability answer, const Evidence& evidence) {
  return {text_field("method", name_in(kSimMethods, evidence.method)),
          probability_field("exact", answer),
          probability_field("estimate", evidence.estimate),
          count_field("walks", evidence.tally.walks),
          survivors_field(evidence.method, evidence.tally),
          probability_field("p_value", evidence.p_value, kStatisticDigits),
          probability_field("detectable", evidence.detectable, kStatisticDigits),
          text_field("verdict", name_in(kOutcomes, evidence.outcome))};
}

std::string failure_json(const Failure& failure, const ProblemFields& fields) {
  Fields more = evidence_fields(failure.got, failure.evidence);
  more.insert(more.end(),
              {probability_field("expected", failure.expected),
               probability_field("got", failure.got), text_field("replay", failure.replay)});
  return json_object(fields(failure.problem, std::move(more)));
}

Fields verdict_fields(const Verdict& verdict, double alpha, const ProblemFields& fields) {
  Fields summary{count_field("cases", verdict.cases),
                 count_field("rejected", verdict.rejected),
                 count_field("unresolved", verdict.unresolved),
                 probability_field("worst_detectable", verdict.worst_detectable, kStatisticDigits),
                 probability_field("resolve", verdict.resolve),
                 probability_field("alpha", alpha)};
  if (verdict.shortfall && verdict.shortfall->walks_needed) {
    summary.push_back(count_field("walks_needed", *verdict.shortfall->walks_needed));
  }
  if (verdict.shortfall) {
    summary.push_back(
        probability_field("finest_resolve", verdict.shortfall->finest_resolve, kStatisticDigits));
  }
  return {
      text_field("verdict", name_in(kOutcomes, verdict.outcome)),
      literal_field("summary", json_object(summary)),
      literal_field("first_failure",
                    verdict.first_failure ? failure_json(*verdict.first_failure, fields) : "null")};
}

/// To the digits that the evidence supports.
std::string estimate_text(const Evidence& evidence, Certainty certainty) {
  const Probability value = evidence.estimate;
  if (certainty != Certainty::uncertain) return to_string(value, 6);
  if (value.is_zero()) return "-";
  // An error is detectable from about three times the half-width of a 95% interval.
  const double reach = std::min(0.9, evidence.detectable.to_double() / 3);
  return rounded(value, value * (1 - reach), value * (1 + reach)).estimate;
}

/// Lists the cases for people.
class CaseList {
 public:
  CaseList(std::ostream& out, const Grid& grid, Show show)
      : out_(&out),
        show_(show == Show::automatic && count_cases(grid) == 1 ? Show::all : show),
        table_(out, grid,
               {{"method", 10},
                {"answer", 17},
                {"estimate", 16},
                {"p-value", 8},
                {"detectable"},
                {"verdict"}}) {}

  void add(const JudgedCase& judged) {
    if (!is_shown(judged, show_)) return;
    if (show_ != Show::automatic) return write(judged);
    const auto is_before = [&](const JudgedCase& kept) {
      return !is_smaller(judged.problem, kept.problem);
    };
    smallest_.insert(std::partition_point(smallest_.begin(), smallest_.end(), is_before), judged);
    if (smallest_.size() > kSmallestListed) smallest_.pop_back();
  }

  void finish(const Verdict& verdict) {
    for (const JudgedCase& judged : smallest_) write(judged);
    if (show_ == Show::automatic && verdict.rejected > smallest_.size()) {
      write_checked(*out_, fmt::format("and {} more, which --show failed lists\n",
                                       grouped(verdict.rejected - smallest_.size())));
    }
    if (table_.rows() > 0) write_checked(*out_, "\n");
  }

 private:
  static constexpr std::size_t kSmallestListed = 10;

  void write(const JudgedCase& judged) {
    for (const Evidence& evidence : judged.evidence) {
      table_.add(
          judged.problem,
          {std::string(name_in(kSimMethods, evidence.method)), to_string(judged.answer, 12),
           estimate_text(evidence, judged.certainty),
           fmt::format("{}{:.2g}", evidence.p_value == kSmallestPValue ? "<" : "",
                       evidence.p_value),
           error_text(evidence.detectable), std::string(name_in(kOutcomes, evidence.outcome))});
    }
  }

  std::ostream* out_;
  Show show_;
  TextTable table_;
  std::vector<JudgedCase> smallest_;
};

std::string settings_text(const Verdict& verdict, const ValidateOptions& options) {
  std::string effort;
  for (const Effort& spent : verdict.effort) {
    effort += fmt::format(
        "{} at {}{}, ", name_in(kSimMethods, spent.method),
        spent.fewest_walks < spent.most_walks ? walks_text(spent.fewest_walks) + " to " : "",
        walks_text(spent.most_walks));
  }
  return fmt::format("Run with {}seed {}, alpha {}.\n", effort, options.seed, options.alpha);
}

}  // namespace

Verdict report_validation(const Grid& grid, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress) {
  if (output.format == Format::text) {
    CaseList list(output.results, grid, show);
    Verdict verdict = validate(
        grid, solver, options, [&](const JudgedCase& judged) { list.add(judged); }, progress);
    list.finish(verdict);
    write_checked(output.results,
                  verdict_text(verdict, solver.name()) + settings_text(verdict, options));
    flush_checked(output.results);
    return verdict;
  }

  const Stopwatch stopwatch;
  const ProblemFields fields(grid);
  const auto writer = case_writer(output, "validate", {count_field("seed", options.seed)},
                                  fields({}, evidence_fields({}, {})));
  const auto write = [&](const JudgedCase& judged) {
    if (!is_shown(judged, show)) return;
    for (const Evidence& evidence : judged.evidence) {
      writer->add(fields(judged.problem, evidence_fields(judged.answer, evidence)));
    }
  };
  Verdict verdict = validate(grid, solver, options, write, progress);
  writer->finish(verdict_fields(verdict, options.alpha, fields),
                 {stopwatch.seconds(), options.machine});
  flush_checked(output.results);
  if (output.format == Format::csv) {
    output.remarks.get() << verdict_text(verdict, solver.name()) << settings_text(verdict, options);
  } else {
    output.remarks.get() << population_warning(verdict);
  }
  return verdict;
}

}  // namespace knightwalk
