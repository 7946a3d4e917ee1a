#pragma once

#include <compare>
#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace knightwalk {

/// Rows and columns count from 0, from the top left. Only a board of three dimensions has more
/// layers than layer 0.
struct Cell {
  int row = 0;
  int col = 0;
  int layer = 0;
  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// "3,4".
[[nodiscard]] std::string to_string(Cell cell);
/// "3", "3,4" or "3,4,5".
[[nodiscard]] std::string to_string(Cell cell, int coordinates);

/// A cell unpacks into its row and column, as in `auto [row, col] = cell`.
template <std::size_t Index, class Some>
requires std::same_as<std::remove_cvref_t<Some>, Cell>
constexpr auto&& get(Some&& cell) {
  return std::forward<Some>(cell).*(Index == 0 ? &Cell::row : &Cell::col);
}

}  // namespace knightwalk

template <>
struct std::tuple_size<knightwalk::Cell> : std::integral_constant<std::size_t, 2> {};
template <std::size_t Index>
struct std::tuple_element<Index, knightwalk::Cell> : std::type_identity<int> {};
