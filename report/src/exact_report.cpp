#include "fields.hpp"
#include "knightwalk/model/stopwatch.hpp"
#include "knightwalk/report/report.hpp"
#include "text_table.hpp"

namespace knightwalk {
namespace {

void write_text(const Grid& grid, ExactMethod method, std::ostream& out, const Progress& progress) {
  const bool alone = count_cases(grid) == 1;
  TextTable table(out, grid, {{"probability"}});
  const auto write = [&](const SolvedCase& solved) {
    if (alone) {
      write_checked(out, to_string(solved.probability) + '\n');
    } else {
      table.add(solved.problem, {to_string(solved.probability)});
    }
  };
  solve_grid(grid, method, write, progress);
}

}  // namespace

void report_exact(const Grid& grid, ExactMethod method, const Machine& machine,
                  const Output& output, const Progress& progress) {
  if (output.format == Format::text) {
    write_text(grid, method, output.results, progress);
  } else {
    const Stopwatch stopwatch;
    const ProblemFields fields(grid);
    const auto fields_of = [&](const SolvedCase& solved) {
      return fields(solved.problem, {text_field("method", name_in(kExactMethods, solved.method)),
                                     probability_field("probability", solved.probability)});
    };
    const auto writer = case_writer(output, "exact", {}, fields_of({}));
    solve_grid(
        grid, method, [&](const SolvedCase& solved) { writer->add(fields_of(solved)); }, progress);
    writer->finish({}, {stopwatch.seconds(), machine});
  }
  flush_checked(output.results);
}

}  // namespace knightwalk
