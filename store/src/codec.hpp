/// Values as text that loses no bit, for stores and for requests to other processes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/model/grid.hpp"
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

/// A model, whole, so that a store needs no other file. docs/long-runs.md gives the spelling.
struct ModelText {
  /// One word for a board with all its rules, or for a chain.
  std::string board;
  /// Empty for a chain.
  std::string moves{};
};

/// These two throw BadInput for a model that exists only in this process.
void require_encodable(const Cases& cases);
[[nodiscard]] ModelText encoded(const Model& model);
/// Throws BadInput. The text holds no file's name, so the last two are given back here.
[[nodiscard]] Model decoded_model(const ModelText& text, const Settings& origin = {},
                                  const std::string& hazard_file = {});
/// Times begin with a "t".
[[nodiscard]] std::string encoded(const Steps& steps);
[[nodiscard]] Steps decoded_steps(std::string_view text);
/// The values of a reward, whole, with the discount. Empty for the probability.
[[nodiscard]] std::string encoded(const Quantity& quantity);
/// Throws BadInput. The text holds no name, so the last two are given back here.
[[nodiscard]] Quantity decoded_quantity(std::string_view text, const std::string& name = {},
                                        const std::string& origin = {});
/// Nothing if it has no hazards.
[[nodiscard]] std::optional<std::string> hazard_file_of(const Model& model);

}  // namespace knightwalk::store_detail
