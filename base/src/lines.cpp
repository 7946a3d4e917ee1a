#include "knightwalk/base/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include <sstream>

#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

/// Text from a web page or a word processor has other forms of these.
void append_plainly(std::string& text, char32_t character) {
  if (character == U'\u00A0' || character == U'\u202F' || character == U'\x1A') character = U' ';
  if (character == U'\u2212') character = U'-';
  if (character >= U'\uFF01' && character <= U'\uFF5E') character -= U'\uFF01' - U'!';
  if (character != U'\u200B')
    boost::nowide::utf::utf_traits<char>::encode(character, std::back_inserter(text));
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"") == std::string_view::npos;
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::stringbuf bytes{std::string(text)};
  CharacterReader reader(bytes);
  std::string plain;
  while (const std::optional<char32_t> character = reader.next()) append_plainly(plain, *character);
  return plain;
}

bool is_blank(std::string_view line) {
  line = trimmed(line);
  // Most lines begin with a digit or a word, which is not "sep=".
  if (!line.empty() && line.front() >= '0' && line.front() <= '9') return false;
  if (line.size() > 3 && line.front() >= 'a' && line.front() <= 'z' && line[3] != '=') return false;
  if (line.starts_with("```"))
    return line.find_first_of(kFieldSeparators) == std::string_view::npos;
  if (line.size() < 200 && folded(line.substr(line.starts_with('"') ? 1 : 0, 4)) == "sep=")
    return is_empty_row(line.substr(line.find('=') + 1));
  // A lone dash may stand for a missing value.
  const bool has_rule = line.find("--") != std::string_view::npos ||
                        line.find_first_of("=:|") != std::string_view::npos;
  return has_rule ? line.find_first_not_of(" \t,;|\"-:=+") == std::string_view::npos
                  : is_empty_row(line);
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  // An error in a spreadsheet's first cell must not hide its row.
  if (line.starts_with('#'))
    return !is_spreadsheet_error(line.substr(0, line.find_first_of(kFieldSeparators)));
  return line.starts_with('%') || line.starts_with("//") || line.starts_with("\"# ");
}

std::string_view without_comment(std::string_view line) {
  if (line.find('#') == std::string_view::npos && line.find('/') == std::string_view::npos)
    return line;
  const std::size_t at = std::min(line.find(" # "), line.find(" // "));
  if (at == std::string_view::npos || line.find('"', at) != std::string_view::npos) return line;
  const std::string_view before = trimmed(line.substr(0, at));
  const bool ends_a_row = before.find_first_of(kFieldSeparators) != std::string_view::npos &&
                          before.find_last_of("0123456789%)]},;") == before.size() - 1;
  return ends_a_row || line.find_first_of("\t;|,", at) == std::string_view::npos
             ? line.substr(0, at)
             : line;
}

bool Lines::read(Part& part) {
  part.text.clear();
  part.ends_line = false;
  while (!part.ends_line && part.text.size() <= kMaxLineBytes) {
    reader_.append_plain(part.text);
    const std::optional<char32_t> character = reader_.next();
    part.ends_line = !character || character == U'\n';
    if (!character && part.text.empty()) return false;
    if (!part.ends_line) append_plainly(part.text, *character);
  }
  bytes_read_ += part.text.size() + 1;
  if (bytes_read_ > most_file_bytes_)
    throw BadInput(fmt::format("the file passes {} GB here; split it", most_file_bytes_ >> 30U));
  return true;
}

bool Lines::next_part() {
  const bool begins_a_line = line_.ends_line;
  if (!ahead_.empty()) {
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
  } else if (!read(line_)) {
    return false;
  }
  if (begins_a_line) ++number_;
  return true;
}

bool Lines::next_line() {
  if (!next_part()) return false;
  while (!line_.ends_line && line_.text.size() <= most_line_bytes_) {
    std::string so_far = std::move(line_.text);
    next_part();
    line_.text = std::move(so_far += line_.text);
  }
  if (line_.text.size() <= most_line_bytes_) return true;
  throw BadInput(fmt::format("it is longer than {} KB; give each row a line of its own",
                             grouped(most_line_bytes_ / 1024)));
}

bool Lines::next() {
  while (next_line()) {
    if (!is_blank(line_.text)) return true;
    blanks_.any = true;
    if (const std::size_t at = line_.text.find_first_of("\t;|,");
        at != std::string::npos && is_empty_row(line_.text))
      blanks_ = {true, number_, line_.text[at]};
  }
  return false;
}

bool Lines::next_data() {
  while (next()) {
    if (!is_comment(line_.text)) return true;
  }
  return false;
}

void Lines::complete_quotes(char separator) {
  if (line_.text.find('"') == std::string::npos) return;
  while (splitter_.split(line_.text, separator), splitter_.is_quote_open()) {
    const std::string so_far = std::exchange(line_.text, {});
    const bool goes_on = so_far.size() <= kMaxLineBytes && next_line();
    // Two stray quotes would otherwise swallow the rows between them.
    const std::size_t after = line_.text.find('"') + 1;
    if (!goes_on || (after > 0 && after < line_.text.size() &&
                     kFieldSeparators.find(line_.text[after]) == std::string_view::npos &&
                     line_.text[after] != '"'))
      throw BadInput("a quote that was opened before this is never closed; close it");
    line_.text.insert(0, so_far + ' ');
  }
}

std::optional<std::string_view> Lines::peek(std::size_t ahead) {
  for (Part part; ahead_.size() <= ahead && read(part);) ahead_.push_back(part);
  if (ahead >= ahead_.size()) return std::nullopt;
  return ahead_[ahead].text;
}

std::string_view Lines::peek_data(std::size_t ahead) {
  // An endless run of blank lines must not fill the memory.
  constexpr std::size_t kFurthest = 100'000;
  std::optional<std::string_view> line;
  for (std::size_t at = 0; at < kFurthest && (line = peek(at)); ++at) {
    if (!is_blank(*line) && !is_comment(*line) && ahead-- == 0) return *line;
  }
  return {};
}

void read_numbered(std::streambuf& bytes, std::uint64_t bytes_in_all, std::string_view name,
                   const std::function<void(Lines&)>& read) {
  Lines lines(bytes, bytes_in_all);
  const auto refusal = [&](std::int64_t line, std::string_view fault) {
    const bool has_hint = fault.find(kNotUtf8) != std::string_view::npos;
    return BadInput(
        fmt::format("line {} of {}: {}{}", std::max<std::int64_t>(line, 1), name, fault,
                    has_hint || line != lines.number() ? "" : encoding_hint(lines.text())));
  };
  try {
    read(lines);
  } catch (const LineFault& fault) {
    throw refusal(fault.line, fault.what());
  } catch (const TooExpensive&) {
    throw;
  } catch (const std::invalid_argument& fault) {
    throw refusal(lines.number(), fault.what());
  }
}

std::uint64_t size_of_file(const std::filesystem::path& path) {
  std::error_code cause;
  const std::uint64_t size = std::filesystem::file_size(path, cause);
  return cause ? 0 : size;
}

}  // namespace knightwalk
