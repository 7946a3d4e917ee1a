#include "knightwalk/model/board_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/npy.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/lattices/cell_formats.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

/// A matrix of the right count but another shape is likely transposed.
bool has_shape_of(const CellMatrix& matrix, const Board& board) {
  if (std::ssize(matrix.blocked) != board.cells()) return false;
  const std::vector<std::int64_t>& shape = matrix.shape;
  if (shape.size() < 2 || *std::max_element(shape.begin(), shape.end()) == board.cells())
    return true;
  if (shape.size() > 2)
    return shape == std::vector<std::int64_t>{board.rows(), board.cols(), board.layers()};
  return shape[0] == board.rows() || (board.dimensions() == 3 && shape[1] == board.layers());
}

Board shaped_like(const CellMatrix& matrix, std::string_view name) {
  const std::vector<std::int64_t>& shape = matrix.shape;
  if (shape.size() < 2 || shape.size() > 3 ||
      *std::max_element(shape.begin(), shape.end()) > kMaxSide) {
    throw BadInput(fmt::format("{} is a {} array, which is no board; give its size with `board`",
                               name, fmt::join(shape, "x")));
  }
  const auto side = [&](std::size_t axis) { return static_cast<int>(shape[axis]); };
  return shape.size() == 2 ? Board(side(0), side(1)) : Board::box(side(0), side(1), side(2));
}

Board board_of(CellMatrix matrix, const std::optional<Board>& given, std::string_view name) {
  // Rasters and images are saved with an axis for their one band.
  if (matrix.shape.size() == 3 && (!given || given->dimensions() == 2)) {
    if (matrix.shape.front() == 1) {
      matrix.shape.erase(matrix.shape.begin());
    } else if (matrix.shape.back() == 1) {
      matrix.shape.pop_back();
    }
  }
  const Board board = given ? *given : shaped_like(matrix, name);
  if (!has_shape_of(matrix, board)) {
    throw BadInput(fmt::format("{} holds {} {}s, but the board is {}; make the sizes agree{}", name,
                               fmt::join(matrix.shape, "x"), matrix.sink->noun, to_string(board),
                               board.dimensions() == 2 ? ", or leave out `board`" : ""));
  }
  return board.with_mask(matrix.blocked);
}

Board read_cells(std::streambuf& bytes, std::string_view name, const std::optional<Board>& board,
                 const CellSink& sink) {
  CellMatrix matrix{&sink};
  if (const std::optional<NpyArray> array = NpyArray::in(bytes, name)) {
    matrix.shape = array->shape();
    try {
      for (std::size_t index = 0; index < array->size(); ++index) matrix.add((*array)[index]);
    } catch (const BadInput& fault) {
      throw BadInput(fmt::format("{}: {}", name, fault.what()));
    }
  } else {
    read_numbered(bytes, 0, name, [&](Lines& lines) {
      is_raster_key(lines.peek_data()) ? read_raster(lines, matrix)
                                       : read_text_matrix(lines, board, matrix);
    });
  }
  return board_of(std::move(matrix), board, name);
}

}  // namespace

void CellMatrix::add(double value, bool is_blocked) {
  if (std::ssize(blocked) == kMaxCells)
    throw BadInput("there are more than 1e8 cells; give a smaller matrix");
  sink->take(std::ssize(blocked), value);
  blocked.push_back(is_blocked);
}

void CellMatrix::add(std::string_view field) {
  const std::optional<double> value = number_in(field);
  if (value && !std::isnan(*value)) return add(*value);
  throw BadInput(fmt::format("{} is no {}; give each cell a number, and block cells with `blocked`",
                             field.empty() ? "an empty field" : in_quotes(field), sink->noun));
}

Board read_board_matrix(const std::filesystem::path& path, const std::optional<Board>& board,
                        const CellSink& sink) {
  Board found;
  with_file(path, "file", "save it as plain text", [&](std::streambuf& bytes) {
    found = read_cells(bytes, in_quotes(path.string()), board, sink);
  });
  return found;
}

Board parse_board_matrix(std::string_view bytes, const std::optional<Board>& board,
                         const CellSink& sink) {
  std::stringbuf buffer{std::string(bytes)};
  return read_cells(buffer, "the matrix", board, sink);
}

}  // namespace knightwalk
