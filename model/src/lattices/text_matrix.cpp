// Matrices of hazards in text. Only what cannot be a hazard is taken for a title or a name.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <set>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/lattices/hazard_matrix.hpp"

namespace knightwalk::model_detail {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view kMissing =
    "|na|n/a|#n/a|n.a.|<na>|null|none|nil|nd|nodata|no data|missing|unknown|";
/// Headings that data frames and GIS programs give a column of places.
constexpr std::string_view kPlaceHeadings =
    "|x|y|row|rows|col|index|id|lat|latitude|lon|longitude|northing|easting|unnamed: 0|";

bool is_among(std::string_view word, std::string_view list) {
  return list.find('|' + folded(word) + '|') != std::string_view::npos;
}

/// A decimal comma comes with semicolons or tabs.
char separator_of(std::string_view line) {
  for (const char separator : {';', '\t', ','}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

/// Without the brackets of a printed array, or empty fields at the end.
Words row_of(std::string_view line, char separator) {
  Words words;
  split_fields(line, separator, words);
  for (std::string_view& word : words) {
    word.remove_prefix(std::min(word.find_first_not_of("[ "), word.size()));
    word.remove_suffix(word.size() - (word.find_last_not_of("] ") + 1));
  }
  if (separator == ' ') std::erase(words, "");
  while (!words.empty() && words.back().empty()) words.pop_back();
  return words;
}

/// Not a number, a missing one, or a mistyped one.
bool is_name(std::string_view word) {
  if (word.empty() || number_in(word)) return false;
  const auto first = static_cast<unsigned char>(word.front());
  return std::isalpha(first) != 0 || first > '~';
}

bool may_be_a_cell(std::string_view word) {
  const std::optional<double> value = number_in(word);
  return value && !(*value > 1);
}

/// As pandas and R number rows and columns: from 0 or 1.
bool counts_up(std::span<const std::string_view> words) {
  const double origin = number_in(words.front()) == 1.0 ? 1 : 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (number_in(words[i]) != origin + static_cast<double>(i)) return false;
  }
  return true;
}

/// Whether numbers only rise or only fall, as coordinates do.
class Trend {
 public:
  void add(double value) {
    if (count_++ > 0) {
      rises_ &= value > last_;
      falls_ &= value < last_;
    }
    last_ = value;
  }
  [[nodiscard]] bool is_steady() const { return count_ > 1 && (rises_ || falls_); }

 private:
  std::size_t count_ = 0;
  double last_ = 0;
  bool rises_ = true;
  bool falls_ = true;
};

/// Numbers that head the columns, after the heading of the rows' names if there is one.
bool are_numbered_headings(const Words& words) {
  const bool has_corner = words.front().empty() || is_name(words.front());
  const std::span numbers = std::span(words).subspan(has_corner ? 1 : 0);
  if (numbers.empty()) return false;
  if (!has_corner) return counts_up(numbers) && !may_be_a_cell(numbers.back());
  Trend trend;
  for (const std::string_view word : numbers) trend.add(number_in(word).value_or(std::nan("")));
  const auto is_no_hazard = [](std::string_view word) { return std::abs(*number_in(word)) > 1; };
  return counts_up(numbers) ||
         (trend.is_steady() && std::any_of(numbers.begin(), numbers.end(), is_no_hazard));
}

/// A title, or names for the columns. A word that fills a row stands for a value.
bool is_prose(const Words& words) {
  const bool is_one_word = words.size() > 1 && std::set(words.begin(), words.end()).size() == 1;
  return (words.front().empty() || is_name(words.front())) && !is_one_word &&
         std::none_of(words.begin(), words.end(), may_be_a_cell);
}

/// Such as V1, V2, V3 or a, b, c, whose first is a column like the others.
bool is_a_series(std::span<const std::string_view> names) {
  const auto stem = [](std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
  };
  if (names.size() < 2) return false;
  return stem(names[0]) == stem(names[1]) ||
         (names[0].size() == 1 && names[1].size() == 1 && names[0][0] + 1 == names[1][0]);
}

class MatrixReader {
 public:
  MatrixReader(Lines& lines, bool is_size_given) : lines_(&lines), is_size_given_(is_size_given) {}

  HazardMatrix read() && {
    if (lines_->text() == "0,1")
      throw BadInput(
          "0,1 may be hazards, or pandas' names for two columns; write 0.0,1.0, or remove it");
    read_headings();
    for (; !lines_->text().empty(); lines_->next_data()) read_row();
    require_no_empty_row(lines_->take_blanks());
    if (matrix_.blocked.empty()) throw BadInput("the file holds no hazards; give a row of numbers");
    require_one_matrix();
    if (first_heading_ && first_column_.is_steady() && !is_size_given_) {
      throw EarlierFault(
          heading_line_,
          fmt::format(
              "the column {} may hold hazards, or the places of the rows; leave its heading "
              "empty if it holds places, and otherwise give the size with `board`",
              in_quotes(*first_heading_)));
    }
    return std::move(matrix_);
  }

 private:
  /// Where only its words show that the first column holds names, a number there is refused.
  enum class RowNames { none, words, any };

  /// Goes to the first row of hazards.
  void read_headings() {
    std::string headings;
    std::size_t width = 0;
    for (bool are_numbers = false; !are_numbers && !lines_->text().empty(); lines_->next_data()) {
      const char separator = separator_of(lines_->text());
      const Words words = row_of(lines_->whole_line(), separator);
      if (words.empty()) continue;
      are_numbers = are_numbered_headings(words);
      // A row as wide as the headings above it holds cells, however wrong they are.
      if ((!are_numbers && !is_prose(words)) || (width > 1 && words.size() == width)) break;
      width = separator == ' ' ? 0 : words.size();
      headings = lines_->whole_line();
      heading_line_ = lines_->number();
      std::ignore = lines_->take_blanks();
    }
    separator_ = separator_of(lines_->text());
    const Words names = row_of(headings, separator_);
    const Words first = row_of(lines_->whole_line(), separator_);
    if (!names.empty() && !first.empty()) use_headings(names, first);
  }

  void use_headings(const Words& names, const Words& first) {
    const bool are_numbers = are_numbered_headings(names);
    const bool is_counted = counts_up({first.data(), 1});
    if (first.size() == names.size() + 1) {
      // R's write.table gives the names of its rows no heading, and quotes only them.
      const bool is_quoted = lines_->text().starts_with('"') && !lines_->text().ends_with('"');
      if (is_quoted || ((are_numbers || is_a_series(names)) && is_counted)) {
        row_names_ = RowNames::any;
      } else if (is_name(first.front())) {
        row_names_ = RowNames::words;
      }
    } else if (first.size() == names.size()) {
      use_first_heading(names, first.front(), are_numbers);
    }
    has_headings_ = row_names_ != RowNames::none || first.size() == names.size();
    // Headings that could all be cells need rows that are named or numbered like them.
    const bool is_doubtful = may_be_a_cell(names.back()) && !is_name(first.front()) && !is_counted;
    if (are_numbers && (is_doubtful || !has_headings_))
      throw EarlierFault(heading_line_,
                         "this row is no hazards, nor headings that fit the next; correct it");
    // An empty row sets a title off.
    if (!has_headings_) std::ignore = lines_->take_blanks();
  }

  void use_first_heading(const Words& names, std::string_view below, bool are_numbers) {
    const bool heads_places = is_among(names.front(), kPlaceHeadings);
    if (heads_places && names.size() > 1 && is_among(names[1], kPlaceHeadings))
      throw EarlierFault(heading_line_,
                         "these head a list of cells; give a matrix, with a line for each row");
    // Between spaces, words such as "Index of risk" are rather a title.
    const bool is_index =
        heads_places && (separator_ != ' ' || is_a_series(std::span(names).subspan(1)));
    if (names.front().empty() || is_index || (are_numbers && is_name(names.front()))) {
      row_names_ = RowNames::any;
    } else if (!are_numbers && !is_a_series(names)) {
      if (is_name(below)) row_names_ = RowNames::words;
      first_heading_ = names.front();
    }
  }

  void require_no_empty_row(const Lines::Blanks& blanks) const {
    if (is_size_given_ || separator_ == ' ' ||
        blanks.separators.find(separator_) == std::string::npos)
      return;
    throw EarlierFault(blanks.empty_row, fmt::format("this row is empty; {}", kFillOrRemove));
  }

  /// In one column, a blank line may be an empty cell. Parts of one height may be several matrices.
  void require_one_matrix() const {
    const std::int64_t rows = matrix_.shape[0];
    const std::int64_t parts = std::ssize(rows_after_blanks_) + 1;
    if (is_size_given_ || parts == 1 || parts == rows) return;
    bool are_alike = true;
    for (std::int64_t part = 1; part < parts; ++part)
      are_alike &= rows_after_blanks_[part - 1] * parts == part * rows;
    if (!are_alike && matrix_.shape[1] > 1) return;
    throw BadInput(fmt::format(
        "blank lines cut the file into {} parts; remove them, or give the size with `board`",
        parts));
  }

  /// A printed list has a comma after its bracket, which is no field.
  [[nodiscard]] bool ends_with_an_empty_field() const {
    std::string_view line = lines_->whole_line();
    line = line.substr(0, line.find_last_not_of(" \"") + 1);
    return separator_ != ' ' && line.ends_with(separator_) &&
           line.find(']') == std::string_view::npos;
  }

  void read_row() {
    const Words words = row_of(lines_->whole_line(), separator_);
    if (words.empty()) return;
    const Lines::Blanks blanks = lines_->take_blanks();
    require_no_empty_row(blanks);
    if (blanks.any && matrix_.shape[0] > 0) rows_after_blanks_.push_back(matrix_.shape[0]);
    if (row_names_ == RowNames::words && number_in(words.front()))
      throw BadInput("its first field is a number, but a word above; correct the first column");
    if (!is_size_given_ && !has_headings_ && ends_with_an_empty_field())
      throw BadInput(fmt::format("it ends with an empty field; {}", kFillOrRemove));
    const std::span values = std::span(words).subspan(row_names_ == RowNames::none ? 0 : 1);
    if (++matrix_.shape[0] == 1) matrix_.shape[1] = std::ssize(values);
    if (std::ssize(values) != matrix_.shape[1]) {
      throw BadInput(fmt::format("it has {}, but the first row has {}; give each cell one",
                                 counted(values.size(), "value"), matrix_.shape[1]));
    }
    for (const std::string_view word : values) matrix_.add(hazard_in(word));
    if (first_heading_ && row_names_ == RowNames::none && values.size() > 1)
      first_column_.add(hazard_in(values.front()));
  }

  static constexpr std::string_view kFillOrRemove =
      "give each cell a chance, or if that is no part of the board, remove it or give the size "
      "with `board`";

  Lines* lines_;
  bool is_size_given_;
  HazardMatrix matrix_{.shape = {0, 0}, .hazards = {}, .blocked = {}};
  char separator_ = ' ';
  std::uint32_t heading_line_ = 0;
  /// Rather than a title, or nothing.
  bool has_headings_ = false;
  RowNames row_names_ = RowNames::none;
  std::vector<std::int64_t> rows_after_blanks_;
  /// Only if it leaves open whether its column holds hazards.
  std::optional<std::string> first_heading_;
  Trend first_column_;
};

}  // namespace

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec == std::errc() && result.ptr == text.data() + text.size()) return value;
  const std::string word = folded(text);
  if (is_among(word, kMissing)) return std::nan("");
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  const std::optional<Probability> other = parse_probability(word);
  if (!other) return std::nullopt;
  // One that is too small for a double must not pass for 0.
  return other->fits_double() ? other->to_double() : kLeastHazard / 10;
}

double hazard_in(std::string_view text) {
  const std::optional<double> value = number_in(text);
  if (value && !std::isnan(*value)) return *value;
  throw BadInput(fmt::format(
      "{} is no hazard; give each cell a chance from 0 to 1, and block cells with `blocked`",
      text.empty() ? "an empty field" : in_quotes(text)));
}

HazardMatrix read_text_matrix(Lines& lines, bool is_size_given) {
  lines.allow_line_bytes(std::size_t{1} << 26U);
  lines.next_data();
  return is_raster_key(lines) ? read_raster(lines) : MatrixReader(lines, is_size_given).read();
}

}  // namespace knightwalk::model_detail
