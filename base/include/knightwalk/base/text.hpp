/// Small pieces of English that messages and reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace knightwalk {

/// "1,000,000".
[[nodiscard]] std::string grouped(std::uint64_t count);

/// "1 step", "2,000 steps". Regular plurals only.
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// "0.25 s", "12 minutes", "3 years".
[[nodiscard]] std::string duration_text(double seconds);

/// "h00000000075bcd15". The letter keeps a spreadsheet from reading the digits as a number.
[[nodiscard]] std::string hash_text(std::uint64_t hash);

/// "a, b or c".
[[nodiscard]] std::string alternatives(const std::vector<std::string_view>& words);

/// A user's text for a message: in quotes, on one line, and cut if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// One word for a POSIX shell, whatever it holds.
[[nodiscard]] std::string shell_word(std::string_view text);

/// ASCII letters in lower case, without the white space around them.
[[nodiscard]] std::string folded(std::string_view text);

/// The items of a list, folded. Repeated separators count as one.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separators);

}  // namespace knightwalk
