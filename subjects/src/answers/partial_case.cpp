#include "subjects/src/answers/partial_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "knightwalk/base/text.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk::subjects_detail {
namespace {

std::vector<std::string> answers_in(std::string_view output) {
  std::vector<std::string> answers;
  for (const std::string& line : split(output, "\r\n")) {
    const bool has_only_numbers = line.find_first_not_of("0123456789.e+- \t") == std::string::npos;
    for (const std::string& part : has_only_numbers ? split(line, " \t") : std::vector{line})
      answers.push_back(answer_in(part));
  }
  std::erase(answers, "");
  return answers;
}

}  // namespace

bool names_the_expected(const std::string& name) {
  const std::string key = folded(name);
  return key.starts_with("expect") || key.starts_with("want") || key.ends_with("output");
}

bool PartialCase::has(Role role) const {
  return std::find(roles_.begin(), roles_.end(), role) != roles_.end();
}

bool PartialCase::has_arguments() const {
  return (has(Role::steps) || has(Role::moves)) &&
         ((has(Role::row) && has(Role::col)) || (has(Role::x) && has(Role::y)));
}

void PartialCase::add(const std::string& name, const std::string& value, std::int64_t line) {
  const Role role = Columns::role_of(name).value();
  if (has(role)) end();
  if (names_.empty()) first_line_ = line;
  names_.push_back(name);
  values_.push_back(value);
  roles_.push_back(role);
}

void PartialCase::add_unnamed(std::span<const std::string> values, std::int64_t line) {
  constexpr std::array kNames{"n", "k", "row", "col", "answer"};
  // Only an answer may come before its arguments.
  if (roles_ != std::vector{Role::answer} || values.size() == kNames.size()) end();
  for (std::size_t i = 0; i < values.size(); ++i) add(kNames.at(i), values[i], line);
}

void PartialCase::end() {
  if (names_.empty()) return;
  const bool was_a_case = has_arguments() || (has_answer() && names_.size() > 2);
  const std::string_view lacking = has_arguments() ? "answer" : "steps or start";
  const bool is_expected = std::any_of(names_.begin(), names_.end(), names_the_expected);
  roles_.clear();
  const std::vector<std::string> values = std::exchange(values_, {});
  if (const auto columns = Columns::named(std::exchange(names_, {}), sink_->kind)) {
    Record record;
    columns->fill(record, values);
    sink_->take(record, first_line_);
    has_found_cases_ = true;
    return refuse_lone_answer();
  }
  if (!was_a_case) {
    const auto is_whole = [](const std::string& value) {
      return value.find_first_not_of("0123456789") == std::string::npos;
    };
    if (values.size() > 2 || !std::all_of(values.begin(), values.end(), is_whole))
      sink_->pass_over("text", first_line_);
    if (is_expected && !lone_answer_) lone_answer_ = first_line_;
    return refuse_lone_answer();
  }
  throw LineFault(
      first_line_,
      fmt::format("the case that begins there lacks its {}; complete or remove it", lacking));
}

// Above a table it is part of a title, but among tests it belongs to a case that was not
// understood.
void PartialCase::refuse_lone_answer() const {
  if (has_found_cases_ && lone_answer_)
    throw LineFault(*lone_answer_,
                    "it gives an answer, but no case with n, k, row and col stands beside it; "
                    "complete or remove it");
}

void read_test(std::string_view input, std::string_view output, const RecordSink& sink,
               std::int64_t line) {
  const std::vector<std::string> answers = answers_in(output);
  const std::vector<Token> tokens = tokens_of(input);
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_number()) continue;
    values.push_back(tokens[at].text);
    if (at >= 2 && tokens[at - 1].is_one_of({"=", ":"}) && Columns::role_of(tokens[at - 2].text))
      names.push_back(tokens[at - 2].text);
  }
  const std::size_t cases = answers.size();
  if (names.empty() && values.size() == 4 * cases + 1 && values.front() == std::to_string(cases))
    values.erase(values.begin());
  const std::size_t width = names.empty() || cases == 0 ? 4 : names.size() / cases;
  if (cases == 0 || values.size() != width * cases ||
      (!names.empty() && names.size() != values.size())) {
    throw BadInput(
        fmt::format("the input has {}, and the output {}; give n, k, row and col for each answer",
                    counted(values.size(), "number"), counted(cases, "answer")));
  }
  for (std::size_t index = 0; index < cases; ++index) {
    PartialCase one(sink);
    if (names.empty()) one.add_unnamed(std::span(values).subspan(index * width, width), line);
    for (std::size_t i = index * width; i < (index + 1) * width && !names.empty(); ++i)
      one.add(names[i], values[i], line);
    if (!one.has_arguments() || one.has_answer())
      throw BadInput("the input does not name a case; give n, k, row and col");
    one.add("answer", answers[index], line);
    one.end();
  }
}

}  // namespace knightwalk::subjects_detail
