#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/answers/partial_case.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// The lines as a stream, without Markdown's fences or comments after //.
class JsonText final : public std::streambuf {
 public:
  JsonText(Lines& lines, const RecordSink& sink) : lines_(&lines), sink_(&sink) {}

 protected:
  int_type underflow() override {
    const bool begins_a_line = lines_->ends_its_line();
    if (!lines_->next_part()) return traits_type::eof();
    part_ = lines_->whole_line();
    if (begins_a_line && (part_.starts_with("//") || part_.starts_with("```"))) {
      if (could_be_a_case(part_) || may_state_a_result(part_))
        sink_->pass_over("a comment", lines_->number());
      part_ = " ";
    }
    if (lines_->ends_its_line()) part_ += '\n';
    setg(part_.data(), part_.data(), part_.data() + part_.size());
    return traits_type::to_int_type(part_.front());
  }

 private:
  Lines* lines_;
  const RecordSink* sink_;
  std::string part_;
};

/// Finds the cases, wherever they are. It keeps one at a time, and its numbers as they were
/// written, since 4e-622 is no double.
class CaseCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  CaseCollector(const Lines& lines, const RecordSink& sink) : lines_(&lines), sink_(&sink) {}

  bool null() override { return add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return add(text); }
  bool string(std::string& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool key(std::string& name) override {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*place*/, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    throw BadInput(
        fmt::format("the JSON is broken or cut short at {}; save it again", in_quotes(token)));
  }

 private:
  enum class Holds { anything, cases, one_case, no_case, constants };
  enum class Part { neither, input, output };

  /// An object or a list that is still open, with its plain values.
  struct Level {
    bool is_list;
    Holds holds;
    std::vector<std::string> names{};
    std::vector<std::string> fields{};
    /// Which part of a test it lies in. Its values are then kept as text for the test's object.
    Part part = Part::neither;
    std::string input{};
    std::string output{};
    bool has_cases = false;

    /// A line for each plain value, with its name.
    [[nodiscard]] std::string values_text() const {
      std::string text;
      for (std::size_t i = 0; i < fields.size(); ++i)
        text += (is_list ? "" : names[i] + '=') + fields[i] + '\n';
      return text;
    }
    [[nodiscard]] std::string& text_of(Part which) { return which == Part::input ? input : output; }
  };

  [[nodiscard]] Part part_of_next() const {
    if (levels_.empty()) return Part::neither;
    return levels_.back().part != Part::neither || levels_.back().is_list ? levels_.back().part
                                                                          : part_named(key_);
  }

  [[nodiscard]] Part part_named(const std::string& name) const {
    if (sink_->kind != FileKind::answers) return Part::neither;
    const std::string key = ' ' + folded(name) + ' ';
    if (key.find("input") != std::string::npos ||
        std::string_view(" in stdin args arguments params parameters ").find(key) !=
            std::string_view::npos)
      return Part::input;
    return key == " outputs " || key == " stdout " || Columns::role_of(name) == Role::answer
               ? Part::output
               : Part::neither;
  }

  [[nodiscard]] Holds contents_of(bool is_list) const {
    if (levels_.empty()) return is_list ? Holds::cases : Holds::anything;
    const Level& parent = levels_.back();
    if (parent.holds == Holds::cases) return Holds::one_case;
    // knightwalk's own verdicts repeat one of their cases there.
    if (parent.holds == Holds::no_case || key_ == "first_failure") return Holds::no_case;
    if (key_ == "constants" && !is_list && !parent.is_list) return Holds::constants;
    return is_list && levels_.size() == 1 && key_ == "cases" ? Holds::cases : Holds::anything;
  }

  bool open(bool is_list) {
    constexpr std::size_t kDeepest = 1000;
    if (levels_.size() == kDeepest)
      throw BadInput("the JSON is nested 1,000 deep; list the cases at its top");
    levels_.push_back({.is_list = is_list, .holds = contents_of(is_list), .part = part_of_next()});
    return true;
  }

  bool add(const std::string& text) {
    Level& level = levels_.back();
    // A line of JSON Lines may be [[n, k, row, col], answer].
    if (level.holds == Holds::cases && level.fields.empty()) {
      throw BadInput(fmt::format(
          "{} stands among the cases; write each as an object, or as [n, k, row, col, answer]",
          in_quotes(text)));
    }
    if (!level.is_list) level.names.push_back(key_);
    level.fields.push_back(text);
    return true;
  }

  bool close() {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    if (level.holds == Holds::no_case) return true;
    Level* const parent = levels_.empty() ? nullptr : &levels_.back();
    if (level.holds == Holds::constants && parent != nullptr) {
      for (const std::string& name : level.names)
        parent->names.emplace_back(Constant{name, ""}.column());
      std::ranges::copy(level.fields, std::back_inserter(parent->fields));
      return true;
    }
    const bool is_in_a_list = parent != nullptr && parent->is_list;
    if (takes_case(level, is_in_a_list || parent == nullptr) || level.has_cases) {
      if (parent != nullptr) parent->has_cases = true;
    } else if (parent != nullptr && level.part != Part::neither) {
      parent->text_of(level.part) += level.text_of(level.part) + level.values_text();
    } else if (level.is_list && level.fields.size() == 4 && is_in_a_list &&
               parent->fields.empty() && !is_part_of_a_case(level, true)) {
      parent->fields = level.fields;
    } else if (level.holds == Holds::one_case ||
               (level.holds == Holds::cases && !level.fields.empty()) ||
               (is_in_a_list && could_be_a_case(level.input)) ||
               is_part_of_a_case(level, is_in_a_list)) {
      refuse_incomplete();
    } else if (is_in_a_list && could_be_a_case(level.values_text())) {
      sink_->pass_over("other data", lines_->number());
    }
    return true;
  }

  [[nodiscard]] static bool is_part_of_a_case(const Level& level, bool is_in_a_list) {
    if (level.is_list) {
      const std::string values = level.values_text();
      const bool are_whole = values.find_first_not_of("-0123456789x\n") == std::string::npos;
      return is_in_a_list && !are_whole && may_state_a_result(values);
    }
    const auto is_answer = [](const std::string& name) {
      return Columns::role_of(name) == Role::answer;
    };
    const auto is_argument = [](const std::string& name) {
      return Columns::role_of(name).value_or(Role::answer) != Role::answer;
    };
    return std::any_of(level.names.begin(), level.names.end(), is_answer) &&
           std::any_of(level.names.begin(), level.names.end(), is_argument);
  }

  bool takes_case(Level& level, bool may_be_a_list) {
    if (!level.is_list && level.names != known_names_)
      named_ = Columns::named(known_names_ = level.names, sink_->kind, sink_->states);
    if (level.is_list ? level.fields.size() == unnamed_.size() && may_be_a_list
                      : named_.has_value()) {
      Record record;
      (level.is_list ? unnamed_ : *named_).fill(record, level.fields);
      sink_->take(record, lines_->number());
      return true;
    }
    // Arguments that were waiting for an answer.
    if (level.is_list && level.has_cases && level.fields.size() >= 4 && level.holds == Holds::cases)
      refuse_incomplete();
    if (level.is_list || level.part != Part::neither || level.has_cases) return false;
    for (std::size_t i = 0; i < level.names.size(); ++i) {
      const Part part = part_named(level.names[i]);
      if (part != Part::neither) level.text_of(part) += level.fields[i] + '\n';
    }
    if (level.input.find_first_of("0123456789") == std::string::npos || level.output.empty())
      return false;
    read_test(level.input, level.output, *sink_, lines_->number());
    return true;
  }

  [[noreturn]] void refuse_incomplete() const {
    throw BadInput("a case lacks its steps, start or probability; give it " +
                   std::string(usual_columns(sink_->kind)));
  }

  const Lines* lines_;
  const RecordSink* sink_;
  std::vector<Level> levels_;
  std::string key_;
  Columns unnamed_ = Columns::unnamed();
  std::vector<std::string> known_names_;
  std::optional<Columns> named_;
};

}  // namespace

bool is_at_json(Lines& lines) {
  constexpr std::string_view kOpening = "[{ \t\n";
  // What the first brackets hold may be on a later line.
  std::string text;
  std::optional<std::string_view> line;
  for (std::size_t at = 0; at < 1000 && text.find_first_not_of(kOpening) == std::string::npos &&
                           (line = lines.peek(at));
       ++at) {
    if (!is_blank(*line) && !line->starts_with("//")) text.append(trimmed(*line)) += '\n';
  }
  if (!text.starts_with('[') && !text.starts_with('{')) return false;
  const std::size_t next = text.find_first_not_of(kOpening);
  if (next == std::string::npos) return true;
  const std::size_t opener = text.find_last_of("[{", next);
  const std::string_view may_follow = text[opener] == '{' ? "\"}" : "\"]-0123456789";
  const bool is_one_row =
      opener == 0 && text[0] == '[' && next < text.find('\n') && text[next] != ']';
  return !is_one_row && may_follow.find(text[next]) != std::string_view::npos;
}

void read_json(Lines& lines, const RecordSink& sink) {
  JsonText bytes(lines, sink);
  std::istream text(&bytes);
  // Otherwise the stream would swallow the refusal of a file that is too large.
  text.exceptions(std::ios::badbit);
  CaseCollector collector(lines, sink);
  while ((text >> std::ws).peek() != std::istream::traits_type::eof()) {
    if (text.peek() != '{' && text.peek() != '[')
      throw BadInput("there is more after the end of the JSON; remove it");
    nlohmann::json::sax_parse(text, &collector, nlohmann::json::input_format_t::json, false);
  }
}

}  // namespace knightwalk::subjects_detail
