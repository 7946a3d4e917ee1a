// Matrix Market files, and tables of from, to and p. Their rows may leak.
#include <fmt/format.h>

#include <algorithm>
#include <array>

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

/// The places of from, to and p.
using Places = std::array<std::size_t, 3>;

std::optional<Places> places_in(const std::vector<std::string_view>& names) {
  constexpr std::array<std::string_view, 3> kNames{
      " from source src state i row ",
      " to target dst dest destination next successor j col column ",
      " p prob probability chance value weight x "};
  Places places{};
  for (std::size_t role = 0; role < places.size(); ++role) {
    const auto fits = [&](std::string_view name) {
      return !name.empty() && kNames[role].find(' ' + folded(name) + ' ') != std::string_view::npos;
    };
    if (std::count_if(names.begin(), names.end(), fits) != 1) return std::nullopt;
    places[role] = std::find_if(names.begin(), names.end(), fits) - names.begin();
  }
  return places;
}

/// The comma comes late, for beside another separator it is a decimal one.
char separator_of(Lines& lines) {
  for (const char separator : {';', '\t', ','}) {
    const auto& fields = lines.fields(separator);
    if (fields.size() >= 3) return separator;
  }
  return ' ';
}

}  // namespace

MatrixPtr read_matrix_market(Lines& lines) {
  const Banner banner = banner_in(lines.text());
  lines.next_data();
  const std::vector<std::string_view> sizes = lines.fields();
  if (sizes.size() != (banner.has_coordinates ? 3 : 2))
    throw BadInput("it is no line of sizes; give the rows, the columns and any number of entries");
  const auto states = parse_count(sizes[0], "the number of rows", 1, kMaxStates);
  if (parse_count(sizes[1], "the number of columns", 1, kMaxStates) != states)
    throw BadInput("the matrix is not square; give it a row and a column for each state");
  const std::uint64_t listed = banner.is_symmetric ? states * (states + 1) / 2 : states * states;
  const auto entries = banner.has_coordinates
                           ? parse_count(sizes[2], "the number of entries", 0, kMaxTransitions)
                           : listed;
  ChainBuilder builder(RowSum::at_most_one, 1);
  builder.reserve(lines.room_for(entries));
  const std::size_t width = (banner.has_coordinates ? 2 : 0) + (banner.has_values ? 1 : 0);
  std::uint64_t found = 0;
  State row = 0;
  State col = 0;
  while (lines.next_data() && ++found <= entries) {
    const auto& fields = lines.fields();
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
  require_count(found, entries, "entries");
  return std::move(builder).finish(static_cast<State>(states));
}

MatrixPtr read_transition_table(Lines& lines) {
  if (lines.text().size() == 5 && folded(lines.text()).starts_with("sep=")) lines.next_data();
  const char separator = separator_of(lines);
  const std::optional<Places> named = places_in(lines.fields(separator));
  const std::size_t width = named ? lines.fields(separator).size() : 3;
  if (!named && lines.text().find_first_of("0123456789") > 1)
    throw BadInput("it begins no known format of a chain; name a table's columns from, to and p");
  const Places places = named.value_or(Places{0, 1, 2});
  const std::size_t needed = 1 + *std::max_element(places.begin(), places.end());
  ChainBuilder builder(RowSum::at_most_one);
  for (bool has_line = !named || lines.next_data(); has_line; has_line = lines.next_data()) {
    const auto& fields = lines.fields(separator);
    const auto is_filled = [](std::string_view field) { return !field.empty(); };
    if (fields.size() < needed ||
        (fields.size() > width && std::any_of(&fields[width], &fields.back() + 1, is_filled))) {
      throw BadInput(fmt::format(
          "it has {} where {} belong; complete it, or quote a value that holds the separator",
          counted(fields.size(), "field"), width));
    }
    builder.add(state_in(fields[places[0]], kMaxStates), state_in(fields[places[1]], kMaxStates),
                fields[places[2]], lines.number());
  }
  const State states = builder.states_seen();
  return std::move(builder).finish(states);
}

}  // namespace knightwalk::model_detail
