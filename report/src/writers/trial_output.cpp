#include "report/src/writers/trial_output.hpp"

#include <fmt/format.h>

#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::report_detail {
namespace {

std::string habits_text(std::string_view noun, const SolverNotes& notes) {
  std::string text;
  if (notes.ran_in_groups) {
    text += fmt::format(
        "The {} kept its answers back past the time-out, so it was started anew for groups of "
        "cases. Flush each answer, or raise `timeout`, to try it in one run.\n",
        noun);
  }
  if (notes.ran_per_case)
    text +=
        fmt::format("The {} ends after one answer, so it was started once for each case.\n", noun);
  if (notes.printed_more) {
    text += fmt::format(
        "The {} printed more lines than it was asked cases. Each line is read as the next answer, "
        "so prompts and debugging belong on standard error.\n",
        noun);
  }
  if (!notes.bad_ending.empty())
    text += fmt::format("Warning: the {} {} after its last answer.\n", noun, notes.bad_ending);
  return text;
}

std::string quoted_errors(std::string_view noun, const std::string& errors,
                          bool is_of_a_build = false) {
  return quoted_lines(
      is_of_a_build ? "The compiler says" : fmt::format("The {}'s standard error ends with", noun),
      errors);
}

Opening trial_opening(Opening opening, const Cases& cases, bool leaves_out) {
  opening.has_verdict = true;
  opening.leaves_out = leaves_out;
  return with_question(std::move(opening), cases);
}

}  // namespace

std::string quoted_lines(std::string heading, const std::string& lines) {
  if (folded(lines).empty()) return {};
  std::string text = std::move(heading) + ":\n  ";
  for (const char letter : lines.substr(0, lines.find_last_not_of("\r\n") + 1)) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' && letter != '\t';
    text += letter == '\n' ? "\n  " : std::string(1, is_control ? ' ' : letter);
  }
  return verbatim(text) + '\n';
}

std::string errors_text(std::string_view noun, const SolverError& error) {
  return quoted_errors(noun, error.standard_error(), error.cause() == SolverError::Cause::build);
}

Value error_details(const SolverError& error, const Cases& cases) {
  return object_of(
      joined(fields_of(case_columns(cases), kJson, error.problem()),
             {{"message", message(error.what())}, {"standard_error", error.standard_error()}}));
}

TrialOutput::Subjects TrialOutput::Subjects::of(const Trial& trial, std::string_view judged_by) {
  if (trial.solvers.empty()) throw BadInput("there is no solver to check; give one");
  Subjects subjects{"solver", {}, trial.label};
  for (const Solver& solver : trial.solvers) {
    subjects.names.push_back(solver.name());
    subjects.leaves_out |= !solver.notes().warnings.empty();
  }
  if (subjects.label.empty())
    subjects.label = subjects.names.size() > 1 ? "several solvers" : subjects.names.front();
  subjects.label += judged_by;
  return subjects;
}

TrialOutput::TrialOutput(Cases cases, Show show, Subjects subjects, const Output& output,
                         Opening opening, Machine machine)
    : cases_(std::move(cases)),
      show_(show),
      subjects_(std::move(subjects)),
      command_(opening.command),
      document_(output, trial_opening(std::move(opening), cases_, subjects_.leaves_out), machine),
      junit_(command_, subjects_.label, cases_) {
  if (subjects_.names.size() > 1) junit_.begin_solver(subjects_.names.front());
  if (cases_.count() == 1) subjects_.lists_all |= kText;
}

std::size_t TrialOutput::subject() const {
  if (concluded_ < subjects_.names.size()) return concluded_;
  throw BadInput("every solver of the trial already has its verdict; list one for each verdict");
}

Formats TrialOutput::listing(Outcome outcome) const {
  const bool has_failed = outcome == Outcome::fail;
  if (show_ == Show::automatic)
    return (subjects_.lists_all | (has_failed ? kData | kHtml : 0)) & ~subjects_.lists_none;
  const bool is_listed = show_ == Show::all || (show_ == Show::failed && has_failed) ||
                         (show_ == Show::unresolved && outcome == Outcome::inconclusive);
  return is_listed ? kText | kData | kHtml : 0;
}

void TrialOutput::add(const Case& problem, Outcome outcome,
                      const std::function<std::vector<Fields>(Formats)>& rows) {
  if (const Formats formats = document_.wanted(listing(outcome)); formats != 0) {
    for (Fields& row : rows(formats)) document_.add(formats, std::move(row));
  }
  if (document_.wants(kJunit)) junit_.count(problem, outcome);
  if (outcome != Outcome::fail) return;
  ++failed_;
  if (document_.wants(kJunit) && junit_.has_room()) junit_.add_details(problem, rows(kJunit));
  if (document_.wants(kText) && lists_smallest() && smallest_.wants(problem))
    smallest_.add(problem, rows(kText));
}

void TrialOutput::conclude(Outcome outcome, const SolverNotes& notes,
                           const std::optional<SolverError>& error) {
  warnings_.insert(warnings_.end(), notes.warnings.begin(), notes.warnings.end());
  if (error) {
    solver_error_ = error;
    document_.remark(errors_text(subjects_.noun, *error));
    document_.remark(fmt::format("Also, {}.\n", error->what()), kJson | kArrays);
  } else if (outcome == Outcome::fail || !notes.bad_ending.empty()) {
    document_.remark(quoted_errors(subjects_.noun, notes.errors));
  }
  // A program that hangs is also run in groups, and advice on flushing would then mislead.
  if (!solver_error_) document_.remark(habits_text(subjects_.noun, notes));
  concluded_ = subject() + 1;
  if (concluded_ < subjects_.names.size()) junit_.begin_solver(subjects_.names[concluded_]);
}

void TrialOutput::abandon(const SolverError& error) {
  solver_error_ = error;
  concluded_ = subjects_.names.size();
  const std::string errors = errors_text(subjects_.noun, error);
  document_.remark(errors);
  // The failures so far may be lines that were taken for the wrong cases.
  if (error.cause() == SolverError::Cause::unreadable)
    junit_ = JUnit(command_, subjects_.label, cases_);
  // JSON and XML cannot be read unless they are closed.
  document_.go_on_only_in(kJson | kArrays | kJunit);
  finish(judgement(Outcome::inconclusive, fmt::format("{}\n{}", error.what(), errors)), {});
  document_.add_page(command_, [headline = fmt::format("NO VERDICT: {}.", error.what()), errors] {
    return Page{headline,
                {"The run ended there, so it vouches for nothing."},
                Outcome::inconclusive,
                errors};
  });
}

void TrialOutput::finish(const Judgement& judgement, Fields details) {
  if (concluded_ == 0) throw BadInput("the trial has no verdict to write; call conclude() first");
  for (const auto& entry : smallest_.entries()) {
    for (const Fields& row : entry.second) document_.add(kText, row);
  }
  if (const std::uint64_t unlisted = failed_ - smallest_.entries().size();
      lists_smallest() && unlisted > 0)
    document_.print(
        message(fmt::format("and {} more, which `show failed` lists\n", grouped(unlisted))));
  details.push_back({"grid", hash_text(hashes_of(cases_).saved)});
  if (solver_error_) details.push_back({"solver_error", error_details(*solver_error_, cases_)});
  document_.finish(judgement, junit_, details);
}

}  // namespace knightwalk::report_detail
