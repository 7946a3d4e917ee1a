/// Cases that are no rows of a table: labelled examples, named values, tuples and calls.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "subjects/src/answers/partial_case.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk::subjects_detail {

/// Reads prose and source code of any language, by three rules:
///
/// 1. A column's name, then = or :, then a number, is that value of a case.
/// 2. Four whole numbers in brackets, after "Input" or before an arrow are n, k, row and col. Five
/// in
///    brackets are a whole case.
/// 3. The answer to such arguments is the other number of their statement, or follows "Output".
///
/// Each call throws BadInput for what could be a case but cannot be read.
class StatementReader {
 public:
  explicit StatementReader(const RecordSink& sink) : sink_(&sink), case_(sink) {}

  /// Returns whether the line's numbers are accounted for.
  bool read(std::string_view line, std::int64_t line_number);
  [[nodiscard]] bool awaits_answer() const {
    return is_input_ || (case_.has_arguments() && !case_.has_answer());
  }
  [[nodiscard]] bool has_found_cases() const { return case_.has_found_cases(); }
  /// No case goes on past here.
  void end_case();

 private:
  /// One that no case has taken yet.
  struct Number {
    std::string text;
    /// Whether it is only a bound or an operand, as in "> 0" or "2 * 0.125".
    bool is_partial = false;
  };
  struct Bracket {
    /// The index of the first of its `numbers_`.
    std::size_t first;
    /// Braces may hold statements, where the others hold values.
    bool is_brace;
    bool has_prose = false;
    bool has_arguments = false;
  };

  const Token& read_tokens(std::span<const Token> tokens);
  void refuse_any_answer() const;
  /// These four return how many tokens they took.
  std::size_t read_value(std::span<const Token> rest, const std::string& name);
  std::size_t read_assignment(std::span<const Token> rest);
  std::size_t read_word(std::span<const Token> rest);
  std::size_t read_label(std::span<const Token> rest, bool is_input);
  void read_sign(const Token& sign);
  void read_order(std::span<const Token> tokens);
  void close_bracket();
  [[nodiscard]] std::vector<std::string> numbers_from(std::size_t first) const;
  void take_arguments(std::size_t first);
  void end_input();
  void find_answer(std::size_t first, bool is_in_brackets = false);
  void end_statement();

  const RecordSink* sink_;
  PartialCase case_;
  std::vector<Number> numbers_;
  /// How many of them came before the arguments.
  std::size_t before_arguments_ = 0;
  std::vector<Bracket> brackets_;
  /// The names of a tuple's five values, if the text has listed them.
  std::vector<std::string> order_;
  std::int64_t line_ = 0;
  std::int64_t input_line_ = 0;
  int idle_lines_ = 0;
  /// The lines in a row that held just one number, which nothing took.
  std::size_t lone_numbers_ = 0;
  bool is_input_ = false;
  /// Whether the last line ended with the label "Output".
  bool is_output_ = false;
  /// Whether this statement holds the arguments, or is an assertion.
  bool may_answer_ = false;
  bool has_used_line_ = false;
  /// What the line is, by its words.
  bool is_assertion_ = false;
  bool is_condition_ = false;
  bool is_loop_ = false;
};

}  // namespace knightwalk::subjects_detail
