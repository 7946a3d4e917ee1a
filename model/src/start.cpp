#include "knightwalk/model/start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/model.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {
namespace {

bool is_chess_square(std::string_view word) {
  return word.size() >= 2 && word.front() >= 'a' && word.front() <= 'z' &&
         word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

Cell chess_square_on(const Model& model, Cell from_bottom) {
  const int rows = model.extent()[0];
  const int cols = model.extent()[1];
  if (from_bottom.row < rows && from_bottom.col < cols)
    return {rows - 1 - from_bottom.row, from_bottom.col};
  const auto file = [](int col) { return static_cast<char>('a' + std::min(col, 25)); };
  throw BadInput(fmt::format("start {}{} is off the {} board; choose a square from a1 to {}{}",
                             file(from_bottom.col), from_bottom.row + 1, model.name(),
                             file(cols - 1), rows));
}

}  // namespace

std::string to_string(Start start) {
  return start.is_uniform() ? "uniform" : to_string(start.cell(), start.coordinates());
}

StartRule StartRule::parse(std::string_view text) {
  const std::string word = folded(text);
  if (word == "all") return all();
  if (word == "center" || word == "centre") return center();
  if (word == "corner") return {0, 0};
  if (word == "uniform") return Start::uniform();
  if (is_chess_square(word)) {
    const auto rank = parse_count(word.substr(1), "the rank of a chess square", 1, kMaxSide);
    return {Kind::chess_square, {static_cast<int>(rank) - 1, word.front() - 'a'}};
  }
  if (word.find(',') != std::string::npos) return parse_start(text);
  throw BadInput(fmt::format(
      "unknown start {}; give ROW,COL, a chess square such as a1, corner, center, uniform or all",
      in_quotes(text)));
}

std::optional<Start> StartRule::on(const Model& model) const {
  if (kind_ == Kind::all) return std::nullopt;
  Start start = start_;
  if (kind_ == Kind::center) start = model.middle();
  if (kind_ == Kind::chess_square) start = chess_square_on(model, start_.cell());
  model.require_start(start);
  return start;
}

std::string StartRule::text() const {
  if (kind_ == Kind::given) return to_string(start_);
  if (kind_ != Kind::chess_square) return kind_ == Kind::all ? "all" : "center";
  return fmt::format("{:c}{}", 'a' + start_.cell().col, start_.cell().row + 1);
}

}  // namespace knightwalk
