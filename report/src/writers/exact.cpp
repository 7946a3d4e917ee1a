// Exact probabilities.
#include <fmt/format.h>

#include <algorithm>

#include "report/src/board.hpp"
#include "report/src/places.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

Value solved_value(const SolvedCase& solved, std::optional<int> digits) {
  return exact_value(solved.probability, solved.fraction, solved.method, digits);
}

Table<SolvedCase> exact_columns(const Grid& grid, const ExactOptions& options) {
  const auto value = [digits = options.digits](auto& r) { return solved_value(r, digits); };
  const auto rounded_value = [digits = options.digits](auto& r) {
    return solved_value(r, digits.value_or(kMarkovDigits));
  };
  const bool as_fractions = options.method == ExactMethod::fraction;
  const auto fraction = [](auto& r) { return r.fraction ? r.fraction->text() : ""; };
  const char* const heading = has_layouts(grid) ? "mean of those drawn" : "probability";
  const bool is_bare = !as_fractions && !has_layouts(grid);
  Table<SolvedCase> table = with_case<SolvedCase>(
      case_columns(grid),
      {{"method", {kData | kPage}, [](auto& r) { return name_in(kExactMethods, r.method); }},
       {heading,
        {is_bare ? 0 : kText, has_layouts(grid) ? 23U : 0},
        [=](auto& r) { return as_fractions ? fraction(r) + " = " + value(r).text() : value(r); }},
       {"probability", {is_bare ? kText | kData : kData}, value},
       {"log10", kLog10, [](auto& r) { return log10_of(r.probability); }},
       {heading, {kHtml}, rounded_value},
       {"probability", {kHtmlCsv}, rounded_value},
       {"fraction", {as_fractions ? kData | kPage : 0}, fraction}});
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
        confidence_(options.confidence),
        sample_(grid),
        last_step_(last_finite_step(grid.steps)),
        is_alone_(is_one_number(grid)),
        footer_(layouts_footer(grid, options.confidence)),
        picture_(document().wants(kText) && !is_alone_ ? BoardPicture::of(document(), grid)
                                                       : std::nullopt) {}

 private:
  void write(const SolvedCase& solved) override {
    constexpr int kPictureDigits = 6;
    if (picture_) {
      picture_->add(solved.problem.start.cell(),
                    solved.fraction && !digits_
                        ? solved.fraction->text()
                        : solved_value(solved, digits_.value_or(kPictureDigits)).text());
    } else if (is_alone_) {
      document().print(fields_of(columns_, kText, solved).back().value.text() + '\n');
    }
    document().add(picture_ || is_alone_ ? kAll & ~kText : kAll, columns_, solved);
  }

  void end_rows() override {
    if (picture_) picture_->finish();
    document().print(footer_);
  }

  void sample(const SolvedCase& solved) override {
    sample_.add_row(columns_, solved);
    sample_.add_value(solved.probability, solved.over_layouts);

    sample_.add_point(solved.problem, point_of(solved.probability, solved.over_layouts));
    const bool takes_each_step =
        solved.method != ExactMethod::markov && solved.method != ExactMethod::fraction;
    const auto& bound = document().sources().rounding_bound;
    if (bound && takes_each_step && solved.problem.horizon() == last_step_)
      rounding_ = std::max(rounding_, bound(solved.problem));
  }

  Draft draft() override {
    Page page{
        fmt::format("{}, the {} {}.", sample_.subject(),
                    wording_for(sample_.traces().front().problem.model).chance,
                    sample_.range_text(9, confidence_)),
        {"The values are computed, not sampled.",
         "One method cannot show its own mistakes; 'knightwalk check' and 'knightwalk validate' "
         "hold it against others."}};
    if (document().sources().rounding_bound) {
      page.limits.front() +=
          fmt::format(" Their relative rounding error is at most {}.", error_text(rounding_));
    }
    if (!footer_.empty()) page.limits.front() = "Each layout is solved exactly." + footer_;
    return sample_.draft(page, "The marks are the cases that were asked for.",
                         document().sources());
  }

  Table<SolvedCase> columns_;
  std::optional<int> digits_;
  double confidence_;
  CaseSample sample_;
  std::int64_t last_step_;
  bool is_alone_;
  std::string footer_;
  std::optional<BoardPicture> picture_;
  double rounding_ = 0x1p-52;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::exact_writer(const Grid& grid, const ExactOptions& options, const Output& output)
    -> WriterPtr<SolvedCase> {
  return std::make_unique<report_detail::ExactWriter>(grid, options, output);
}
