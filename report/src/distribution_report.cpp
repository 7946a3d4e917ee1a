#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/src/stopwatch.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/board_picture.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/fields.hpp"
#include "report/src/web/sweep_pages.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

void draw_distribution(const Distribution& found, int digits, std::ostream& out) {
  if (found.places.empty()) {
    return write_checked(out, fmt::format("No walk survives: {}.\n", to_string(found.problem)));
  }
  write_checked(out, fmt::format("Where it stands if it survives, which has a chance of {}: {}.\n",
                                 to_string(found.survival, digits), to_string(found.problem)));
  // A small board is drawn whole, and of a large one the part that is reached.
  constexpr int kSmallSide = 25;
  const Board& board = found.problem.board;
  Cell first{0, 0};
  Cell last{board.rows() - 1, board.cols() - 1};
  if (std::max(board.rows(), board.cols()) > kSmallSide) {
    first = {found.places.front().cell.row, board.cols()};
    last = {found.places.back().cell.row, 0};
    for (const auto& place : found.places) {
      first.col = std::min(first.col, place.cell.col);
      last.col = std::max(last.col, place.cell.col);
    }
  }
  BoardPicture picture(out, board, first, last);
  for (const auto& place : found.places) {
    picture.add(place.cell, to_string(place.chance / found.survival, digits));
  }
  picture.finish();
}

Fields place_fields(const Distribution& found, const Distribution::Place* place, int digits) {
  Fields fields{text_field("method", "table"),
                probability_field("probability", found.survival, digits),
                {"cell", ""},
                {"chance", ""},
                {"share", ""}};
  if (place != nullptr) {
    fields[2].value = to_string(place->cell);
    fields[3] = probability_field("chance", place->chance, digits);
    fields[4] = probability_field("share", place->chance / found.survival, digits);
  }
  return fields;
}

}  // namespace

void report_distributions(const Grid& grid, std::optional<int> digits, const Output& output,
                          const Progress& progress) {
  for (const Board& board : grid.boards) {
    // A share has the errors of its chance and of the sum.
    const double bound =
        2 * table_rounding({board, grid.moves, Start::uniform(), grid.steps.last()});
    if (digits && bound * std::pow(10.0, *digits) > 1) {
      throw BadInput(
          fmt::format("the distribution cannot vouch for {} digits; ask for at most {:.0f}",
                      *digits, std::floor(-std::log10(bound))));
    }
  }
  std::optional<Page> page;
  std::uint64_t seen = 0;
  const std::uint64_t cases = count_cases(grid);
  const auto keep_last = [&](const Distribution& found) {
    if (output.folder != nullptr && ++seen == cases) page = distribution_page(found, cases);
  };
  if (output.format == Format::text) {
    bool is_first = true;
    const auto draw = [&](const Distribution& found) {
      if (!std::exchange(is_first, false)) write_checked(output.results, "\n");
      draw_distribution(found, digits.value_or(4), output.results);
      keep_last(found);
    };
    distribution_grid(grid, draw, progress);
  } else {
    const Stopwatch stopwatch;
    const ProblemFields fields(grid);
    const auto writer = case_writer(output, "exact", {}, fields({}, place_fields({}, nullptr, 0)));
    const auto write = [&](const Distribution& found) {
      keep_last(found);
      if (found.places.empty()) writer->add(fields(found.problem, place_fields(found, nullptr, 0)));
      for (const auto& place : found.places) {
        writer->add(fields(found.problem, place_fields(found, &place, digits.value_or(0))));
      }
    };
    distribution_grid(grid, write, progress);
    writer->finish({}, {stopwatch.seconds(), {1}});
  }
  flush_checked(output.results);
  if (page) output.folder->write(*page);
}

}  // namespace knightwalk
