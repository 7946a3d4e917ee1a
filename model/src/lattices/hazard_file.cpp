#include "knightwalk/model/hazard_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "knightwalk/base/text.hpp"
#include "model/src/lattices/hazard_matrix.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

/// A matrix of the right count but another shape is likely transposed.
bool has_shape_of(const HazardMatrix& matrix, const Board& board) {
  if (std::ssize(matrix.blocked) != board.cells()) return false;
  const std::vector<std::int64_t>& shape = matrix.shape;
  if (shape.size() < 2 || *std::max_element(shape.begin(), shape.end()) == board.cells())
    return true;
  if (shape.size() > 2)
    return shape == std::vector<std::int64_t>{board.rows(), board.cols(), board.layers()};
  return shape[0] == board.rows() || (board.dimensions() == 3 && shape[1] == board.layers());
}

Board shaped_like(const HazardMatrix& matrix, std::string_view name) {
  const std::vector<std::int64_t>& shape = matrix.shape;
  if (shape.size() < 2 || shape.size() > 3 ||
      *std::max_element(shape.begin(), shape.end()) > kMaxSide) {
    throw BadInput(fmt::format("{} is a {} array, which is no board; give its size with `board`",
                               name, fmt::join(shape, "x")));
  }
  const auto side = [&](std::size_t axis) { return static_cast<int>(shape[axis]); };
  return shape.size() == 2 ? Board(side(0), side(1)) : Board::box(side(0), side(1), side(2));
}

Board with_matrix(HazardMatrix matrix, const std::optional<Board>& given, std::string_view name,
                  std::string path) {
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
    throw BadInput(fmt::format("{} holds {} hazards, but the board is {}; make the sizes agree{}",
                               name, fmt::join(matrix.shape, "x"), to_string(board),
                               board.dimensions() == 2 ? ", or leave out `board`" : ""));
  }
  Lattice lattice = board.lattice();
  lattice.hazards = std::make_shared<const Hazards>(std::move(matrix.hazards));
  lattice.hazard_file = std::move(path);
  return board.with_mask(matrix.blocked).with_rules(std::move(lattice));
}

std::optional<HazardMatrix> npy_in(std::istream& bytes, std::string_view name) {
  std::string mark(kNpyMark.size(), ' ');
  if (!bytes.read(mark.data(), std::ssize(mark)) || mark != kNpyMark) return std::nullopt;
  try {
    return read_npy(bytes);
  } catch (const BadInput& fault) {
    throw BadInput(fmt::format("{}: {}", name, fault.what()));
  }
}

}  // namespace

Board read_hazard_file(const std::filesystem::path& path, const std::optional<Board>& board) {
  const std::string name = in_quotes(path.string());
  std::optional<HazardMatrix> matrix;
  // A pipe cannot be read twice.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream file(path, std::ios::binary);
    matrix = npy_in(file, name);
  }
  if (!matrix)
    read_file_lines(path,
                    [&](Lines& lines) { matrix = read_text_matrix(lines, board.has_value()); });
  return with_matrix(std::move(matrix).value_or(HazardMatrix()), board, name, path.string());
}

Board parse_hazards(std::string_view text, const std::optional<Board>& board) {
  constexpr std::string_view kName = "the matrix";
  std::istringstream bytes{std::string(text)};
  std::optional<HazardMatrix> matrix = npy_in(bytes, kName);
  if (std::stringbuf again{std::string(text)}; !matrix)
    read_numbered(again, 0, kName,
                  [&](Lines& lines) { matrix = read_text_matrix(lines, board.has_value()); });
  return with_matrix(std::move(matrix).value_or(HazardMatrix()), board, kName, "");
}

}  // namespace knightwalk
