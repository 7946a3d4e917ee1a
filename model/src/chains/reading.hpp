/// Decides from the sums of a chain's rows what its numbers are.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::model_detail {

/// In place of a count of significant digits.
inline constexpr std::uint8_t kShortestDigits = 0;
inline constexpr std::uint8_t kNotRounded = 255;

/// No rounding excuses a row that is further from whole than this.
inline constexpr double kMostRounding = 0.02;

/// Compressed rows, and what else the reader knows of each transition.
struct WrittenRows {
  const Chain::Matrix* matrix;
  std::span<const std::uint8_t> digits;
  std::span<const std::uint32_t> lines;
  /// For messages.
  std::function<std::string(State)> state_text;
};

/// Throws LineFault, with a row, its sum and the choices, unless one reading fits.
[[nodiscard]] Chain::Reading reading_of(const WrittenRows& rows, Source source,
                                        std::optional<Entries> entries);

/// The sum of a row's weights, with an error of 2e-16 at most.
[[nodiscard]] double sum_of_row(const Chain::Matrix& matrix, State state);

/// No walk goes on from a lost state or a target, so such a state needs no row.
[[nodiscard]] inline bool counts_as_leaking(const Chain::Row& row, StateKind kind) {
  return row.leak > 0 && (!row.to.empty() || kind == StateKind::open);
}

/// A spelling below this holds the digits of a decimal, or 0 if the double's shortest are those.
/// From here on it counts the matrix's texts.
inline constexpr std::uint64_t kFirstText = 10'000'000'000'000'000'000U;

/// The weight of the transition with that index; see Chain::written_weight().
[[nodiscard]] std::string written_weight(const Chain::Matrix& matrix, std::size_t transition);

/// Throws BadInput for a number that the chain's table leaves out.
void require_no_gap(const Chain& chain, State state);

/// Throws BadInput unless the text can name a state.
void require_name(std::string_view name);
/// A few of them, in quotes.
[[nodiscard]] std::string nearest_names(std::string_view text, std::span<const std::string> names);

/// The same matrix, in which each state without a transition has one to itself. As a rate it is
/// too small to matter.
[[nodiscard]] MatrixPtr with_loops(const Chain::Matrix& matrix);

}  // namespace knightwalk::model_detail
