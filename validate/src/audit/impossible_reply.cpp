#include "validate/src/audit/impossible_reply.hpp"

#include <fmt/format.h>

#include <cmath>

#include "knightwalk/subjects/replies.hpp"

namespace knightwalk::validate_detail {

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
          .detectable = HUGE_VAL};
      verdict.first_failure = {cases[i].problem, test, exact[i].value, reply.estimate};
      return verdict;
    }
  }
  return std::nullopt;
}

}  // namespace knightwalk::validate_detail
