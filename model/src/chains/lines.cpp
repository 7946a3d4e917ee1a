#include "model/src/chains/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

bool Lines::next() {
  while (reader_.read_line(line_, kMaxLineBytes)) {
    ++number_;
    if (line_.size() > kMaxLineBytes)
      throw BadInput("it is over 64 KB long; give each transition a line of its own");
    text_ = trimmed(line_);
    // A spreadsheet saves an empty row as its separators.
    if (text_.find_first_not_of(" \t,;\"") != std::string_view::npos) return true;
  }
  text_ = {};
  return false;
}

bool Lines::is_comment() const {
  return text_.starts_with('#') || text_.starts_with('%') || text_.starts_with("//");
}

bool Lines::next_data() {
  while (next()) {
    if (!is_comment()) return true;
  }
  return false;
}

const std::vector<std::string_view>& Lines::fields(char separator) {
  fields_.clear();
  // An empty first field counts where tabs separate.
  std::string_view rest = separator == ' ' ? text_ : line_;
  while (!rest.empty()) {
    while (!rest.empty() && rest.front() == ' ') rest.remove_prefix(1);
    const std::size_t closing = rest.starts_with('"') ? rest.find('"', 1) : 0;
    if (closing == std::string_view::npos) throw BadInput("a quote is never closed; close it");
    const char other = separator == ' ' ? '\t' : separator;
    std::size_t end = closing;
    while (end < rest.size() && rest[end] != separator && rest[end] != other) ++end;
    std::string_view field = trimmed(rest.substr(0, end));
    if (closing > 0 && field.size() == closing + 1) field = trimmed(field.substr(1, closing - 1));
    if (separator != ' ' || !field.empty()) fields_.push_back(field);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return fields_;
}

std::size_t Lines::room_for(std::uint64_t transitions) const {
  return std::min(transitions, bytes_in_all_ / std::string_view("0 0 1\n").size());
}

State state_in(std::string_view text, std::uint64_t states, State first) {
  std::uint64_t state = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), state);
  // R writes 1e+05, and NumPy 1.0.
  if (result.ec != std::errc() || result.ptr != text.data() + text.size())
    state = parse_count(text, "a state", first, states + first - 1);
  if (state - first < states) return static_cast<State>(state - first);
  throw BadInput(fmt::format("state {} is out of range; the states are {} to {}", state, first,
                             states + first - 1));
}

}  // namespace knightwalk::model_detail
