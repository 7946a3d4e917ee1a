#include "library/src/saved_json.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::library_detail {
namespace {

/// A file's text as UTF-8, without its line endings, which JSON does not need.
class DecodedText {
 public:
  /// As much of an input iterator as the parser needs. It is quicker than a stream.
  struct Iterator {
    // NOLINTBEGIN(*-identifier-naming)
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;
    using iterator_category = std::input_iterator_tag;
    // NOLINTEND(*-identifier-naming)

    char operator*() const { return *at; }
    Iterator& operator++() {
      if (++at == end) *this = text->next_line();
      return *this;
    }
    bool operator==(const Iterator& other) const { return at == other.at; }

    DecodedText* text = nullptr;
    const char* at = nullptr;
    const char* end = nullptr;
  };

  DecodedText(std::streambuf& bytes, std::string name) : reader_(bytes), name_(std::move(name)) {}

  /// The beginning of the next line that is not empty, or of the next part of a long one.
  Iterator next_line() {
    while (reader_.read_line(line_, kMaxLineBytes)) {
      if ((bytes_ += line_.size() + 1) > kMaxAnswerBytes)
        throw BadInput(fmt::format("{} is over 1 GB; compare a smaller grid", in_quotes(name_)));
      if (!line_.empty()) return {this, line_.data(), line_.data() + line_.size()};
    }
    return {};
  }

 private:
  CharacterReader reader_;
  std::string name_;
  std::string line_;
  std::uint64_t bytes_ = 0;
};

/// Takes nlohmann's events, and hands each case to a SavedResult, so that no tree is built.
class SavedRows {
 public:
  SavedRows(std::string name, const Progress& progress)
      : name_(std::move(name)), progress_(&progress) {}

  bool key(std::string& name) {
    key_.swap(name);
    return true;
  }
  bool string(std::string& text) {
    if (places_.size() == 2 && key_ == "command" && !result_) return begin(text);
    return take(std::move(text));
  }
  // A whole number keeps its text, since it may have more digits than a double.
  bool number_unsigned(std::uint64_t whole) { return take(fmt::format_int(whole).str()); }
  bool number_integer(std::int64_t whole) { return take({}, static_cast<double>(whole)); }
  bool number_float(double number, const std::string& /*text*/) { return take({}, number); }
  bool boolean(bool truth) { return take(truth ? "true" : "false"); }
  bool null() { return take({}); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    return false;
  }

  bool start_object(std::size_t /*size*/) {
    switch (places_.back()) {
      case Place::outside:
        return enter(Place::top);
      case Place::cases:
        return enter(Place::one_case);
      case Place::budgets:
        budgets_.value().emplace_back();
        return enter(Place::budget);
      default:
        if (key_ == "constants" && places_.back() == Place::one_case)
          return enter(Place::constants);
        take({});
        if (key_ != "summary") return enter(Place::ignored);
        // A summary's members count as those of the object that holds it.
        return enter(places_.back() == Place::one_case ? Place::case_summary : places_.back());
    }
  }
  bool end_object() {
    if (places_.back() == Place::one_case) end_case();
    return end_array();
  }
  bool start_array(std::size_t /*size*/) {
    if (places_.size() == 2 &&
        (key_ == "cases" || key_ == "solvers" || key_ == "simulators" || key_ == "tests"))
      return enter(Place::cases);
    if (places_.back() != Place::one_case || key_ != "budgets") return enter(Place::ignored);
    budgets_.emplace();
    return enter(Place::budgets);
  }
  bool end_array() {
    places_.pop_back();
    return true;
  }

  /// Throws BadInput if the file named no command.
  SavedResult finish() && {
    if (!result_) begin("");
    result_->conclude(top_);
    return *std::move(result_);
  }

 private:
  enum class Place {
    outside,
    top,
    cases,
    one_case,
    case_summary,
    constants,
    budgets,
    budget,
    ignored
  };
  using Row = std::vector<SavedResult::Field>;

  bool begin(const std::string& command) {
    result_.emplace(name_, command);
    for (const Row& row : std::exchange(early_, {})) result_->add(row);
    return true;
  }

  bool enter(Place place) {
    constexpr std::size_t kMostDepth = 100;
    places_.push_back(place);
    return places_.size() < kMostDepth;
  }

  Row* current_row() {
    const Place place = places_.back();
    if (place == Place::one_case || place == Place::case_summary || place == Place::constants)
      return &case_;
    if (place == Place::budget) return &budgets_.value().back();
    return place == Place::top ? &top_ : nullptr;
  }

  bool take(std::string text, std::optional<double> number = {}) {
    Row* const row = current_row();
    if (places_.back() == Place::constants) key_ = std::string(Constant{key_, ""}.column()) + '=';
    // Only the presence of an error matters.
    if (key_ == std::string_view("solver_error")) text = "true";
    if (row != nullptr && (!text.empty() || number))
      row->push_back({key_, std::move(text), number});
    return true;
  }

  void add(const Row& row) {
    // A tool such as jq may have sorted the members, which puts the cases before the command.
    if (!result_) return early_.push_back(row);
    if (*progress_ && result_->cases.size() % 1024 == 0) (*progress_)(0);
    result_->add(row);
  }

  /// Each budget of converge is a case of its own.
  void end_case() {
    if (!budgets_) add(case_);
    for (Row& budget : std::exchange(budgets_, std::nullopt).value_or(std::vector<Row>())) {
      budget.insert(budget.begin(), case_.begin(), case_.end());
      add(budget);
    }
    case_.clear();
  }

  std::string name_;
  const Progress* progress_;
  std::optional<SavedResult> result_;
  std::vector<Place> places_{Place::outside};
  std::string key_;
  Row top_;
  Row case_;
  std::optional<std::vector<Row>> budgets_;
  std::vector<Row> early_;
};

}  // namespace

std::optional<SavedResult> read_saved_json(const std::filesystem::path& path,
                                           const Progress& progress) {
  const std::string name = path.string();
  std::filebuf file;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored) ||
                               file.open(path, std::ios::in | std::ios::binary) == nullptr)
    throw BadInput(
        fmt::format("cannot read {}; name a saved JSON result or a store", in_quotes(name)));
  DecodedText text(file, name);
  const DecodedText::Iterator first = text.next_line();
  if (std::string_view(first.at, first.end).find("\"knightwalk_store\"") != std::string::npos)
    return std::nullopt;
  SavedRows rows(name, progress);
  if (!nlohmann::json::sax_parse(first, DecodedText::Iterator(), &rows)) {
    throw BadInput(fmt::format(
        "{} is empty, cut short or no JSON result; save one with `format json`", in_quotes(name)));
  }
  return std::move(rows).finish();
}

}  // namespace knightwalk::library_detail
