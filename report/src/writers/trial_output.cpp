#include "report/src/writers/trial_output.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "base/src/checked_write.hpp"
#include "knightwalk/base/errors.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

using namespace base_detail;

namespace {

/// A solver's standard error, indented, and without control characters that a terminal would obey.
std::string errors_text(const std::string& errors) {
  if (folded(errors).empty()) return {};
  std::string text = "The solver's standard error ends with:\n  ";
  for (const char letter : errors.substr(0, errors.find_last_not_of("\r\n") + 1)) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' && letter != '\t';
    text += letter == '\n' ? "\n  " : std::string(1, is_control ? ' ' : letter);
  }
  return text + '\n';
}

std::string warnings_text(const SolverNotes& notes) {
  std::string text;
  if (notes.ran_in_groups) {
    text +=
        "The solver kept its answers back past the time-out, so it was started anew for groups of "
        "cases. Flush each answer, or raise --timeout, to try it in one run.\n";
  }
  if (notes.printed_more) {
    text +=
        "The solver printed more lines than it was asked cases. Each line is read as the next "
        "answer, so prompts and debugging belong on standard error.\n";
  }
  if (!notes.bad_ending.empty())
    text += fmt::format("Warning: the solver {} after its last answer.\n", notes.bad_ending);
  return text;
}

}  // namespace

TrialOutput::TrialOutput(Trial trial, const Output& output, Document::Header header,
                         std::string_view judged_by)
    : trial_(std::move(trial)), document_(output, std::move(header)) {
  if (trial_.solvers.empty()) throw BadInput("there is no solver to check; give one");
  if (output.format == Format::junit) {
    const bool has_several = trial_.solvers.size() > 1;
    if (trial_.label.empty()) trial_.label = has_several ? "several solvers" : solver().name();
    junit_.emplace(document_.command(), trial_.label + std::string(judged_by), trial_.cases);
    if (has_several) junit_->begin_solver(solver().name());
  }
  Show& show = trial_.show;
  if (show == Show::automatic && output.format != Format::text) show = Show::failed;
  if (show == Show::automatic && trial_.cases.count() == 1) show = Show::all;
}

const Solver& TrialOutput::solver() const {
  if (concluded_ < trial_.solvers.size()) return trial_.solvers[concluded_];
  throw BadInput("every solver of the trial already has its verdict; list one for each verdict");
}

void TrialOutput::add(const Problem& problem, Outcome outcome,
                      const std::function<std::vector<Fields>(Formats)>& rows) {
  const bool has_failed = outcome == Outcome::fail;
  const Show show = trial_.show;
  if (has_failed) ++failed_;
  if (junit_) {
    junit_->count(problem, outcome);
    if (has_failed && junit_->has_room()) junit_->add_details(problem, rows(kJunit));
  } else if (show == Show::automatic) {
    if (has_failed && smallest_.wants(problem)) smallest_.add(problem, rows(kText));
  } else if (show == Show::all || (show == Show::failed && has_failed) ||
             (show == Show::unresolved && outcome == Outcome::inconclusive)) {
    for (Fields& row : rows(document_.formats())) document_.add(std::move(row));
  }
}

void TrialOutput::conclude(Outcome outcome, const std::optional<SolverError>& error) {
  const SolverNotes& notes = solver().notes();
  std::ostream& remarks = output().remarks;
  // Writing to std::cerr would flush the results too, but lose the cause if that failed.
  flush_checked(output().results);
  if (error) {
    solver_error_ = error;
    remarks << errors_text(error->standard_error());
    if (output().format == Format::json) remarks << "Also, " << error->what() << ".\n";
  } else if (outcome == Outcome::fail || !notes.bad_ending.empty()) {
    remarks << errors_text(notes.errors);
  }
  // A program that hangs is also run in groups, and advice on flushing would then mislead.
  if (!solver_error_) remarks << warnings_text(notes);
  if (++concluded_ < trial_.solvers.size() && junit_) junit_->begin_solver(solver().name());
}

void TrialOutput::abandon(const SolverError& error) {
  solver_error_ = error;
  const std::string errors = errors_text(error.standard_error());
  output().remarks.get() << errors;
  // JSON and XML cannot be read unless they are closed.
  if (output().format == Format::json || junit_)
    close(Outcome::inconclusive, fmt::format("{}\n{}", error.what(), errors), {});
  if (output().folder == nullptr) return;
  write_page(*output().folder, document_.command(),
             {fmt::format("NO VERDICT: {}.", error.what()),
              {"The run ended there, so it vouches for nothing."},
              Outcome::inconclusive,
              errors});
}

void TrialOutput::finish(Outcome outcome, const std::string& verdict, const Fields& summary) {
  if (concluded_ == 0) throw BadInput("the trial has no verdict to write; call conclude() first");
  close(outcome, verdict, summary);
}

void TrialOutput::close(Outcome outcome, const std::string& verdict, Fields summary) {
  summary.insert(summary.begin(), {"verdict", name_in(kOutcomes, outcome)});
  if (solver_error_) {
    const Fields problem =
        fields_of(problem_columns(trial_.cases.outline()), kJson, solver_error_->problem());
    summary.push_back(
        {"solver_error", json_object(joined(problem, {{"message", solver_error_->what()}}))});
  }
  if (junit_) document_.print(junit_->document(outcome, verdict, document_.seconds()));
  if (output().format == Format::text) {
    for (const auto& entry : smallest_.entries()) {
      for (const Fields& row : entry.second) document_.add(row);
    }
    const std::uint64_t unlisted = failed_ - smallest_.entries().size();
    if (trial_.show == Show::automatic && unlisted > 0)
      document_.print(fmt::format("and {} more, which --show failed lists\n", grouped(unlisted)));
    document_.print(fmt::format("{}{}", document_.rows() > 0 ? "\n" : "", verdict));
  }
  document_.finish(std::move(summary));
  if (output().format == Format::csv) output().remarks.get() << verdict;
}

}  // namespace knightwalk::report_detail
