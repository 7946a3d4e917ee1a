#include <fmt/format.h>

#include <utility>

#include "base/src/stopwatch.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/board_picture.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/fields.hpp"
#include "report/src/text_table.hpp"
#include "report/src/web/sweep_pages.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

using TakeSolved = std::function<void(const SolvedCase&)>;
using SolveAll = std::function<void(const TakeSolved&)>;

std::string value_text(const SolvedCase& solved, std::optional<int> digits) {
  if (!digits && solved.method == ExactMethod::markov) digits = kMarkovDigits;
  if (!digits) return to_string(solved.probability);
  return solved.fraction ? solved.fraction->decimal(*digits)
                         : to_string(solved.probability, *digits);
}

bool is_one_whole_board(const Grid& grid) {
  if (grid.boards.size() > 1 || grid.steps.size() > 1) return false;
  const Board& board = grid.boards.front();
  const StartList starts(board, grid.starts);
  return std::cmp_equal(starts.size(), board.open_cells()) &&
         !starts.part(starts.size() - 1, 1).front().is_uniform();
}

void write_exact_text(const Grid& grid, const ExactOptions& options, std::ostream& out,
                      const SolveAll& solve_all) {
  const bool as_fractions = options.method == ExactMethod::fraction;
  const auto text = [&](const SolvedCase& solved) {
    const std::string value = value_text(solved, options.digits);
    return as_fractions ? fmt::format("{} = {}", solved.fraction->text(), value) : value;
  };
  if (count_cases(grid) == 1) {
    const auto write = [&](const SolvedCase& solved) { write_checked(out, text(solved) + '\n'); };
    solve_all(write);
  } else if (is_one_whole_board(grid)) {
    constexpr int kPictureDigits = 6;
    const Board& board = grid.boards.front();
    BoardPicture picture(out, board, {0, 0}, {board.rows() - 1, board.cols() - 1});
    const auto draw = [&](const SolvedCase& solved) {
      picture.add(solved.problem.start.cell(),
                  as_fractions && !options.digits
                      ? solved.fraction->text()
                      : value_text(solved, options.digits.value_or(kPictureDigits)));
    };
    solve_all(draw);
    picture.finish();
  } else {
    TextTable table(out, grid, {{"probability"}});
    const auto list = [&](const SolvedCase& solved) { table.add(solved.problem, {text(solved)}); };
    solve_all(list);
  }
}

void write_exact_fields(const Grid& grid, const ExactOptions& options, const Output& output,
                        const SolveAll& solve_all) {
  const Stopwatch stopwatch;
  const ProblemFields problem_fields(grid);
  const bool as_fractions = options.method == ExactMethod::fraction;
  Fields results{text_field("method", ""), probability_field("probability", 0.0)};
  if (as_fractions) results.push_back(text_field("fraction", ""));
  const auto writer = case_writer(output, "exact", {}, problem_fields({}, results));

  // There may be 1e8 cases, so only what changes from one to the next is made anew.
  Fields fields;
  Problem previous;
  const auto write = [&](const SolvedCase& solved) {
    if (fields.empty() || solved.problem.start != previous.start ||
        solved.problem.board != previous.board) {
      results.front().value = name_in(kExactMethods, solved.method);
      fields = problem_fields(solved.problem, results);
      previous = solved.problem;
    }
    fields[ProblemFields::kSteps].value = std::to_string(solved.problem.steps);
    fields[fields.size() - results.size() + 1].value = value_text(solved, options.digits);
    if (as_fractions) fields.back().value = solved.fraction->text();
    writer->add(fields);
  };
  solve_all(write);
  writer->finish({}, {stopwatch.seconds(), options.machine});
}

}  // namespace

void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress) {
  std::optional<ExactPage> page;
  if (output.folder != nullptr) page.emplace(grid, options.machine);
  const auto solve_all = [&](const TakeSolved& write) {
    const auto take = [&](const SolvedCase& solved) {
      write(solved);
      if (page) page->add(solved);
    };
    solve_grid(grid, options, take, progress);
  };
  if (output.format == Format::text) {
    write_exact_text(grid, options, output.results, solve_all);
  } else {
    write_exact_fields(grid, options, output, solve_all);
  }
  flush_checked(output.results);
  if (page) output.folder->write(page->page());
}

}  // namespace knightwalk
