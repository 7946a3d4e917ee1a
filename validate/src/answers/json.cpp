#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "answers/formats.hpp"
#include "knightwalk/model/detail/wording.hpp"

namespace knightwalk {
namespace {

/// Keeps one case at a time, and numbers as they were written, since 4e-622 is no double.
class CaseCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit CaseCollector(const TakeRecord& take) : take_(&take) {}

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
  bool start_object(std::size_t /*size*/) override {
    ++depth_;
    return true;
  }
  bool end_object() override {
    if (is_in_case()) hand_over();
    --depth_;
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (depth_ == 0 || (depth_ == 1 && list_depth_ == 0 && key_ == "cases"))
      list_depth_ = depth_ + 1;
    ++depth_;
    return true;
  }
  bool end_array() override {
    if (depth_-- == list_depth_) list_depth_ = 0;
    return true;
  }
  bool parse_error(std::size_t /*place*/, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    throw std::invalid_argument(
        fmt::format("the JSON is broken or cut short at {}; save it again", in_quotes(token)));
  }

 private:
  [[nodiscard]] bool is_in_case() const { return list_depth_ > 0 && depth_ == list_depth_ + 1; }

  bool add(const std::string& text) {
    if (!is_in_case()) return true;
    names_.push_back(key_);
    fields_.push_back(text);
    return true;
  }

  void hand_over() {
    if (names_ != known_names_) columns_ = Columns::named(known_names_ = names_);
    if (!columns_) {
      throw std::invalid_argument(
          "a case lacks its steps, start or probability; save it with 'knightwalk exact --format "
          "json'");
    }
    Record record;
    columns_->fill(record, fields_);
    (*take_)(record);
    names_.clear();
    fields_.clear();
  }

  const TakeRecord* take_;
  std::int64_t depth_ = 0;
  /// 0 outside the list of cases.
  std::int64_t list_depth_ = 0;
  std::string key_;
  std::vector<std::string> names_;
  std::vector<std::string> fields_;
  std::vector<std::string> known_names_;
  std::optional<Columns> columns_;
};

}  // namespace

void read_json(LineReader& lines, const TakeRecord& take) {
  std::istream text(&lines);
  CaseCollector collector(take);
  nlohmann::json::sax_parse(text, &collector);
}

}  // namespace knightwalk
