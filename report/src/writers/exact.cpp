// Exact probabilities and means.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/src/board.hpp"
#include "report/src/places.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

/// Where gains and losses cancel: the significant digits that the error moves by at most half a
/// unit.
std::optional<int> sure_digits(const SolvedCase& solved) {
  if (solved.error.is_zero()) return std::nullopt;
  if (solved.probability.is_zero()) return 0;
  const double digits =
      std::floor(abs(solved.probability).log10()) - std::ceil((solved.error * 2.0).log10()) + 1;
  return static_cast<int>(std::clamp<double>(digits, 0, kMarkovDigits));
}

Value solved_value(const SolvedCase& solved, std::optional<int> digits) {
  if (const std::optional<int> sure = sure_digits(solved)) {
    if (*sure == 0) return Probability();
    digits = std::min(*sure, digits.value_or(*sure));
  }
  return exact_value(solved.probability, solved.fraction, solved.method, digits);
}

/// How far the value as it is written may be from the truth, if gains and losses cancel.
Value solved_error(const SolvedCase& solved, std::optional<int> digits) {
  if (solved.error.is_zero()) return {};
  const Probability rounding = abs(solved_value(solved, digits).number() - solved.probability);
  return decimal(rounded(0.0, 0.0, solved.error + rounding).high);
}

/// For people, who must not take a mean without a sure digit for exactly 0.
Value solved_text(const SolvedCase& solved, std::optional<int> digits) {
  return sure_digits(solved) == 0 ? "0 within " + solved_error(solved, digits).text()
                                  : solved_value(solved, digits);
}

Table<SolvedCase> exact_columns(const Grid& grid, const ExactOptions& options) {
  const std::optional<int> digits = options.digits;
  const auto with_digits = [](auto value, std::optional<int> shown) {
    return [=](const SolvedCase& row) { return value(row, shown); };
  };
  const int few_digits = digits.value_or(kMarkovDigits);
  const bool as_fractions = options.method == ExactMethod::fraction;
  const auto fraction = [](auto& r) { return r.fraction ? r.fraction->text() : ""; };
  const auto in_text = [=](const SolvedCase& row) {
    const Value value = solved_text(row, digits);
    return as_fractions && row.probability.is_finite() ? fraction(row) + " = " + value.text()
                                                       : value;
  };
  const auto log10 = [](const SolvedCase& row) {
    return log10_of(row.problem,
                    row.error.is_zero() ? row.probability : solved_value(row, {}).number());
  };
  const std::string_view noun = grid.quantity.noun();
  const std::string_view heading = has_layouts(grid) ? "mean of those drawn" : noun;
  const bool can_err = can_cancel(grid.quantity);
  const bool is_bare = !as_fractions && !has_layouts(grid) && !can_err;
  Table<SolvedCase> table = with_case<SolvedCase>(
      case_columns(grid),
      {{"method", {kData | kPage}, [](auto& r) { return name_in(kExactMethods, r.method); }},
       {heading, {is_bare ? 0 : kText, has_layouts(grid) ? 23U : 0}, in_text},
       {noun, {is_bare ? kText | kData : kData}, with_digits(solved_value, digits)},
       {"log10", kLog10, log10},
       {heading, {kHtml}, with_digits(solved_text, few_digits)},
       {noun, {kHtmlCsv}, with_digits(solved_value, few_digits)},
       {"fraction", {as_fractions ? kData | kPage : 0}, fraction},
       {"error",
        {.formats = can_err ? kData | kHtmlCsv : 0, .added = kTotalColumns},
        with_digits(solved_error, digits)}});
  add_layout_columns(table, grid, options.confidence, [](auto& r) { return r.probability; });
  return table;
}

/// As text, one case is its number alone, a whole board its picture, and any other grid a table.
class ExactWriter final : public GridWriter<SolvedCase> {
 public:
  ExactWriter(const Grid& grid, const ExactOptions& options, const Output& output)
      : GridWriter(grid, output, "exact values",
                   {.command = "exact",
                    .columns = fields_of(exact_columns(grid, options), kCsv),
                    .seed = layout_seed(grid),
                    .is_bare = is_one_number(grid)},
                   options.machine),
        columns_(exact_columns(grid, options)),
        digits_(options.digits),
        // A total that may cancel is solved in fractions unasked.
        shows_fractions_(!digits_ &&
                         (options.method == ExactMethod::fraction || !grid.quantity.is_total())),
        confidence_(options.confidence),
        sample_(grid),
        last_step_(last_drawn(grid.steps)),
        is_alone_(is_one_number(grid)),
        footer_(layouts_footer(grid, options.confidence)),
        picture_(document().wants(kText) && !is_alone_ ? BoardPicture::of(document(), grid)
                                                       : std::nullopt) {}

 private:
  void write(const SolvedCase& solved) override {
    constexpr int kPictureDigits = 6;
    may_last_ |= !solved.probability.is_finite();
    if (picture_) {
      picture_->add(solved.problem.start.cell(),
                    solved.fraction && shows_fractions_
                        ? solved.fraction->text()
                        : solved_text(solved, digits_.value_or(kPictureDigits)).text());
    } else if (is_alone_) {
      document().print(fields_of(columns_, kText, solved).back().value.text() + '\n');
    }
    document().add(picture_ || is_alone_ ? kAll & ~kText : kAll, columns_, solved);
  }

  void end_rows() override {
    if (picture_) picture_->finish();
    document().print(footer_);
    if (may_last_) document().explain("infinite", std::string(kNeverEnds));
  }

  void sample(const SolvedCase& solved) override {
    sample_.add_row(columns_, solved);
    cancels_ |= !solved.error.is_zero();
    const Probability value =
        solved.error.is_zero() ? solved.probability : solved_value(solved, {}).number();
    sample_.add_value(value, solved.over_layouts);
    sample_.add_point(solved.problem, point_of(value, solved.over_layouts));
    const bool takes_each_step =
        solved.method != ExactMethod::markov && solved.method != ExactMethod::fraction;
    const auto& bound = document().sources().rounding_bound;
    if (bound && takes_each_step && solved.problem.horizon() == last_step_)
      rounding_ = std::max(rounding_, bound(solved.problem));
  }

  Draft draft() override {
    Page page{
        fmt::format("{}, the {} {}.", sample_.subject(),
                    wording_for(sample_.traces().front().problem).value,
                    sample_.range_text(9, confidence_)),
        {"The values are computed, not sampled.",
         "One method cannot show its own mistakes; 'knightwalk check' and 'knightwalk validate' "
         "hold it against others."}};
    if (cancels_) {
      page.limits.front() +=
          " Gains and losses cancel, so each has only the digits that are sure, and 0 if none is.";
    } else if (document().sources().rounding_bound) {
      page.limits.front() +=
          fmt::format(" Their relative rounding error is at most {}.", error_text(rounding_));
    }
    if (!footer_.empty()) page.limits.front() = "Each layout is solved exactly." + footer_;
    if (may_last_) page.limits.emplace_back(kNeverEnds);
    return sample_.draft(page, "The marks are the cases that were asked for.",
                         document().sources());
  }

  Table<SolvedCase> columns_;
  std::optional<int> digits_;
  bool shows_fractions_;
  double confidence_;
  CaseSample sample_;
  Horizon last_step_;
  bool is_alone_;
  std::string footer_;
  std::optional<BoardPicture> picture_;
  double rounding_ = 0x1p-52;
  bool may_last_ = false;
  bool cancels_ = false;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::exact_writer(const Grid& grid, const ExactOptions& options, const Output& output)
    -> WriterPtr<SolvedCase> {
  return std::make_unique<report_detail::ExactWriter>(grid, options, output);
}
