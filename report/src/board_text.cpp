#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/kinds.hpp"
#include "report/src/board.hpp"
#include "report/src/document.hpp"
#include "report/src/places.hpp"

namespace knightwalk::report_detail {

bool is_on_a_board(const Model& model) { return model.geometry() != nullptr; }

Area whole_area(const Board& board) { return {{0, 0}, {board.rows() - 1, board.cols() - 1}}; }

Area area_to_draw(const Distribution& found, int small_side) {
  auto [first, last] = whole_area(found.problem.model.geometry()->board);
  if (std::max(last.row, last.col) >= small_side) std::swap(first, last);
  for (const auto& place : found.places) {
    if (place.kind == PlaceKind::leak) continue;
    first = {std::min(first.row, place.cell.row), std::min(first.col, place.cell.col)};
    last = {std::max(last.row, place.cell.row), std::max(last.col, place.cell.col)};
  }
  return {first, last};
}

BoardPicture::BoardPicture(Document& document, Board board, Area area)
    : document_(&document),
      board_(std::move(board)),
      first_(area.first),
      last_(area.last),
      next_(first_) {}

std::optional<BoardPicture> BoardPicture::of(Document& document, const Grid& grid) {
  const std::vector<Model> models = models_of(grid);
  const Model& model = models.front();
  if (models.size() > 1 || grid.steps.size() > 1 || model.sampling() || model.geometry() == nullptr)
    return std::nullopt;
  const Board& board = model.geometry()->board;
  const StartList starts(model, grid.starts);
  if (board.dimensions() != 2 || starts.size() != model.start_count() ||
      !starts.part(starts.size() - 1, 1).front().is_fixed())
    return std::nullopt;
  return BoardPicture(document, board, whole_area(board));
}

void BoardPicture::add(Cell cell, std::string text) {
  if (cell < next_ || cell.row > last_.row || cell.col < first_.col || cell.col > last_.col) {
    throw BadInput(fmt::format("cell {} is out of place; add a board's cells in reading order",
                               to_string(cell)));
  }
  fill_up_to(cell);
  push(std::move(text));
}

void BoardPicture::finish() {
  fill_up_to({last_.row + 1, first_.col, first_.layer});
  write_rows();
}

void BoardPicture::fill_up_to(Cell cell) {
  while (next_ < cell) push(board_.is_blocked(next_) ? "#" : ".");
}

void BoardPicture::push(std::string text) {
  // Rows are buffered, so that a small board's columns are as wide as its widest value.
  constexpr std::size_t kMostBuffered = 100'000;
  width_ = std::max(width_, text.size());
  buffered_.push_back(std::move(text));
  if (++next_.col <= last_.col) return;
  next_ = {next_.row + 1, first_.col, first_.layer};
  if (buffered_.size() > kMostBuffered) write_rows();
}

void BoardPicture::write_rows() {
  const auto write_line = [&](const std::string& label, auto text_of) {
    std::string line = fmt::format("{:>{}}", label, std::to_string(last_.row).size());
    for (int col = first_.col; col <= last_.col; ++col)
      line += fmt::format("  {:<{}}", text_of(col), width_);
    line.erase(line.find_last_not_of(' ') + 1);
    document_->print(line += '\n');
  };
  if (rows_written_ == 0) write_line("", [](int col) { return col; });
  for (auto text = buffered_.begin(); text != buffered_.end();)
    write_line(std::to_string(first_.row + rows_written_++), [&](int /*col*/) { return *text++; });
  buffered_.clear();
}

void print_distribution(Document& document, const Distribution& found,
                        const DistributionOptions& options) {
  constexpr int kDigits = 4;
  const auto text_at = [&](std::size_t index) {
    return place_in_text(found, index, options.digits, kDigits).text();
  };
  const bool as_shares =
      !options.visits && !found.problem.model.has_targets() && found.fractions.empty();
  const std::string total = text_at(found.places.size());
  std::string heading = "Where it stands if it survives, which has a chance of " + total;
  if (!as_shares) heading = "The chance of each cell";
  if (found.places.empty()) heading = "No walk survives";
  if (options.visits) heading = "The expected visits to each cell, which sum to " + total;
  document.print(fmt::format("{}: {}.\n", heading, to_string(found.problem)));
  std::map<int, std::vector<std::size_t>> by_layer;
  for (std::size_t index = 0; index < found.places.size(); ++index) {
    if (found.places[index].kind != PlaceKind::leak)
      by_layer[found.places[index].cell.layer].push_back(index);
  }
  const Board& board = found.problem.model.geometry()->board;
  Area area = area_to_draw(found, 25);
  for (const auto& layer : by_layer) {
    if (board.dimensions() == 3) document.print(fmt::format("\nLayer {}:\n", layer.first));
    area.first.layer = area.last.layer = layer.first;
    BoardPicture picture(document, board, area);
    for (const std::size_t index : layer.second) {
      const Distribution::Place& place = found.places[index];
      picture.add(place.cell, as_shares ? to_string(place.chance / found.survival,
                                                    options.digits.value_or(kDigits))
                                        : text_at(index));
    }
    picture.finish();
  }
  if (!found.places.empty() && found.places.back().kind == PlaceKind::leak)
    document.print(
        fmt::format("It is lost with a chance of {}.\n", text_at(found.places.size() - 1)));
}

}  // namespace knightwalk::report_detail
