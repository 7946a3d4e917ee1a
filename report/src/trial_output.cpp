#include "report/src/trial_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "report/src/checked_write.hpp"
#include "report/src/json_writer.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk {
namespace {

std::vector<TextTable::Column> with_piece(std::vector<TextTable::Column> columns,
                                          bool names_pieces) {
  if (names_pieces) columns.push_back({"moves"});
  return columns;
}

/// Indented, and without anything that a terminal would act on.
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
        "cases. "
        "Flush each answer, or raise --timeout, to try it in one run.\n";
  }
  if (notes.printed_more) {
    text +=
        "The solver printed more lines than it was asked cases. Each line is read as the next "
        "answer, so "
        "prompts and debugging belong on standard error.\n";
  }
  if (!notes.bad_ending.empty())
    text += fmt::format("Warning: the solver {} after its last answer.\n", notes.bad_ending);
  return text;
}

}  // namespace

std::string label_of(const Solver& solver) {
  if (solver.arguments().empty()) return solver.name();
  return fmt::format("{}", fmt::join(solver.arguments(), " "));
}

TrialOutput::TrialOutput(const Output& output, const Cases& cases, Show show, Layout layout)
    : output_(output),
      show_(show),
      layout_(std::move(layout)),
      problem_fields_(cases.outline()),
      names_pieces_(cases.has_several_pieces()),
      table_(output.results, cases.outline(), with_piece(layout_.columns, names_pieces_)),
      junit_(layout_.command, layout_.subject, cases) {
  if (output.format == Format::json || output.format == Format::csv) {
    writer_ = case_writer(output, layout_.command, layout_.settings,
                          problem_fields_({}, layout_.example));
  }
  if (show != Show::automatic) return;
  if (output.format != Format::text) {
    show_ = Show::failed;
  } else if (cases.count() == 1) {
    show_ = Show::all;
  }
}

bool TrialOutput::count(const Problem& problem, Outcome outcome) {
  if (outcome == Outcome::fail) ++failed_;
  if (output_.format == Format::junit) {
    junit_.count(problem, outcome);
    return outcome == Outcome::fail && junit_.has_room();
  }
  if (show_ == Show::automatic) {
    return outcome == Outcome::fail && smallest_.wants(problem);
  }
  return show_ == Show::all || (show_ == Show::failed && outcome == Outcome::fail) ||
         (show_ == Show::unresolved && outcome == Outcome::inconclusive);
}

void TrialOutput::add(Entry entry) {
  if (writer_) {
    for (Fields& fields : entry.fields)
      writer_->add(problem_fields_(entry.problem, std::move(fields)));
  } else if (output_.format == Format::junit) {
    for (const auto& cells : entry.rows) {
      std::string line = to_string(entry.problem) + ':';
      for (std::size_t i = 0; i < cells.size(); ++i)
        line += fmt::format(" {}={}", layout_.columns[i].heading, cells[i]);
      junit_.add_line(line);
    }
  } else if (show_ == Show::automatic) {
    smallest_.add(std::move(entry));
  } else {
    write_rows(entry);
  }
}

void TrialOutput::write_rows(const Entry& entry) {
  for (std::vector<std::string> cells : entry.rows) {
    if (names_pieces_) cells.push_back(to_string(entry.problem.moves));
    table_.add(entry.problem, std::move(cells));
  }
}

void TrialOutput::try_solver(const Solver& solver, const Progress& progress,
                             const std::function<Ending(const Progress&)>& judge) {
  constexpr double kPatientSeconds = 5;
  constexpr double kLongSeconds = 60;
  std::ostream& remarks = output_.remarks;
  if (layout_.has_several_solvers) junit_.begin_solver(solver.name());
  bool has_advised = solver.method() || layout_.command != "check";
  const Stopwatch stopwatch;
  const auto watched = [&](double done) {
    const double seconds = has_advised ? 0 : stopwatch.seconds();
    if (seconds > kPatientSeconds && done > 0 && seconds / done > kLongSeconds) {
      has_advised = true;
      remarks << fmt::format(
          "At this pace there may be {} left. --quick checks a few hundred telling cases, and "
          "--fail-fast stops at the first failure.\n",
          duration_text(seconds * (1 - done) / done));
    }
    if (progress) progress(done);
  };
  try {
    const Ending ending = judge(watched);
    flush_checked(output_.results);  // A remark would flush them too, and hide why that failed.
    if (ending.error) {
      solver_error_ = ending.error;
      remarks << errors_text(ending.error->standard_error());
      if (output_.format == Format::json) remarks << "Also, " << ending.error->what() << ".\n";
    } else if (ending.outcome == Outcome::fail || !solver.notes().bad_ending.empty()) {
      remarks << errors_text(solver.notes().errors);
    }
  } catch (const SolverError& error) {
    solver_error_ = error;
    const std::string errors = errors_text(error.standard_error());
    remarks << errors;
    if (output_.format == Format::json || output_.format == Format::junit) {
      finish(Outcome::inconclusive, fmt::format("{}\n{}", error.what(), errors),
             {text_field("verdict", "inconclusive")});
    }
    if (output_.folder != nullptr) {
      output_.folder->write({std::string(layout_.command),
                             fmt::format("NO VERDICT: {}.", error.what()),
                             {"The run ended there, so it vouches for nothing."},
                             Outcome::inconclusive,
                             errors});
    }
    throw;
  }
  // A program that hangs is run in groups too, which is then no advice worth giving.
  if (!solver_error_) remarks << warnings_text(solver.notes());
}

void TrialOutput::finish(Outcome outcome, const std::string& verdict, Fields summary) {
  if (solver_error_) {
    summary.push_back(literal_field(
        "solver_error",
        json_object(problem_fields_(solver_error_->problem(),
                                    {text_field("message", solver_error_->what())}))));
  }
  std::ostream& out = output_.results;
  if (writer_) {
    writer_->finish(summary, {stopwatch_.seconds(), layout_.machine});
  } else if (output_.format == Format::junit) {
    write_checked(out, junit_.document(outcome, verdict, stopwatch_.seconds()));
  } else {
    for (const Entry& entry : smallest_.entries()) write_rows(entry);
    if (show_ == Show::automatic && failed_ > smallest_.entries().size()) {
      write_checked(out, fmt::format("and {} more, which --show failed lists\n",
                                     grouped(failed_ - smallest_.entries().size())));
    }
    write_checked(out, fmt::format("{}{}", table_.rows() > 0 ? "\n" : "", verdict));
  }
  flush_checked(out);
  if (output_.format == Format::csv) output_.remarks.get() << verdict;
}

}  // namespace knightwalk
