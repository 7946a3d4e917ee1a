/// Numbers as people type them. Bad text throws std::invalid_argument, with `what` as the subject
/// of the message.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// A whole number from `least` to `most`: "1000000", "1e6", "2.5e3" or "1_000_000".
/// It never passes through a double, so all 64 bits count.
[[nodiscard]] std::uint64_t parse_count(std::string_view text, std::string_view what,
                                        std::uint64_t least, std::uint64_t most);

/// "7", "7.0" or "1e+05", as programs write a number that stands for a thing. It does not throw.
[[nodiscard]] std::optional<std::uint64_t> whole_number_in(std::string_view text);

/// As parse_count(), with an optional sign, from -`most` to `most`.
[[nodiscard]] int parse_signed(std::string_view text, std::string_view what, int most);

/// A finite number that is not negative: "0.95", "1e-3" or "95%".
[[nodiscard]] double parse_ratio(std::string_view text, std::string_view what);

/// A time that is not negative, in seconds unless it has a unit: "2.5", "30s", "5m" or "2h".
[[nodiscard]] double parse_seconds(std::string_view text, std::string_view what);

/// An answer: "0.0625", "0,0625", "6.25E-02", "6.25%", "1/16" or "4.39e-622". It may be negative or
/// above 1. Unlike the others it does not throw, but gives nothing if the text is no number.
[[nodiscard]] std::optional<Probability> parse_probability(std::string_view text);

}  // namespace knightwalk
