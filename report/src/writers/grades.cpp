#include "report/src/writers/grades.hpp"

#include <fmt/format.h>

#include <map>

#include "knightwalk/base/text.hpp"

namespace knightwalk::report_detail {

std::string with_breakdown(const std::string& mistake, const std::optional<SolverError>& error) {
  using enum SolverError::Cause;
  if (!error) return mistake;
  const std::string opening = mistake.empty() ? "" : mistake + "; later, ";
  if (error->cause() == build) return opening + "it could not be built";
  if (error->cause() == unreadable) return opening + "its output cannot be read";
  if (error->cause() == unclear_reply) return opening + "the kind of its reply is unclear";
  return opening + (error->cause() == time_out ? "it is too slow, or hangs" : "it crashed");
}

void write_grades(Document& document, const GradeSheet& sheet) {
  const std::string plural = sheet.noun + 's';
  JUnit junit(sheet.command, sheet.label.empty() ? "several " + plural : sheet.label, sheet.cases);
  Section table{"solutions", "The " + plural, ""};
  std::vector<Fields> entries;
  std::map<Outcome, std::size_t> counts;
  std::string appendix;
  std::string errors;
  for (const Grade& grade : sheet.grades) {
    const std::optional<SolverError>& error = grade.error;
    ++counts[grade.outcome];
    document.add(kFlat, table.data.emplace_back(grade.row));
    entries.push_back(joined(shown_in(kJson, grade.row), grade.details));
    if (error) entries.back().push_back({"solver_error", error_details(*error, sheet.cases)});
    const std::string details = grade.text + (error ? errors_text(sheet.noun, *error) : "");
    junit.add_test(grade.name, grade.outcome, details.substr(0, details.find('\n')), details);
    if (grade.outcome != Outcome::pass)
      appendix +=
          fmt::format("{}{}\n{}", appendix.empty() ? "" : "\n", verbatim(grade.name), details);
    if (!error) continue;
    const bool names_its_file = error->cause() == SolverError::Cause::build;
    errors +=
        fmt::format("{}{}.\n", names_its_file ? "" : in_quotes(grade.name) + ": ", error->what());
  }

  std::pair verdict(Outcome::pass, "PASS");
  if (counts[Outcome::inconclusive] > 0) verdict = {Outcome::inconclusive, "INCONCLUSIVE"};
  if (counts[Outcome::fail] > 0) verdict = {Outcome::fail, "FAIL"};
  const std::string headline =
      fmt::format("{}: of {} on {}, {} passed, {} failed, and {} gave no verdict.", verdict.second,
                  counted(entries.size(), sheet.noun), counted(sheet.cases.count(), "case"),
                  counts[Outcome::pass], counts[Outcome::fail], counts[Outcome::inconclusive]);
  const Judgement judgement{verdict.first, headline + '\n', sheet.warnings};
  document.print(text_table(table.data));
  document.finish(judgement, junit, {{sheet.list, table_of(entries)}});
  document.remark(errors, kText);

  Page page{.headline = headline,
            .limits = {sheet.sensitivity,
                       "It says nothing of other cases. A likely mistake is one that gives the "
                       "same answers, and so only a guess."},
            .outcome = judgement.outcome,
            .sections = {table},
            .appendix = appendix};
  for (const std::string& warning : judgement.warnings)
    page.limits.push_back(warning_line(warning));
  document.add_page(sheet.command, [page] { return page; });
}

}  // namespace knightwalk::report_detail
