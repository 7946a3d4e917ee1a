/// A whole chain as one word, so that a store needs no other file.
#pragma once

#include <string>
#include <string_view>

#include "knightwalk/model/chain.hpp"

namespace knightwalk::store_detail {

inline constexpr std::string_view kChainMark = "chain:";

/// The mark, the RowSum's digit, and 't' if it has targets or else 's'. Then for each state ';',
/// the StateKind's digit, and ",TO=WEIGHT" for each transition. Labels are left out.
[[nodiscard]] std::string encoded(const Chain& chain);
/// Throws BadInput.
[[nodiscard]] Chain decoded_chain(std::string_view text);

}  // namespace knightwalk::store_detail
