// Nested lists, as JSON, Python, NumPy, MATLAB and Mathematica write a matrix.
#include "knightwalk/base/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

constexpr std::string_view kOpeners = "[{(";
constexpr std::string_view kClosers = "]})";

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// What NumPy prints after an array.
bool is_about_the_array(std::string_view text) {
  return text.starts_with("dtype=") || text.starts_with("shape=");
}

/// From its first bracket, past any "P = np.array(". Empty for a name such as (enter) or [0,5).
std::string_view list_in(std::string_view text) {
  if (text.empty() || (text.front() >= '0' && text.front() <= '9')) return {};
  const std::size_t first = text.starts_with('(') ? 0 : text.find_first_of("[{");
  if (first == std::string_view::npos) return {};
  const std::string_view before = trimmed(text.substr(0, first));
  if (!before.empty() && (before.find_first_of(",;\t\"") != std::string_view::npos ||
                          !(is_one_of(before.back(), "=(:") || before.ends_with("<-"))))
    return {};
  const std::string_view list = text.substr(first);
  const std::string_view inside = trimmed(list.substr(1));
  if (inside.empty() || is_one_of(inside.front(), kOpeners)) return list;
  if (!is_one_of(inside.front(), "0123456789.+-\"'%")) return {};
  const std::size_t closer = inside.find_first_of(kClosers);
  const std::size_t after = inside.find_first_not_of("]}),; '", closer);
  const bool is_followed_by_a_list =
      after != std::string_view::npos && is_one_of(inside[after], kOpeners) &&
      inside.substr(closer, after - closer).find(',') != std::string_view::npos;
  return after == std::string_view::npos || is_followed_by_a_list ||
                 is_about_the_array(inside.substr(after))
             ? list
             : std::string_view();
}

int depth_after(char mark, int depth) {
  return mark == ';' ? depth : std::max(0, depth + (is_one_of(mark, kOpeners) ? 1 : -1));
}

/// Appends the letter or the quoted name that begins at `at`, and returns its last place.
std::size_t append_item(std::string& row, std::string_view text, std::size_t at) {
  const std::size_t end = is_one_of(text[at], "\"'") ? text.find(text[at], at + 1) : at;
  if (end == at || end == std::string_view::npos) {
    row += text[at];
    return at;
  }
  row += fmt::format("\"{}\"", text.substr(at + 1, end - at - 1));
  return end;
}

}  // namespace

void Table::Lists::end_row() {
  row.text.erase(row.text.find_last_not_of(" \t,") + 1);
  if (!row.text.empty()) rows.push_back(std::exchange(row, {}));
}

bool Table::Lists::scan(Lines& lines, std::string_view text) {
  if (depth == 0) text = list_in(trimmed(text));
  if (text.empty()) return false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (is_one_of(letter, "[{(]});")) {
      end_row();
      depth = depth_after(letter, depth);
      continue;
    }
    if (row.text.empty()) {
      if (is_one_of(letter, " \t,")) continue;
      if (is_one_of(letter, "#%") || (depth == 0 && is_about_the_array(text.substr(at)))) break;
      if (depth == 0)
        throw BadInput(fmt::format("{} follows the list; remove it", in_quotes(text.substr(at))));
      row.number = lines.number();
      row.blanks = lines.take_blanks();
    }
    at = append_item(row.text, text, at);
  }
  // Within one pair of brackets each line is a row, as in MATLAB. Within two a row may go on.
  if (depth <= 1) end_row();
  if (!row.text.empty()) row.text += ' ';
  return true;
}

}  // namespace knightwalk
