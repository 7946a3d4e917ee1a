/// Values as text that loses no bit, for stores and for requests to other processes.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/executor.hpp"

namespace knightwalk::store_detail {

/// Separated by spaces. Zeros at the end are left out.
[[nodiscard]] std::string encoded(const PieceResult& result);
[[nodiscard]] std::string encoded(std::span<const Probability> values);

/// Each gives a value for every listed step, or `count` of them, or throws BadInput.
[[nodiscard]] PieceResult decoded_result(std::string_view text, const WorkRequest& work,
                                         const WorkPiece& piece);
[[nodiscard]] std::vector<Probability> decoded_probabilities(std::string_view text,
                                                             std::size_t count);

/// Four to a hexadecimal digit, the first in its lowest bit.
[[nodiscard]] std::string encoded(const std::vector<bool>& bits);
[[nodiscard]] std::vector<bool> decoded_bits(std::string_view text, std::size_t count);

/// "5x8", and then a colon and its holes as bits, if it has any. Each target follows a semicolon.
[[nodiscard]] std::string encoded(const Board& board);
[[nodiscard]] Board decoded_board(std::string_view text);

/// The same in every release.
[[nodiscard]] std::uint64_t fingerprint_of(const Board& board, const Moves& moves,
                                           std::span<const Start> starts, const Steps& steps);

}  // namespace knightwalk::store_detail
