#include <fmt/format.h>

#include <algorithm>

#include "base/src/stopwatch.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/fields.hpp"
#include "report/src/text_table.hpp"
#include "report/src/web/sweep_pages.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

Fields lifetime_fields(const ProblemFields& problem_fields, const Problem& problem,
                       const Lifetime& found) {
  constexpr int kDigits = 15;
  Fields fields = problem_fields(
      problem, {probability_field("mean", found.mean, kDigits),
                probability_field("variance", found.variance, kDigits),
                found.median ? count_field("median", *found.median) : text_field("median", "inf"),
                probability_field("decay", found.decay, kDigits),
                literal_field("never_lost", found.is_never_lost() ? "true" : "false")});
  fields.erase(fields.begin() + ProblemFields::kSteps);
  return fields;
}

void write_lifetime_text(const Grid& grid, std::ostream& out, std::optional<LifetimePage>& page,
                         const Progress& progress) {
  constexpr int kDigits = 12;
  constexpr std::size_t kWidth = kDigits + 2;
  const std::size_t board_width = widest_board(grid);
  TextTable table(out, {{"board", board_width},
                        {"start", std::max(board_width, to_string(Start::uniform()).size())},
                        {"mean", kWidth},
                        {"variance", kWidth},
                        {"median", 7},
                        {"decay"}});
  bool never_lost = false;
  const auto write = [&](const Problem& problem, const Lifetime& found) {
    never_lost = found.is_never_lost();
    if (page) page->add(problem, found);
    table.add({to_string(problem.board), to_string(problem.start), to_string(found.mean, kDigits),
               to_string(found.variance, kDigits),
               found.median ? std::to_string(*found.median) : "inf",
               to_string(found.decay, kDigits)});
  };
  lifetime_grid(grid, write, progress);
  if (never_lost) write_checked(out, "This piece is never lost, for its only move is to stay.\n");
}

}  // namespace

void report_lifetimes(const Grid& grid, const Output& output, const Progress& progress) {
  std::optional<LifetimePage> page;
  if (output.folder != nullptr) page.emplace(grid);
  if (output.format == Format::text) {
    write_lifetime_text(grid, output.results, page, progress);
  } else {
    const Stopwatch stopwatch;
    const ProblemFields fields(grid);
    const auto writer = case_writer(output, "lifetime", {}, lifetime_fields(fields, {}, {}));
    const auto write = [&](const Problem& problem, const Lifetime& found) {
      writer->add(lifetime_fields(fields, problem, found));
      if (page) page->add(problem, found);
    };
    lifetime_grid(grid, write, progress);
    writer->finish({}, {stopwatch.seconds(), {1}});
  }
  flush_checked(output.results);
  if (output.folder != nullptr) output.folder->write(page->page());
}

}  // namespace knightwalk
