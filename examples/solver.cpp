// Reads "rows cols k row col" on each line, and prints the knight's chance of survival. It needs
// nothing of knightwalk. Try it with:
//   knightwalk check --solver ./solver --ask '{rows} {cols} {k} {row} {col}'
#include <array>
#include <iostream>
#include <utility>
#include <vector>

namespace {

constexpr std::array<std::pair<int, int>, 8> kMoves{
    {{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}};

/// The survival from each cell of one board, by steps. It grows as cases ask for more.
struct Table {
  int rows = 0;
  int cols = 0;
  std::vector<std::vector<double>> layers{};

  double survival(std::size_t steps, int row, int col) {
    if (layers.empty()) layers.emplace_back(rows * cols, 1.0);
    while (layers.size() <= steps) layers.push_back(after(layers.back()));
    return layers[steps][row * cols + col];
  }

  [[nodiscard]] std::vector<double> after(const std::vector<double>& last) const {
    std::vector<double> next(last.size());
    for (int cell = 0; cell < rows * cols; ++cell) {
      for (const auto& move : kMoves) {
        const int row = cell / cols + move.first;
        const int col = cell % cols + move.second;
        if (row >= 0 && row < rows && col >= 0 && col < cols)
          next[cell] += last[row * cols + col] / 8;
      }
    }
    return next;
  }
};

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  std::cout.precision(17);  // The default, six digits, would fail the check.
  Table table;
  std::size_t steps = 0;
  for (int rows = 0, cols = 0, row = 0, col = 0; std::cin >> rows >> cols >> steps >> row >> col;) {
    if (rows != table.rows || cols != table.cols) table = {rows, cols};
    std::cout << table.survival(steps, row, col) << '\n';
  }
}
