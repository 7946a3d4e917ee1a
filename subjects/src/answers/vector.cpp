// A value for each state of a chain, as model checkers, NumPy, R and pandas give them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/answers/formats.hpp"

namespace knightwalk::subjects_detail {
namespace {

constexpr std::size_t kLinesAhead = 50;

/// Hands over values that come in the order of the states, or with their states.
class StateValues {
 public:
  explicit StateValues(const RecordSink& sink) : sink_(&sink), model_(sink.states) {}

  void add(std::string_view state, std::string_view value, std::int64_t line) {
    record_[Role::start] = state;
    record_[Role::answer] = value;
    sink_->take(record_, line);
  }

  void add_next(std::string_view value, std::int64_t line) {
    has_words_ |= !number_in(value);
    if (count_++ < model_->start_count())
      add(model_->start_text(model_->start_at(count_ - 1)), value, line);
  }

  void end() const {
    if (count_ == 0 || count_ == model_->start_count()) return;
    const std::string message = fmt::format(
        "the vector has {}, but it is for a {}; give each state one, or write state,value",
        counted(count_, "value"), model_->name());
    if (has_words_) throw BadInput(message);
    throw WrongLength(message, count_);
  }

 private:
  const RecordSink* sink_;
  const Model* model_;
  Record record_;
  std::uint64_t count_ = 0;
  bool has_words_ = false;
};

struct Assignment {
  /// Empty if only the state's variables are given.
  std::string_view state;
  std::string_view value;
};

/// PRISM's "3=0.5", "3:(1,true)=0.5" and "(1,true)=0.5".
std::optional<Assignment> assignment_in(std::string_view line) {
  line = trimmed(line);
  const std::size_t digits = line.find_first_not_of("0123456789");
  const std::size_t mark = line.find_last_of("=:");
  if (mark == std::string_view::npos) return std::nullopt;
  const std::string_view between = trimmed(line.substr(digits, mark - digits));
  const bool has_variables = between.ends_with(')') && between.starts_with(digits > 0 ? ":(" : "(");
  if (!has_variables && (digits == 0 || (!between.empty() && between != ":"))) return std::nullopt;
  return Assignment{line.substr(0, digits), trimmed(line.substr(mark + 1))};
}

void read_assignments(Lines& lines, const RecordSink& sink, StateValues& values) {
  while (lines.next()) {
    const std::optional<Assignment> found = assignment_in(without_comment(lines.text()));
    if (found && found->state.empty()) {
      values.add_next(found->value, lines.number());
    } else if (found) {
      values.add(found->state, found->value, lines.number());
    } else if (lines.text().find_first_of("0123456789") == 0) {
      throw BadInput("it is no state with its value; write it as 3=0.5, or remove it");
    } else if (std::ranges::any_of(split(lines.text(), " \t=:#"), is_number)) {
      sink.pass_over(is_comment(lines.text()) ? "a comment" : "text", lines.number());
    }
  }
}

/// Lines such as 0,25 and 0,5 would give a state two values.
bool has_decimal_commas(const Table& table) {
  std::size_t zeros = 0;
  for (std::size_t at = 0; at < std::min(table.rows_at_hand(), kLinesAhead); ++at) {
    const std::vector<std::string> row = table.row(at);
    if (row.empty() || row.size() > 2 || row[0].size() != 1 || !is_number(row[0]) ||
        row.back().find('.') != std::string::npos)
      return false;
    if (row[0] == "0") ++zeros;
  }
  return table.separator() == ',' && zeros > 1;
}

void read_rows(Lines& lines, const RecordSink& sink, StateValues& values) {
  Table table(lines);
  if (!table.headings().empty() && std::ranges::all_of(table.headings(), is_number))
    table.take_headings_as_a_row();
  for (const std::uint32_t line : table.titles_with_numbers()) sink.pass_over("a title", line);
  const bool is_one_value = has_decimal_commas(table);
  const std::vector<std::string> first = table.row(0);
  const bool has_states =
      first.size() == 2 && !first[0].starts_with('[') &&
      (table.rows_at_hand() > 1 || !is_number(first[0]) || !table.headings().empty());
  // R numbers its rows from 1, whatever the states are.
  const bool is_counted =
      has_states && table.headings() == std::vector<std::string>{"", "x"} && first[0] == "1";
  table.for_each_row([&](const Table::Row& row) {
    const std::int64_t line = row.line.number;
    if (is_one_value) return values.add_next(fmt::to_string(fmt::join(row.fields, ".")), line);
    if (has_states && row.fields.size() != 2)
      throw BadInput(fmt::format("it has {} where a state and its value belong; correct it",
                                 counted(row.fields.size(), "field")));
    if (has_states && !is_counted) return values.add(row.fields[0], row.fields[1], line);
    // R begins each line with the place of its first value.
    const bool has_place = is_counted || row.fields[0].starts_with('[');
    for (const std::string_view value : row.fields.subspan(has_place ? 1 : 0))
      values.add_next(value, line);
  });
}

}  // namespace

bool is_at_vector(Lines& lines, const Model& given) {
  Splitter splitter;
  for (std::size_t at = 0; at < kLinesAhead; ++at) {
    const std::string_view line = lines.peek(at).value_or("");
    if (line.find("\":") != std::string_view::npos) return false;
    for (const char separator : kFieldSeparators) {
      const Fields fields = splitter.split(line, separator);
      if (fields.size() < 100 &&
          Columns::named({fields.begin(), fields.end()}, FileKind::answers, &given))
        return false;
    }
    // Values that come with their names, as in "start = 0, k = 2".
    const std::vector<std::string> words = split(line, " \t,;=:");
    if (line.find_first_of("=:") != std::string_view::npos &&
        std::ranges::count(words, "start") > 0)
      return false;
  }
  return true;
}

void read_vector(Lines& lines, const RecordSink& sink) {
  StateValues values(sink);
  bool has_assignments = false;
  for (std::size_t at = 0; at < kLinesAhead; ++at)
    has_assignments |= assignment_in(lines.peek(at).value_or("")).has_value();
  (has_assignments ? read_assignments : read_rows)(lines, sink, values);
  values.end();
}

void read_vector(const NpyArray& array, const RecordSink& sink) {
  StateValues values(sink);
  for (std::size_t index = 0; index < array.size(); ++index)
    values.add_next(fmt::to_string(array[index]), static_cast<std::int64_t>(index) + 1);
  values.end();
}

}  // namespace knightwalk::subjects_detail
