#include "base/src/layout.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace knightwalk::base_detail {
namespace {

using PrintedLines = std::span<Table::Line>;

/// The offset of each character, and then the end.
std::vector<std::size_t> character_offsets(std::string_view text) {
  std::vector<std::size_t> offsets;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] & 0xC0) != 0x80) offsets.push_back(at);
  }
  return offsets;
}

std::string in_double_quotes(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(trimmed(name)), "\"", "\"\"") + "\" ";
}

/// Columns are set to the right, so each ends where a word ends in every line.
void quote_aligned_names(PrintedLines block) {
  std::vector<bool> ends_a_column(character_offsets(block.front().text).size(), true);
  for (const Table::Line& line : block) {
    const std::vector<std::size_t> at = character_offsets(line.text);
    for (std::size_t i = 0; i + 1 < at.size(); ++i) {
      if (i == 0 || line.text[at[i]] != ' ' || line.text[at[i] - 1] == ' ')
        ends_a_column[i] = false;
    }
  }
  for (Table::Line& line : block) {
    const std::vector<std::size_t> at = character_offsets(line.text);
    std::string text = &line == &block.front() ? "  " : "";
    for (std::size_t i = 0, first = 0; i < at.size(); ++i) {
      if (!ends_a_column[i]) continue;
      std::string_view field = trimmed(std::string_view(line.text).substr(first, at[i] - first));
      first = at[i];
      // The rows' names are set to the left. Either they or the first column are numbers.
      if (text.empty() && field.find(' ') != std::string_view::npos) {
        const std::size_t last = field.rfind(' ');
        const std::size_t cut = number_in(field.substr(last + 1)) ? last : field.find(' ');
        text = in_double_quotes(field.substr(0, cut));
        field.remove_prefix(cut);
      }
      text += in_double_quotes(field);
    }
    line.text = std::move(text);
  }
}

void quote_names_with_spaces(PrintedLines lines) {
  Splitter splitter;
  const auto words = [&](const Table::Line& line) { return splitter.split(line.text, ' ').size(); };
  for (std::size_t top = 0; top + 1 < lines.size(); ++top) {
    if (!is_set_in(lines[top].text, lines[top + 1].text)) continue;
    const std::size_t length = character_offsets(lines[top].text).size();
    bool is_plain = true;
    std::size_t end = top + 1;
    for (; end < lines.size() && character_offsets(lines[end].text).size() == length &&
           !is_set_in(lines[end].text, lines[top + 1].text) &&
           lines[end].text.find('"') == std::string::npos && separator_of(lines[end].text) == ' ';
         ++end)
      is_plain &= words(lines[end]) == words(lines[top]) + 1;
    // Names such as "Stage 1" can give the right count of words by chance.
    const Fields names = splitter.split(lines[top].text, ' ');
    is_plain &= end == top + 1 || are_distinct(names);
    if (!is_plain) quote_aligned_names(lines.subspan(top, end - top));
    top = end - 1;
  }
}

/// pandas prints the name of its columns in the corner, and that of its index on the next line.
void remove_axis_names(std::vector<Table::Line>& lines) {
  for (std::size_t top = 0; top + 2 < lines.size(); ++top) {
    std::string& headings = lines[top].text;
    const std::string_view name = lines[top + 1].text;
    const std::size_t corner = headings.find("  ");
    if (corner == std::string::npos || name.empty() || number_in(name) ||
        name.find_first_of(kFieldSeparators) != std::string_view::npos ||
        character_offsets(headings).size() != character_offsets(lines[top + 2].text).size())
      continue;
    headings.replace(0, corner, character_offsets(headings.substr(0, corner)).size() - 1, ' ');
    lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(top) + 1);
  }
}

bool heads_a_matlab_block(std::string_view line) {
  return trimmed(line).starts_with("Column") && is_number(line.substr(line.rfind(' ') + 1));
}

void join_blocks(std::vector<Table::Line>& lines) {
  std::vector<std::size_t> tops;
  const bool has_names = std::ranges::none_of(lines, heads_a_matlab_block, &Table::Line::text);
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    if (has_names ? is_set_in(lines[at].text, lines[at + 1].text)
                  : heads_a_matlab_block(lines[at].text))
      tops.push_back(at);
  }
  if (tops.size() < 2) return;
  const std::size_t top = tops.front();
  const std::size_t height = tops[1] - top;
  if (top + height * tops.size() != lines.size() || lines[top].text == lines[tops[1]].text) return;
  const auto name_in = [&](std::size_t at) {
    const std::string_view text = trimmed(lines[at].text);
    if (!has_names || (at - top) % height == 0) return text.substr(0, 0);
    return text.substr(0, text.starts_with('"') ? text.find("\" ") + 1 : text.find(' '));
  };
  for (std::size_t at = top + height; at < lines.size(); ++at) {
    if (name_in(at) != name_in(at - height) || tops[(at - top) / height] > at) return;
  }
  for (std::size_t at = top + height; at < lines.size(); ++at) {
    lines[top + (at - top) % height].text +=
        ' ' + std::string(trimmed(lines[at].text).substr(name_in(at).size()));
  }
  lines.resize(top + height);
  if (!has_names) lines[top].text = ":";
}

}  // namespace

void undo_printing(std::vector<Table::Line>& lines) {
  // pandas ends a line with a backslash where another block follows.
  for (Table::Line& line : lines) {
    if (line.text.ends_with(" \\") && trimmed(line.text).size() > 1) line.text.pop_back();
    line.text.erase(line.text.find_last_not_of(' ') + 1);
  }
  remove_axis_names(lines);
  quote_names_with_spaces(lines);
  join_blocks(lines);
}

}  // namespace knightwalk::base_detail
