#include <fmt/format.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/answers/formats.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// Finds the cases, wherever they are. It keeps one at a time, and its numbers as they were
/// written, since 4e-622 is no double.
class CaseCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit CaseCollector(const RecordSink& sink) : sink_(&sink) {}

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
  enum class Holds { anything, cases, one_case, no_case };

  /// An object or a list that is still open, with its plain values.
  struct Level {
    bool is_list;
    Holds holds;
    std::vector<std::string> names{};
    std::vector<std::string> fields{};
  };

  [[nodiscard]] Holds contents_of(bool is_list) const {
    if (levels_.empty()) return is_list ? Holds::cases : Holds::anything;
    const Level& parent = levels_.back();
    if (parent.holds == Holds::cases) return Holds::one_case;
    // knightwalk's own verdicts repeat one of their cases there.
    if (parent.holds == Holds::no_case || key_ == "first_failure") return Holds::no_case;
    return is_list && levels_.size() == 1 && key_ == "cases" ? Holds::cases : Holds::anything;
  }

  bool open(bool is_list) {
    constexpr std::size_t kDeepest = 1000;
    if (levels_.size() == kDeepest)
      throw BadInput("the JSON is nested 1,000 deep; list the cases at its top");
    levels_.push_back({is_list, contents_of(is_list)});
    return true;
  }

  bool add(const std::string& text) {
    Level& level = levels_.back();
    if (level.holds == Holds::cases) {
      throw BadInput(fmt::format(
          "{} stands among the cases; write each as an object, or as [n, k, row, col, answer]",
          in_quotes(text)));
    }
    if (!level.is_list) level.names.push_back(key_);
    level.fields.push_back(text);
    return true;
  }

  bool close() {
    const Level level = std::move(levels_.back());
    levels_.pop_back();
    if (level.holds == Holds::cases || level.holds == Holds::no_case) return true;
    if (!level.is_list && level.names != known_names_)
      named_ = Columns::named(known_names_ = level.names, sink_->kind);
    const bool is_whole = level.is_list
                              ? level.fields.size() == unnamed_.size() && levels_.back().is_list
                              : named_.has_value();
    if (is_whole) {
      Record record;
      (level.is_list ? unnamed_ : *named_).fill(record, level.fields);
      sink_->take(record);
    } else if (level.holds == Holds::one_case) {
      throw BadInput("a case lacks its steps, start or probability; give it " +
                     std::string(usual_columns(sink_->kind)));
    }
    return true;
  }

  const RecordSink* sink_;
  std::vector<Level> levels_;
  std::string key_;
  Columns unnamed_ = Columns::unnamed();
  std::vector<std::string> known_names_;
  std::optional<Columns> named_;
};

}  // namespace

void read_json(LineReader& lines, const RecordSink& sink) {
  std::istream text(&lines);
  CaseCollector collector(sink);
  nlohmann::json::sax_parse(text, &collector);
}

}  // namespace knightwalk::subjects_detail
