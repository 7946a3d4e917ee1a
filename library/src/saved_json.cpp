#include "library/src/saved_json.hpp"

#include <fmt/format.h>

#include <boost/nowide/convert.hpp>
#include <charconv>
#include <sstream>
#include <utility>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::library_detail {
namespace {

/// Reads JSON as it streams past, and builds no tree. Each function takes one whole value.
class JsonScanner {
 public:
  JsonScanner(std::streambuf& bytes, std::string name) : reader_(bytes), name_(std::move(name)) {
    refill();
  }

  /// The first line, or its opening if it is long, before anything is taken.
  [[nodiscard]] std::string_view opening() const { return line_; }

  /// The first character of the next value, or 0 at the end.
  char peek() {
    for (; at_ < line_.size() || refill(); ++at_) {
      if (line_[at_] == '\0') refuse();
      if (line_[at_] != ' ' && line_[at_] != '\t') return line_[at_];
    }
    return '\0';
  }

  /// `visit()` must take each element.
  template <class Visit>
  void for_each_element(Visit visit) {
    for_each_between('[', ']', visit);
  }

  /// `visit(name)` must take each member's value.
  template <class Visit>
  void for_each_member(Visit visit) {
    for_each_between('{', '}', [&] {
      std::string name;
      read_string(name);
      expect(':');
      visit(name);
    });
  }

  /// Takes any value. One that is null, a list or an object leaves the field empty.
  void read(SavedResult::Field& field) {
    const char first = peek();
    if (first == '{') return for_each_member([&](const std::string& /*name*/) { skip(); });
    if (first == '[') return for_each_element([&] { skip(); });
    if (first == '"') return read_string(field.text);
    std::string& word = field.text;
    append_until(word, [](char c) { return c <= ' ' || c == ',' || c == ']' || c == '}'; });
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    // A whole number keeps its text, since it may have more digits than a double.
    if (!word.empty() && std::ranges::all_of(word, is_digit)) return;
    if (first == 'n' && word == "null") return word.clear();
    if (first > '9' && (word == "true" || word == "false")) return;
    double number = 0;
    const auto result = std::from_chars(word.data(), word.data() + word.size(), number);
    if (result.ec != std::errc() || result.ptr != word.data() + word.size()) refuse();
    field.number = number;
    word.clear();
  }

  void skip() {
    SavedResult::Field ignored;
    read(ignored);
  }

  /// Takes any value, and returns its JSON.
  std::string text_of_value() {
    kept_ = line_.substr(at_);
    skip();
    kept_->resize(kept_->size() - (line_.size() - at_));
    return *std::exchange(kept_, std::nullopt);
  }

  [[noreturn]] void refuse() const {
    throw BadInput(fmt::format(
        "{} is empty, cut short or no JSON result; save one with `format json`", in_quotes(name_)));
  }

 private:
  /// Line endings are dropped, for JSON needs none.
  bool refill() {
    at_ = 0;
    while (reader_.read_line(line_, kMaxLineBytes)) {
      if ((bytes_ += line_.size() + 1) > kMaxAnswerBytes)
        throw BadInput(fmt::format("{} is over 1 GB; compare a smaller grid", in_quotes(name_)));
      if (kept_) *kept_ += line_;
      if (!line_.empty()) return true;
    }
    return false;
  }

  char take() {
    if (at_ == line_.size() && !refill()) refuse();
    return line_[at_++];
  }

  void expect(char mark) {
    if (peek() != mark) refuse();
    ++at_;
  }

  template <class IsEnd>
  void append_until(std::string& text, IsEnd is_end) {
    while (at_ < line_.size() || refill()) {
      const char* const first = &line_[at_];
      const char* const end = std::find_if(first, first + (line_.size() - at_), is_end);
      text.append(first, end - first);
      at_ += end - first;
      if (at_ < line_.size()) break;
    }
  }

  template <class Visit>
  void for_each_between(char open, char close, Visit visit) {
    constexpr int kMostDepth = 100;
    expect(open);
    if (++depth_ > kMostDepth) refuse();
    for (bool is_first = true; peek() != close; is_first = false) {
      if (!is_first) expect(',');
      visit();
    }
    expect(close);
    --depth_;
  }

  void read_string(std::string& text) {
    const auto is_special = [](char c) { return c == '"' || c == '\\'; };
    expect('"');
    append_until(text, is_special);
    while (take() == '\\') {
      text += escaped();
      append_until(text, is_special);
    }
  }

  /// What follows a backslash, as UTF-8.
  std::string escaped() {
    const std::size_t simple = std::string_view("\"\\/bfnrtu").find(take());
    if (simple == std::string_view::npos) refuse();
    if (simple < 8) return {std::string_view("\"\\/\b\f\n\r\t")[simple]};
    std::u16string units{code_unit()};
    // The first of a pair of surrogates.
    if (units[0] >> 10U == 0x36 && take() == '\\' && take() == 'u') units += code_unit();
    return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
  }

  char16_t code_unit() {
    const std::array digits{take(), take(), take(), take()};
    std::uint16_t unit = 0;
    if (std::from_chars(digits.data(), digits.data() + 4, unit, 16).ptr != digits.data() + 4)
      refuse();
    return unit;
  }

  CharacterReader reader_;
  std::string name_;
  std::string line_;
  std::size_t at_ = 0;
  std::uint64_t bytes_ = 0;
  int depth_ = 0;
  /// Collects what is read, for text_of_value().
  std::optional<std::string> kept_;
};

using SavedRow = std::vector<SavedResult::Field>;

/// Adds the member to the row. A summary adds its own members, and an error only its presence.
void read_member(JsonScanner& json, std::string_view name, SavedRow& row) {
  if (json.peek() == '{' && name == "summary")
    return json.for_each_member([&](const std::string& inner) { read_member(json, inner, row); });
  SavedResult::Field& field = row.emplace_back();
  field.name.append(name);
  json.read(field);
  if (name == "solver_error") field.text = "true";
  if (field.text.empty() && !field.number) row.pop_back();
}

/// Takes a list of cases, solvers or tests. Each budget of converge is a case of its own.
void read_cases(JsonScanner& json, SavedResult& result, const Progress& progress) {
  SavedRow row;
  json.for_each_element([&] {
    if (json.peek() != '{') return json.skip();
    if (progress && result.cases.size() % 1024 == 0) progress(0);
    row.clear();
    std::optional<std::vector<SavedRow>> budgets;
    json.for_each_member([&](std::string_view name) {
      if (name != "budgets") return read_member(json, name, row);
      json.for_each_element([&, &all = budgets.emplace()] {
        SavedRow& budget = all.emplace_back();
        json.for_each_member([&](const std::string& inner) { read_member(json, inner, budget); });
      });
    });
    if (!budgets) return result.add(row);
    for (SavedRow& budget : *budgets) {
      budget.insert(budget.begin(), row.begin(), row.end());
      result.add(budget);
    }
  });
}

}  // namespace

std::optional<SavedResult> read_saved_json(std::streambuf& file, const std::string& name,
                                           const Progress& progress) {
  JsonScanner json(file, name);
  if (json.opening().find("\"knightwalk_store\"") != std::string::npos) return std::nullopt;
  std::optional<SavedResult> result;
  SavedRow top;
  // A tool such as jq may have sorted the members, which puts the cases before the command.
  std::vector<std::string> early_lists;
  const auto take_member = [&](const std::string& member) {
    if (json.peek() == '[' && (member == "cases" || member == "solvers" || member == "tests")) {
      if (result) return read_cases(json, *result, progress);
      return early_lists.push_back(json.text_of_value());
    }
    if (member != "command" || result) return read_member(json, member, top);
    SavedResult::Field command;
    json.read(command);
    result.emplace(name, command.text);
    for (std::string& list : early_lists) {
      std::stringbuf bytes(std::move(list));
      JsonScanner early(bytes, name);
      read_cases(early, *result, progress);
    }
  };
  json.peek() == '{' ? json.for_each_member(take_member) : json.skip();
  if (json.peek() != '\0') json.refuse();
  // Without a command, this refuses the file.
  if (!result) result.emplace(name, "");
  result->conclude(top);
  return result;
}

}  // namespace knightwalk::library_detail
