#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

/// A row is a start's lifetime, or else its chance to end in one step. Text has a table of each.
enum class Rows { lifetimes, chances, both };

Table<LifetimeCase> lifetime_columns(const Grid& grid, const LifetimeOptions& options, Rows rows) {
  const auto shown = [](double Lifetime::*part, int digits) {
    return [=](const LifetimeCase& row) {
      return row.chance || std::isnan(row.lifetime.*part) ? Value()
                                                          : significant(row.lifetime.*part, digits);
    };
  };
  const auto median = [](const LifetimeCase& row) {
    if (row.chance || row.lifetime.lacks_median) return Value();
    return row.lifetime.median ? Value(row.lifetime.median) : Probability(HUGE_VAL);
  };
  const Formats moments = rows == Rows::chances ? 0 : kAll;
  const Formats chances = rows == Rows::lifetimes || !options.has_steps ? 0 : kAll;
  const Formats decays = has_decay(first_model(grid)) ? moments : 0;
  Table<LifetimeCase> table = with_case<LifetimeCase>(
      case_columns(grid, false),
      {{"mean", {kData & moments}, shown(&Lifetime::mean, 15)},
       {"mean", {(kText | kPage) & moments, 14}, shown(&Lifetime::mean, 12)},
       {"variance", {kData & moments}, shown(&Lifetime::variance, 15)},
       {"variance", {(kText | kPage) & moments, 14}, shown(&Lifetime::variance, 12)},
       {"median", {has_layouts(grid) || first_model(grid).has_rates() ? 0 : moments, 7}, median},
       {"decay", {kData & decays}, shown(&Lifetime::decay, 15)},
       {"decay", {(kText | kPage) & decays}, shown(&Lifetime::decay, 12)},
       {"never_lost",
        {kData},
        [](auto& r) {
          return r.chance || std::isnan(r.lifetime.mean) ? Value() : r.lifetime.is_never_lost();
        }},
       {"steps",
        {chances, to_string(grid.steps.longest()).size(), Align::right, kLatticeColumns},
        [](auto& r) { return r.chance ? integer(r.problem.steps()) : Value(); }},
       {"chance",
        {chances, has_layouts(grid) ? 23U : 0, Align::left, kLatticeColumns},
        [](auto& r) { return r.chance; }},
       {"log10", {.formats = kData & chances, .added = kLatticeColumns}, [](auto& r) {
          return r.chance ? log10_of(*r.chance) : Value();
        }}});
  add_layout_columns(table, grid, options.confidence,
                     [](auto& r) { return r.chance.value_or(r.lifetime.mean); });
  return table;
}

Grid without_steps(Grid grid) {
  grid.steps = {first_model(grid).horizon_at(0)};
  return grid;
}

Grid to_the_end(Grid grid) {
  grid.steps = {Horizon::ever()};
  return grid;
}

class LifetimeWriter final : public GridWriter<LifetimeCase> {
 public:
  LifetimeWriter(const Grid& grid, const LifetimeOptions& options, const Output& output)
      : GridWriter(to_the_end(grid), output, "lifetime",
                   {.command = "lifetime",
                    .columns = fields_of(lifetime_columns(grid, options, Rows::both), kCsv),
                    .seed = layout_seed(grid),
                    .question = "How long does a walk last"},
                   options.has_steps ? options.machine : Machine{1}),
        columns_(lifetime_columns(grid, options, Rows::both)),
        lifetimes_(lifetime_columns(grid, options, Rows::lifetimes)),
        chances_(lifetime_columns(grid, options, Rows::chances)),
        confidence_(options.confidence),
        sample_(without_steps(grid)),
        endings_(grid),
        footer_(layouts_footer(grid, options.confidence)) {}

 private:
  void write(const LifetimeCase& row) override {
    is_never_lost_ &= row.lifetime.is_never_lost();
    may_last_ |= row.lifetime.mean == HUGE_VAL;
    if (trapped_.empty() && row.lifetime.trapped) trapped_ = *row.lifetime.trapped;
    lacks_some_ |=
        (row.lifetime.lacks_median && footer_.empty() && !row.problem.model.has_rates()) ||
        std::isnan(row.lifetime.variance);
    lacks_the_mean_ |= std::isnan(row.lifetime.mean);
    document().add(kAll & ~kText, columns_, row);
    if (std::exchange(was_chance_, row.chance.has_value()) != row.chance.has_value())
      document().begin_table(kText);
    document().add(kText, row.chance ? chances_ : lifetimes_, row);
  }

  void end_rows() override {
    document().print(footer_);
    if (!trapped_.empty()) document().explain("trapped", trapped_);
  }

  [[nodiscard]] std::string caveats() const override {
    if (lacks_the_mean_)
      return "On so large a board the mean is left out; to wait for it, ask without `steps`.\n";
    return std::string(may_last_ && trapped_.empty()
                           ? "Where the mean is inf, a walk may go on for ever.\n"
                           : "") +
           (lacks_some_ ? "A median is left out if it takes too many steps to find, and a variance "
                          "if its digits cannot be guaranteed.\n"
                        : "");
  }

  void sample(const LifetimeCase& row) override {
    if (row.chance) return endings_.add_point(row.problem, point_of(*row.chance, row.over_layouts));
    const Lifetime& found = row.lifetime;
    ++starts_;
    sample_.add_row(lifetimes_, row);
    if (!std::isnan(found.mean)) sample_.add_value(found.mean, row.over_layouts);
    if (std::isfinite(found.variance))
      horizon_ = std::max(horizon_, found.mean + 4 * std::sqrt(found.variance));
  }

  Draft draft() override {
    const bool has_rates = sample_.traces().front().problem.model.has_rates();
    for (Trace& trace : sample_.traces()) {
      const Model& model = trace.problem.model;
      trace.problem.question.horizon = model.horizon_at(
          has_rates
              ? std::clamp(significant(horizon_, 2).number().to_double(), kLeastTime, kMaxTime)
              : std::clamp(std::ceil(horizon_), 1.0, static_cast<double>(most_steps(model))));
    }
    const Case& first = sample_.traces().front().problem;
    const std::string subject =
        starts_ == 1 ? "On " + first.model.name() + " from " + start_in_message(first)
                     : "Over " + counted(starts_, "start");
    const bool has_piece = !piece_of(first.model).empty();
    Page page{is_never_lost_ ? fmt::format("This {} is never lost.", has_piece ? "piece" : "walk")
                             : fmt::format("{}, the mean lifetime {}.", subject,
                                           sample_.range_text(6, confidence_,
                                                              has_piece   ? " moves"
                                                              : has_rates ? " units of time"
                                                                          : " steps")),
              {"The values are computed, not sampled, and are good to about 12 digits.",
               has_rates ? "A lifetime is in the unit of the rates."
                         : "A lifetime includes the move that ends the walk."}};
    if (!sample_.has_values())
      page.headline = subject + ", these are the chances that the walk ends in each step.";
    if (!footer_.empty()) page.limits.front() = "Each layout is solved exactly." + footer_;
    if (!trapped_.empty()) page.limits.push_back(trapped_);
    if (!caveats().empty()) page.limits.push_back(caveats());
    page.add(first_passage_figure(endings_.traces()));
    return sample_.draft(page, "By the built-in exact solver.", document().sources());
  }

  Table<LifetimeCase> columns_;
  Table<LifetimeCase> lifetimes_;
  Table<LifetimeCase> chances_;
  double confidence_;
  CaseSample sample_;
  CaseSample endings_;
  std::string footer_;
  /// Why a mean is infinite, in the first model that has one.
  std::string trapped_;
  std::uint64_t starts_ = 0;
  bool was_chance_ = false;
  bool is_never_lost_ = true;
  bool lacks_the_mean_ = false;
  bool may_last_ = false;
  bool lacks_some_ = false;
  /// How far the figures go: four standard deviations past the longest mean lifetime.
  double horizon_ = 0;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::lifetime_writer(const Grid& grid, const LifetimeOptions& options,
                                 const Output& output) -> WriterPtr<LifetimeCase> {
  return std::make_unique<report_detail::LifetimeWriter>(
      options.has_steps ? grid : report_detail::without_steps(grid), options, output);
}
