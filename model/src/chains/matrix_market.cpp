// Matrix Market files.
#include <fmt/format.h>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"

namespace knightwalk::model_detail {
namespace {

struct Banner {
  /// Otherwise every entry is listed, column by column.
  bool has_coordinates;
  /// Otherwise each entry is 1.
  bool has_values;
  /// Then only the lower triangle is listed.
  bool is_symmetric;
};

Banner banner_in(std::string_view line) {
  const std::vector<std::string> words = split(line, " \t");
  if (words.size() != 5 || words[1] != "matrix" ||
      (words[2] != "coordinate" && words[2] != "array") || words[3] == "complex" ||
      (words[4] != "general" && words[4] != "symmetric")) {
    throw BadInput(
        "no chain has this banner; write %%MatrixMarket matrix, coordinate or array, real, and "
        "general or symmetric");
  }
  return {words[2] == "coordinate", words[3] != "pattern" || words[2] == "array",
          words[4] == "symmetric"};
}

}  // namespace

MatrixPtr read_matrix_market(Lines& lines, GivenEntries entries) {
  const Banner banner = banner_in(lines.text());
  lines.next_data();
  const Fields sizes = lines.words();
  if (sizes.size() != (banner.has_coordinates ? 3 : 2))
    throw BadInput("it is no line of sizes; give the rows, the columns and any number of entries");
  const auto states = parse_count(sizes[0], "the number of rows", 1, kMaxStates);
  if (parse_count(sizes[1], "the number of columns", 1, kMaxStates) != states)
    throw BadInput("the matrix is not square; give it a row and a column for each state");
  const std::uint64_t listed = banner.is_symmetric ? states * (states + 1) / 2 : states * states;
  const auto promised = banner.has_coordinates
                            ? parse_count(sizes[2], "the number of entries", 0, kMaxTransitions)
                            : listed;
  ChainBuilder builder(1);
  builder.reserve(room_for(promised, lines));
  const std::size_t width = (banner.has_coordinates ? 2 : 0) + (banner.has_values ? 1 : 0);
  std::uint64_t found = 0;
  State row = 0;
  State col = 0;
  while (lines.next_data() && ++found <= promised) {
    const Fields fields = lines.words();
    if (fields.size() != width) {
      throw BadInput(fmt::format("it has {} where {} belong; complete or remove it",
                                 counted(fields.size(), "field"), width));
    }
    if (banner.has_coordinates) {
      row = state_in(fields[0], states, 1);
      col = state_in(fields[1], states, 1);
    }
    const std::string_view weight = banner.has_values ? fields.back() : "1";
    builder.add(row, col, weight, lines.number());
    if (banner.is_symmetric && row != col) builder.add(col, row, weight, lines.number());
    if (++row < states) continue;
    ++col;
    row = banner.is_symmetric ? col : 0;
  }
  require_count(found, promised, "entries");
  return std::move(builder).infer(static_cast<State>(states), Source::matrix, entries);
}

}  // namespace knightwalk::model_detail
