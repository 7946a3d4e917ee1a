#include "report/src/writers/trial_output.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::report_detail {

namespace {

std::string habits_text(std::string_view noun, const SolverNotes& notes) {
  std::string text;
  if (notes.ran_in_groups) {
    text += fmt::format(
        "The {} kept its answers back past the time-out, so it was started anew for groups of "
        "cases. Flush each answer, or raise --timeout, to try it in one run.\n",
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

/// Two runs have the same if they judge the same cases, whatever their seeds.
std::string grid_fingerprint(const Cases& cases) {
  Fingerprint hash;
  for (const Grid& grid : cases.grids()) {
    for (const Board& board : grid.boards) {
      Lattice rules = board.lattice();
      if (rules.traps) rules.traps->seed = 0;
      const Board seedless = board.has_layouts() ? board.with_rules(rules) : board;
      hash.add(hash_of(seedless, grid.moves).value());
    }
    for (const StartRule& start : grid.starts) hash.add(start.text());
    hash.add(to_string(grid.steps));
  }
  return fmt::format("h{:016x}", hash.value());
}

TrialOutput::Subjects subjects_of(const Trial& trial, std::string_view judged_by) {
  if (trial.solvers.empty()) throw BadInput("there is no solver to check; give one");
  TrialOutput::Subjects subjects{"solver", {}, trial.label};
  for (const Solver& solver : trial.solvers) {
    subjects.names.push_back(solver.name());
    subjects.leaves_out |= !solver.notes().warnings.empty();
  }
  if (subjects.label.empty())
    subjects.label = subjects.names.size() > 1 ? "several solvers" : subjects.names.front();
  subjects.label += judged_by;
  return subjects;
}

Document::Header with_columns(Document::Header header, const Fields& more) {
  header.columns = joined(std::move(header.columns), more);
  return header;
}

}  // namespace

std::string warning_lines(const std::vector<std::string>& warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += fmt::format("Warning: {}.\n", warning);
  return text;
}

Fields left_out_column(bool leaves_out) {
  constexpr int kLast = 20;
  return leaves_out ? Fields{{"input_left_out", true, {.formats = kCsv, .added = kLast}}}
                    : Fields();
}

void remark_on_table(const Document& document, const std::string& verdict,
                     const std::vector<std::string>& warnings) {
  if (!document.is_flat()) return;
  document.remark_verdict(verdict + warning_lines(warnings));
  if (document.output().format != Format::latex) return;
  // in_quotes() has put each name on one line, so none can end the comment.
  for (const std::string& warning : warnings) document.print("% " + warning_lines({warning}));
  flush_checked(document.output().results);
}

std::string errors_text(std::string_view noun, const std::string& errors, bool is_of_a_build) {
  if (folded(errors).empty()) return {};
  std::string text = is_of_a_build ? "The compiler says:\n  "
                                   : fmt::format("The {}'s standard error ends with:\n  ", noun);
  for (const char letter : errors.substr(0, errors.find_last_not_of("\r\n") + 1)) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' && letter != '\t';
    text += letter == '\n' ? "\n  " : std::string(1, is_control ? ' ' : letter);
  }
  return text + '\n';
}

Value solver_error_json(const SolverError& error, const Cases& cases) {
  return json_object(
      joined(fields_of(problem_columns(cases.outline()), kJson, error.problem()),
             {{"message", error.what()}, {"standard_error", error.standard_error()}}));
}

TrialOutput::TrialOutput(Cases cases, Show show, Subjects subjects, const Output& output,
                         Document::Header header)
    : cases_(std::move(cases)),
      show_(show),
      subjects_(std::move(subjects)),
      document_(output, with_columns(std::move(header), left_out_column(subjects_.leaves_out)),
                reading_text(cases_.grids().front())) {
  if (output.format == Format::junit) {
    junit_.emplace(document_.command(), subjects_.label, cases_);
    if (subjects_.names.size() > 1) junit_->begin_solver(subjects_.names.front());
  }
  if (show_ == Show::automatic && output.format != Format::text) show_ = Show::failed;
  if (show_ == Show::automatic && cases_.count() == 1) show_ = Show::all;
}

TrialOutput::TrialOutput(const Trial& trial, const Output& output, Document::Header header,
                         std::string_view judged_by)
    : TrialOutput(trial.cases, trial.show, subjects_of(trial, judged_by), output,
                  std::move(header)) {}

std::size_t TrialOutput::subject() const {
  if (concluded_ < subjects_.names.size()) return concluded_;
  throw BadInput("every solver of the trial already has its verdict; list one for each verdict");
}

void TrialOutput::add(const Problem& problem, Outcome outcome,
                      const std::function<std::vector<Fields>(Formats)>& rows) {
  const bool has_failed = outcome == Outcome::fail;
  if (has_failed) ++failed_;
  if (junit_) {
    junit_->count(problem, outcome);
    if (has_failed && junit_->has_room()) junit_->add_details(problem, rows(kJunit));
  } else if (show_ == Show::automatic) {
    if (has_failed && smallest_.wants(problem)) smallest_.add(problem, rows(kText));
  } else if (show_ == Show::all || (show_ == Show::failed && has_failed) ||
             (show_ == Show::unresolved && outcome == Outcome::inconclusive)) {
    for (Fields& row : rows(document_.formats())) add_row(std::move(row));
  }
}

void TrialOutput::add_row(Fields row) {
  document_.add(joined(std::move(row),
                       left_out_column(subjects_.leaves_out && output().format == Format::csv)));
}

void TrialOutput::conclude(Outcome outcome, const SolverNotes& notes,
                           const std::optional<SolverError>& error) {
  std::ostream& remarks = output().remarks;
  warnings_.insert(warnings_.end(), notes.warnings.begin(), notes.warnings.end());
  // Writing to std::cerr would flush the results too, but lose the cause if that failed.
  flush_checked(output().results);
  if (error) {
    solver_error_ = error;
    remarks << errors_text(subjects_.noun, *error);
    if (output().format == Format::json) remarks << "Also, " << error->what() << ".\n";
  } else if (outcome == Outcome::fail || !notes.bad_ending.empty()) {
    remarks << errors_text(subjects_.noun, notes.errors);
  }
  // A program that hangs is also run in groups, and advice on flushing would then mislead.
  if (!solver_error_) remarks << habits_text(subjects_.noun, notes);
  concluded_ = subject() + 1;
  if (concluded_ < subjects_.names.size() && junit_)
    junit_->begin_solver(subjects_.names[concluded_]);
}

void TrialOutput::abandon(const SolverError& error) {
  solver_error_ = error;
  const std::string errors = errors_text(subjects_.noun, error);
  output().remarks.get() << errors;
  // The failures so far may be lines that were taken for the wrong cases.
  if (junit_ && error.cause() == SolverError::Cause::unreadable)
    junit_.emplace(document_.command(), subjects_.label, cases_);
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
  summary.push_back({"grid", grid_fingerprint(cases_)});
  if (solver_error_) summary.push_back({"solver_error", solver_error_json(*solver_error_, cases_)});
  if (!warnings_.empty()) summary.push_back({"warnings", json_strings(warnings_)});
  if (junit_) document_.print(junit_->document(outcome, verdict + warnings(), document_.seconds()));
  if (output().format == Format::text) {
    for (const auto& entry : smallest_.entries()) {
      for (const Fields& row : entry.second) document_.add(row);
    }
    const std::uint64_t unlisted = failed_ - smallest_.entries().size();
    if (show_ == Show::automatic && unlisted > 0)
      document_.print(fmt::format("and {} more, which --show failed lists\n", grouped(unlisted)));
    document_.print(fmt::format("{}{}{}", document_.rows() > 0 ? "\n" : "", verdict, warnings()));
  }
  document_.finish(std::move(summary));
  remark_on_table(document_, verdict, warnings_);
}

void TrialOutput::write(std::string_view title, Page page) const {
  if (!document_.reading().empty()) page.limits.push_back(document_.reading());
  page.provenance = document_.provenance();
  write_page(*output().folder, title, page);
}

void TrialOutput::list(std::vector<Fields> rows) {
  for (Fields& row : rows) {
    std::erase_if(
        row, [&](const Field& field) { return (field.style.formats & document_.formats()) == 0; });
    add_row(std::move(row));
  }
}

}  // namespace knightwalk::report_detail
