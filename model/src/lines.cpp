#include "model/src/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace model_detail {
namespace {

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

void split_at_spaces(std::string_view text, std::vector<std::string_view>& fields) {
  for (std::size_t first = 0, end = 0; first < text.size(); first = ++end) {
    while (end < text.size() && !is_space(text[end])) ++end;
    if (end > first) fields.emplace_back(&text[first], end - first);
  }
}

}  // namespace

bool Lines::next() {
  while (reader_.read_line(line_, most_line_bytes_)) {
    ++number_;
    if (line_.size() > most_line_bytes_) {
      throw BadInput(fmt::format("it is over {} KB long; give each row a line of its own",
                                 grouped(most_line_bytes_ / 1024)));
    }
    text_ = trimmed(line_);
    // A spreadsheet saves an empty row as its separators.
    if (text_.find_first_not_of(" \t,;\"") != std::string_view::npos) return true;
    blanks_.any = true;
    if (line_.find_first_not_of(' ') != std::string::npos) blanks_ = {true, number_, line_};
  }
  text_ = {};
  return false;
}

bool Lines::is_comment() const {
  if (!text_.starts_with('#')) return text_.starts_with('%') || text_.starts_with("//");
  // A spreadsheet's error in the first cell must not hide its row.
  for (const std::string_view error :
       {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (text_.starts_with(error)) return false;
  }
  return true;
}

bool Lines::next_data() {
  while (next()) {
    if (!is_comment()) return true;
  }
  return false;
}

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  // A chain's file has millions of such lines, which need none of the care below.
  if (separator == ' ' && line.find('"') == std::string_view::npos)
    return split_at_spaces(line, fields);
  // An empty first field counts where tabs separate.
  std::string_view rest = separator == ' ' ? trimmed(line) : line;
  while (!rest.empty()) {
    while (!rest.empty() && rest.front() == ' ') rest.remove_prefix(1);
    const std::size_t closing = rest.starts_with('"') ? rest.find('"', 1) : 0;
    if (closing == std::string_view::npos) throw BadInput("a quote is never closed; close it");
    const char other = separator == ' ' ? '\t' : separator;
    std::size_t end = closing;
    while (end < rest.size() && rest[end] != separator && rest[end] != other) ++end;
    std::string_view field = trimmed(rest.substr(0, end));
    if (closing > 0 && field.size() == closing + 1) field = trimmed(field.substr(1, closing - 1));
    if (separator != ' ' || !field.empty()) fields.push_back(field);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

const std::vector<std::string_view>& Lines::fields(char separator) {
  split_fields(line_, separator, fields_);
  return fields_;
}

std::size_t Lines::room_for(std::uint64_t transitions) const {
  return std::min(transitions, bytes_in_all_ / std::string_view("0 0 1\n").size());
}

void read_numbered(std::streambuf& bytes, std::uint64_t size, std::string_view name,
                   const ReadLines& read) {
  Lines lines(bytes, size);
  try {
    read(lines);
  } catch (const EarlierFault& fault) {
    throw BadInput(fmt::format("line {} of {}: {}", fault.line, name, fault.what()));
  } catch (const BadInput& fault) {
    throw BadInput(fmt::format("line {} of {}: {}{}", std::max(lines.number(), 1U), name,
                               fault.what(), encoding_hint(lines.text())));
  }
}

void read_file_lines(const std::filesystem::path& path, const ReadLines& read) {
  std::error_code cause;
  const std::uint64_t size = std::filesystem::file_size(path, cause);
  with_file(path, "file", "save it as plain text", [&](std::streambuf& bytes) {
    read_numbered(bytes, cause ? 0 : size, in_quotes(path.string()), read);
  });
}

double shortest_double(float value) {
  std::array<char, 24> text{};
  const char* const end = std::to_chars(text.data(), &text.back(), value).ptr;
  double wide = 0;
  std::from_chars(text.data(), end, wide);
  return wide;
}

}  // namespace model_detail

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

}  // namespace knightwalk
