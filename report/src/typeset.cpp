#include "report/src/typeset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "report/src/formats.hpp"

namespace knightwalk::report_detail {
namespace {

/// Whether it is a number, perhaps with its error, as in -1.5e-7 or (1.2 +- 0.3)e5.
bool is_formula(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos &&
         text.find_first_not_of("0123456789.e+-() ") == std::string_view::npos &&
         text.front() != 'e' && text.back() != 'e';
}

std::string latex_formula(std::string_view text) {
  const std::size_t mark = std::min(text.find('e'), text.size());
  std::string latex(text.substr(0, mark));
  if (const std::size_t sign = latex.find("+-"); sign != std::string::npos)
    latex = fmt::format("{}\\pm{}", latex.substr(0, sign), latex.substr(sign + 2));
  if (mark == text.size()) return fmt::format("${}$", latex);
  const std::string_view power = text.substr(mark + 1);
  return fmt::format("${}10^{{{}{}}}$", latex == "1" ? "" : latex + " \\times ",
                     power.starts_with('-') ? "-" : "",
                     power.substr(std::min(power.find_first_not_of("+-0"), power.size() - 1)));
}

/// The columns that may hold a state's name, such as "18-24" or "1e5".
bool holds_names(std::string_view column) {
  return column == "start" || column == "state" || column == "target" || column == "reward";
}

std::string latex_text(std::string_view text) {
  std::string latex;
  for (const char letter : text) {
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) {
      latex.append(1, '\\').append(1, letter);
    } else if (const std::size_t at = std::string_view("\\^~<>|`\"").find(letter);
               at != std::string_view::npos) {
      latex += std::array{"\\textbackslash{}",
                          "\\^{}",
                          "\\~{}",
                          "\\textless{}",
                          "\\textgreater{}",
                          "\\textbar{}",
                          "\\textasciigrave{}",
                          "\\texttt{\\char34}"}[at];
    } else if (letter == '-' && latex.ends_with('-')) {
      latex += "{}-";  // Two would be joined into a dash.
    } else if (letter == '[' || letter == '*') {
      // After the end of a row, either would be taken for its argument.
      latex += fmt::format("{{{}}}", letter);
    } else {
      latex += letter;
    }
  }
  return on_one_line(latex);
}

std::string markdown_text(std::string_view text) {
  std::string markdown;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&~$!").find(letter) != std::string_view::npos) markdown += '\\';
    markdown += letter;
  }
  return on_one_line(markdown);
}

bool is_a_setting(std::string_view column) {
  constexpr auto kSettings = std::to_array<std::string_view>(
      {"rows",     "cols",    "layers",     "states",   "steps",      "until",  "start",
       "moves",    "blocked", "edges",      "walls",    "traps",      "target", "reward",
       "discount", "method",  "replicates", "interval", "confidence", "model",  "lost"});
  return std::ranges::count(kSettings, column) > 0;
}

Fields heading_row(Fields row) {
  for (Field& field : row) {
    std::string words(field.name);
    std::ranges::replace(words, '_', ' ');
    field.value = words;
  }
  return row;
}

std::string markdown_line(const Fields& row) {
  std::string line = "|";
  for (const Field& field : row) line += ' ' + markdown_text(field.value.text()) + " |";
  return line + '\n';
}

/// Fits rows to the page of the class article, with no package: by smaller type, by wrapping long
/// text, and by several tables that repeat the columns which name a row.
class LatexLayout {
 public:
  explicit LatexLayout(const std::vector<Fields>& rows)
      : names_(heading_row(rows.front())), widths_(names_.size()) {
    measure(names_);
    for (const Fields& row : rows) measure(row);
    std::vector<std::size_t> all(widths_.size());
    std::iota(all.begin(), all.end(), 0);
    while (width_of(all) > kPageWidth && size_ != &kSizes.back()) ++size_;
    std::vector<std::size_t> keys;
    panels_.emplace_back();
    for (const std::size_t column : all) {
      panels_.back().push_back(column);
      if (width_of(panels_.back()) > kPageWidth) {
        panels_.back().pop_back();
        panels_.emplace_back(keys).push_back(column);
      }
      const std::string_view name = names_[column].name;
      if (column == 0 || is_a_setting(name) || holds_names(name) || name == "walks" ||
          name == "cell")
        keys.push_back(column);
      while (width_of(keys) > kPageWidth / 2) keys.erase(keys.begin());
    }
  }

  [[nodiscard]] std::string tables(std::span<const Fields> rows) const {
    std::vector<std::string> all;
    while (!rows.empty()) {
      std::size_t count = 0;
      for (double lines = 0; count < rows.size() && lines < kPageLines; ++count)
        lines += lines_of(rows[count]);
      for (const std::vector<std::size_t>& panel : panels_)
        all.push_back(tabular(panel, rows.first(count)));
      rows = rows.subspan(count);
    }
    std::string text = fmt::to_string(fmt::join(all, "\n\\medskip\n"));
    if (size_ == kSizes.data()) return text;
    return fmt::format(
        "{{\\{}\\setlength{{\\tabcolsep}}{{{}pt}}\\setlength{{\\parindent}}{{0pt}}\n{}\\par}}\n",
        size_->name, size_->gap / 2, text);
  }

 private:
  /// A size of type, with the points of a digit, of the gap between columns, and of the indent.
  struct TypeSize {
    std::string_view name;
    double digit;
    double gap;
    double indent;
  };
  static constexpr std::array<TypeSize, 3> kSizes{
      {{"", 5, 12, 15}, {"footnotesize", 4.25, 6, 0}, {"scriptsize", 4, 5, 0}}};
  static constexpr double kPageWidth = 342;
  static constexpr double kPageLines = 40;
  /// In digits. Text that is wider is wrapped.
  static constexpr double kWidestCell = 32;

  [[nodiscard]] static bool is_math(const Field& field) {
    return is_formula(field.value.text()) && !holds_names(field.name);
  }

  /// In digits, erring on the wide side.
  [[nodiscard]] static double width_of(const Field& field) {
    const std::string text = field.value.text();
    auto width = static_cast<double>(display_width(text));
    const bool is_number = is_math(field);
    for (const char letter : text) {
      if (std::string_view(" .,:;ijlft").find(letter) != std::string_view::npos)
        width -= is_number ? 0.45 : 0.3;
      if ((letter >= 'A' && letter <= 'Z') || letter == 'm' || letter == 'w' || letter == '%')
        width += 0.6;
      if (is_number && (letter == 'e' || letter == '-')) width += letter == 'e' ? 3 : 0.5;
    }
    return width;
  }

  [[nodiscard]] double width_of(const std::vector<std::size_t>& columns) const {
    double points = size_->indent;
    for (const std::size_t column : columns)
      points += size_->digit * std::min(widths_[column], kWidestCell) + size_->gap;
    return points;
  }

  [[nodiscard]] static double lines_of(const Fields& row) {
    double widest = 1;
    for (const Field& field : row) widest = std::max(widest, width_of(field));
    return std::ceil(widest / kWidestCell);
  }

  void measure(const Fields& row) {
    for (std::size_t i = 0; i < std::min(row.size(), widths_.size()); ++i)
      widths_[i] = std::max(widths_[i], width_of(row[i]));
  }

  /// A word that is too long for its column may break anywhere.
  [[nodiscard]] static std::string cell(const Field& field) {
    constexpr std::size_t kLongestWord = 20;
    const std::string text = field.value.text();
    if (width_of(field) <= kWidestCell)
      return is_math(field) ? latex_formula(text) : latex_text(text);
    std::string latex;
    std::size_t first = 0;
    for (std::size_t at = 0, run = 0; at < text.size(); ++at) {
      run = text[at] == ' ' ? 0 : run + 1;
      if (run <= kLongestWord || (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) continue;
      latex += latex_text(text.substr(first, at - first)) + "\\hfil\\break{}";
      first = at;
      run = 1;
    }
    return latex + latex_text(text.substr(first));
  }

  [[nodiscard]] std::string tabular(const std::vector<std::size_t>& columns,
                                    std::span<const Fields> rows) const {
    const auto line = [&](const Fields& row) {
      std::vector<std::string> cells;
      cells.reserve(columns.size());
      for (const std::size_t column : columns)
        cells.push_back(column < row.size() ? cell(row[column]) : "");
      return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
    };
    std::string text = "\\begin{tabular}{";
    for (const std::size_t column : columns)
      text += widths_[column] > kWidestCell ? "p{16em}" : "l";
    text += "}\n\\hline\n" + line(names_) + "\\hline\n";
    for (const Fields& row : rows) text += line(row);
    return text + "\\hline\n\\end{tabular}\n";
  }

  Fields names_;
  std::vector<double> widths_;
  const TypeSize* size_ = kSizes.data();
  /// The columns of each table.
  std::vector<std::vector<std::size_t>> panels_;
};

}  // namespace

std::string TypesetTable::add(const Fields& row) {
  constexpr std::size_t kMostHeld = 10'000;
  held_.push_back(row);
  return held_.size() > kMostHeld ? release() : "";
}

std::string TypesetTable::finish() {
  if (!has_begun_ && held_.empty()) return {};
  std::string note;
  for (const Field& setting :
       joined(has_begun_ ? Fields() : take_out_shared_settings(), settings_)) {
    if (setting.value.text().empty()) continue;
    note += fmt::format("{}{} {}", note.empty() ? "In every row: " : "; ", setting.name,
                        setting.value.text());
  }
  std::string text = release();
  has_begun_ = false;
  if (note.empty()) return text;
  return text + (format_ == Format::latex ? "% " + on_one_line(note) : '\n' + markdown_text(note)) +
         ".\n";
}

std::string TypesetTable::escaped(std::string_view text) const {
  return format_ == Format::latex ? latex_text(text) : markdown_text(text);
}

std::string TypesetTable::release() {
  const std::vector<Fields> rows = std::exchange(held_, {});
  if (rows.empty()) return {};
  const bool is_first = !std::exchange(has_begun_, true);
  if (format_ == Format::latex) return (is_first ? "" : "\n") + LatexLayout(rows).tables(rows);
  std::string text;
  if (is_first)
    text = markdown_line(heading_row(rows.front())) +
           markdown_line(Fields(rows.front().size(), {"", "---"}));
  for (const Fields& row : rows) text += markdown_line(row);
  return text;
}

Fields TypesetTable::take_out_shared_settings() {
  Fields shared;
  for (std::size_t column = held_.front().size(); column-- > 0;) {
    const Field first = held_.front()[column];
    const auto is_alike = [&](const Fields& row) {
      return column < row.size() && row[column].value == first.value;
    };
    if (!is_a_setting(first.name) || !std::ranges::all_of(held_, is_alike)) continue;
    shared.insert(shared.begin(), first);
    for (Fields& row : held_) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return shared;
}

}  // namespace knightwalk::report_detail
