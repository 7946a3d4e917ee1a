#include "report/src/web/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "report/src/board.hpp"
#include "report/src/rounding.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr std::uint64_t kMostTraces = 4;
constexpr std::size_t kMostEnds = 20;

/// A mean may be 0 or negative.
Plot plot_of(std::string x_label, Scale x_scale, const Case& problem) {
  constexpr double kLongestLabel = 270;
  return {std::move(x_label), x_scale, Canvas::fitted(wording_for(problem).label, kLongestLabel),
          problem.quantity().is_total() ? Scale::real : Scale::logarithmic};
}

/// A model that no options can choose is a user's functions, which drawing must not call again.
bool can_solve(const Model& model, const FigureSources& sources) {
  return sources.exact_curves && !model.settings().empty();
}

/// Each of the lengths is a time, or a number of steps.
std::vector<Point> exact_points(const Case& problem, const std::vector<double>& lengths,
                                const FigureSources& sources) {
  if (!can_solve(problem.model, sources)) return {};
  std::vector<Horizon> horizons;
  horizons.reserve(lengths.size());
  for (const double length : lengths) horizons.push_back(problem.model.horizon_at(length));
  const auto curves = sources.exact_curves(
      {problem.model, {problem.start}, Steps(horizons), problem.question.quantity});
  std::vector<Point> points;
  for (std::size_t i = 0; !curves.empty() && i < curves[0].steps.size(); ++i)
    points.push_back({curves[0].steps.horizon(i).length(), curves[0].values[i]});
  return points;
}

/// From 0 to `last`, evenly.
std::vector<double> lengths_up_to(double last, const Model& model) {
  const auto most = static_cast<std::int64_t>(kMostPoints);
  std::vector<double> lengths;
  for (const std::int64_t step : evenly_spaced(model.has_rates() ? most : std::llround(last),
                                               most + (model.has_rates() ? 1 : 0)))
    lengths.push_back(static_cast<double>(step));
  if (!model.has_rates()) return lengths;
  for (double& length : lengths)
    length = length < most ? significant(last * length / most, 6).number().to_double() : last;
  std::erase_if(lengths, [](double length) { return length > 0 && length < kLeastTime; });
  return lengths;
}

/// Where the trace's curve ends. With only a value for ever, that is where the curve has levelled
/// off.
double last_step_of(const Trace& trace, const FigureSources& sources) {
  const Model& model = trace.problem.model;
  if (!trace.problem.horizon().is_ever()) return trace.problem.horizon().length();
  // A time has no natural unit but that of the fastest state.
  const double decade = model.has_rates()
                            ? std::clamp(-std::floor(std::log10(model.size().fastest)), -20.0, 15.0)
                            : 1;
  const double usual = std::pow(10.0, decade + 1);
  if (!trace.ever || trace.ever->y.is_zero() || !trace.ever->y.is_finite()) return usual;
  std::vector<double> lengths;
  for (int more = 0; more < (model.has_rates() ? 13 : 3); ++more) {
    for (const double leading : {1, 2, 5})
      lengths.push_back(leading * std::pow(10.0, decade + more));
  }
  const std::vector<Point> points = exact_points(trace.problem, lengths, sources);
  const auto level = std::ranges::find_if(points, [&](const Point& point) {
    return abs(point.y - points.back().y) <= abs(points.back().y) * 0.01;
  });
  return level != points.end() ? level->x.to_double() : usual;
}

double last_step_of(std::span<const Trace> traces, const FigureSources& sources) {
  double last = 0;
  for (const Trace& trace : traces) last = std::max(last, last_step_of(trace, sources));
  return last;
}

/// Points whose x is infinite are for ever.
void add_rows(Section& section, const Case& problem, std::string_view name,
              const std::vector<Point>& points, bool has_logarithms = true) {
  const Fields first{
      {"board", problem.model.name()}, {"start", start_of(problem)}, {"series", name}};
  for (const Point& p : points) {
    Fields row{{problem.model.horizon_name(),
                steps_of(problem.until(problem.model.horizon_at(p.x.to_double())))},
               {"value", p.y},
               {"low", p.low},
               {"high", p.high}};
    if (has_logarithms) row.push_back({"log10", log10_of(p.y), kLog10});
    section.data.push_back(joined(first, row));
  }
}

/// Adds the values for ever, and returns what the caption must say of them.
std::string add_levels(Section& section, Plot& plot, const std::vector<Trace>& traces,
                       double last) {
  const bool is_one_problem = traces.front().problem == traces.back().problem;
  bool has_level = false;
  bool has_band = false;
  bool has_infinite = false;
  for (const Trace& trace : traces) {
    if (!trace.ever) continue;
    add_rows(section, trace.problem, trace.name, {*trace.ever});
    has_infinite |= !trace.ever->y.is_finite();
    if (!trace.ever->y.is_finite()) continue;
    Series level = level_line(has_level ? "" : "for ever", trace.ever->y, 0.0, last > 0 ? last : 1);
    // The bands of several starts would hide their curves.
    if (is_one_problem) {
      level.name = trace.name + ", for ever";
      level.colour = static_cast<int>(&trace - traces.data());
      for (Point& end : level.points) end = {end.x, end.y, trace.ever->low, trace.ever->high};
      has_band |= trace.ever->low != trace.ever->high;
    }
    plot.series.push_back(level);
    has_level = true;
  }
  std::string text;
  if (has_level)
    text = fmt::format(" A level line is a value without a limit on the {}{}.",
                       axis_name(traces.front().problem.model),
                       has_band ? ", with its uncertainty as a band" : "");
  return text + (has_infinite ? " A mean that is infinite without a limit has no level." : "");
}

/// A sentence on the intervals that miss the line, if any does.
std::string misses_text(const std::vector<Trace>& traces,
                        const std::vector<std::vector<Point>>& truths) {
  std::uint64_t missed = 0;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const std::vector<Point>& line = truths[std::min(i, truths.size() - 1)];
    missed += std::ranges::count_if(traces[i].points, [&](const Point& point) {
      const auto truth = std::ranges::find(line, point.x, &Point::x);
      return point.low != point.high && !point.hollow && truth != line.end() &&
             (truth->y < point.low || truth->y > point.high);
    });
  }
  if (missed == 0) return {};
  return fmt::format(
      " The line misses {}. Each may miss by chance, as one in twenty does at 95%, and the "
      "horizons of a start "
      "share their walks, so one lucky walk can move several.{}",
      counted(missed, "interval"),
      traces.front().answers.empty()
          ? ""
          : " The verdict allows for that, and accepts the answers there.");
}

/// A bar for each start's value without a limit on the steps.
Section starts_figure(const std::vector<Trace>& ends, std::uint64_t starts) {
  const Case& first = ends.front().problem;
  const Wording words = wording_for(first);
  Section section{"starts", words.title + ", by start",
                  "Without a limit on the " + axis_name(first.model) + "."};
  if (ends.size() < starts)
    section.caption +=
        fmt::format(" It shows the first {} of the {}.", ends.size(), counted(starts, "start"));
  BarChart chart{Canvas::fitted(words.label, Canvas::kWidth / 2)};
  for (const Trace& trace : ends) {
    const Point point = trace.ever.value_or(Point());
    chart.bars.push_back({trace.name + (point.hollow ? " (not vouched for)" : ""), point.y});
    add_rows(section, trace.problem, trace.name, {point});
  }
  section.svg = chart.svg();
  return section;
}

/// The relative differences from the exact values, which are too small to see on a logarithmic
/// axis.
std::optional<Section> deviation_figure(const std::vector<Trace>& traces,
                                        const FigureSources& sources) {
  // The exact curve is the mean of the same layouts, so their interval would overstate the noise.
  if (traces.front().problem.model.sampling() || traces.front().problem.horizon().is_ever())
    return std::nullopt;
  Section section{"deviation", "Difference from the exact value",
                  "The relative error of each estimate, with its interval. The horizons of one "
                  "start share their walks, so they stray together. Cases whose interval is wider "
                  "than the exact value are left out."};
  Plot plot{axis_name(traces.front().problem.model), Scale::linear, "estimate / exact - 1",
            Scale::linear};
  const double last = traces.front().problem.horizon().length();
  plot.series.push_back(level_line("", 0.0, 0.0, last));
  for (const Trace& trace : traces) {
    std::vector<double> steps;
    steps.reserve(trace.points.size());
    for (const Point& point : trace.points) steps.push_back(point.x.to_double());
    if (steps.empty()) continue;
    Series series{trace.name, Series::Style::marks, static_cast<int>(&trace - traces.data())};
    auto point = trace.points.begin();
    for (const Point& exact : exact_points(trace.problem, steps, sources)) {
      const auto off = [&](Probability value) { return (value / exact.y).to_double() - 1; };
      // A negative mean turns the interval round.
      const auto [low, high] = std::minmax({off(point->low), off(point->high)});
      if (!exact.y.is_zero() && high - low < 1)
        series.points.push_back({point->x, off(point->y), low, high, point->hollow});
      ++point;
    }
    // A band would run across the cases that are left out, as if their intervals were narrow.
    if (!series.points.empty() &&
        series.points.back().x != trace.points[series.points.size() - 1].x)
      series.style = Series::Style::dots;
    add_rows(section, trace.problem, trace.name, series.points, false);
    if (!series.points.empty()) plot.series.push_back(series);
  }
  if (section.data.empty()) return std::nullopt;
  section.svg = plot.svg();
  return section;
}

/// Nothing unless there are several densities.
std::optional<Section> density_figure(const std::vector<Trace>& traces) {
  if (traces.empty() || traces.front().points.size() < 2) return std::nullopt;
  const Case& first = traces.front().problem;
  const std::vector<Point>& points = traces.front().points;
  const bool spans_decades =
      !points.front().x.is_zero() && points.back().x >= points.front().x * 30.0;
  Section section{"density", "By the density of traps",
                  fmt::format("From {}: the mean over the layouts, with its interval.",
                              start_in_message(first))};
  Plot plot =
      plot_of("density of traps", spans_decades ? Scale::logarithmic : Scale::linear, first);
  for (const Trace& trace : traces) {
    plot.series.push_back(
        {trace.name, Series::Style::marks, static_cast<int>(plot.series.size()), trace.points});
    std::erase_if(plot.series.back().points,
                  [](const Point& point) { return !point.y.is_finite(); });
    for (const Point& point : trace.points) {
      section.data.push_back({{"board", trace.problem.model.name()},
                              {"moves", piece_of(trace.problem.model)},
                              {"steps", to_string(trace.problem.horizon())},
                              {"traps", point.x},
                              {"value", point.y},
                              {"low", point.low},
                              {"high", point.high},
                              {"log10", log10_of(point.y), kLog10}});
    }
  }
  section.svg = plot.svg();
  return section;
}

/// From the corner towards the middle, since the far side of a board often mirrors the near one.
std::set<std::uint64_t> start_picks(const Model& model, std::uint64_t starts) {
  if (starts > kMostTraces) {
    const auto [rows, cols, layers] = model.extent();
    if (std::cmp_less(starts, std::int64_t{rows} * cols * layers)) return {0, 1, starts / 2};
    return {0, 1,
            static_cast<std::uint64_t>((std::int64_t{rows / 2} * cols + cols / 2) * layers +
                                       layers / 2)};
  }
  std::set<std::uint64_t> picks;
  while (picks.size() < starts) picks.insert(picks.size());
  return picks;
}

std::string trace_name(const Case& problem, bool names_the_piece) {
  std::string name = "from " + start_of(problem);
  if (has_labels(problem.model) && name == "from init") return short_name(problem.model);
  if (has_labels(problem.model)) name = short_name(problem.model) + " " + name;
  return names_the_piece ? piece_of(problem.model).substr(0, 30) + " on " + name : name;
}

}  // namespace

std::vector<std::int64_t> evenly_spaced(std::int64_t last, std::int64_t most) {
  const std::int64_t gaps = std::min(last, most - 1);
  std::vector<std::int64_t> numbers{0};
  for (std::int64_t i = 1; i <= gaps; ++i) numbers.push_back(last * i / gaps);
  return numbers;
}

void Trace::add(Horizon horizon, Point point) {
  point.x = horizon.length();
  if (horizon.is_ever()) {
    ever = point;
  } else {
    points.push_back(point);
  }
}

Horizon last_drawn(const Steps& steps) { return steps.finite().value_or(steps).longest(); }

namespace {

/// Behind marks it is plain, and only the first is named.
Series exact_line(const Trace& trace, int colour, bool is_one_problem,
                  const std::vector<Point>& exact) {
  if (trace.points.empty() && !(is_one_problem && trace.ever))
    return {trace.name, Series::Style::dashed, colour, exact};
  const std::string name = trace.problem.model.sampling() ? "mean of the layouts drawn" : "exact";
  return {colour == 0 ? name : "", Series::Style::line, -1, exact};
}

}  // namespace

void add_survival_figure(Page& page, const std::vector<Trace>& traces, const std::string& caption,
                         const FigureSources& sources) {
  const Case& first = traces.front().problem;
  const Model& model = first.model;
  Section section{first.quantity().is_total() ? "total" : "survival", wording_for(first).title,
                  caption};
  Plot plot = plot_of(axis_name(model), Scale::linear, first);
  std::vector<Series> lines;
  const bool is_one_problem = traces.front().problem == traces.back().problem;
  const double last =
      last_step_of(std::span(traces).first(is_one_problem ? 1 : traces.size()), sources);
  bool is_cut = false;
  std::vector<std::vector<Point>> truths;
  for (const Trace& trace : traces) {
    const auto colour = static_cast<int>(&trace - traces.data());
    add_rows(section, trace.problem, trace.name, trace.points);
    if (!trace.points.empty())
      plot.series.push_back({trace.name, Series::Style::marks, colour, trace.points});
    if (is_one_problem && colour > 0) continue;
    truths.push_back(trace.answers);
    if (!can_solve(trace.problem.model, sources)) {
      add_rows(section, trace.problem, "accepted answer", trace.answers);
      if (!trace.answers.empty())
        lines.push_back({"accepted answer", Series::Style::line, -1, trace.answers});
      continue;
    }

    const double own_last = std::min(trace.problem.horizon().length(), last);
    const std::vector<Point> exact =
        exact_points(trace.problem, lengths_up_to(own_last, model), sources);
    if (trace.answers.empty()) truths.back() = exact;
    is_cut |= exact.empty() || exact.back().x < own_last;
    add_rows(section, trace.problem, "exact", exact);
    lines.push_back(exact_line(trace, colour, is_one_problem, exact));
  }
  // Lines are drawn first, so that they do not cover the marks.
  plot.series.insert(plot.series.begin(), lines.begin(), lines.end());
  if (plot.series.empty()) return;
  section.caption += add_levels(section, plot, traces, last) + misses_text(traces, truths);
  section.svg = plot.svg();
  if (is_cut) section.caption += " The exact curve stops where it would take too long to draw.";
  page.sections.push_back(section);
}

std::optional<Section> first_passage_figure(const std::vector<Trace>& traces) {
  Section section{"first-passage", "When the walk ends",
                  "The chance that the walk is lost, or reaches a target, in exactly each step. "
                  "Steps in which it cannot end are not drawn."};
  Plot plot{"step", Scale::linear, "chance of ending in that step", Scale::logarithmic};
  for (const Trace& trace : traces) {
    add_rows(section, trace.problem, trace.name, trace.points);
    std::vector<Point> possible = trace.points;
    std::erase_if(possible, [](const Point& point) { return point.y.is_zero(); });
    if (!possible.empty())
      plot.series.push_back(
          {trace.name, Series::Style::marks, static_cast<int>(&trace - traces.data()), possible});
  }
  if (plot.series.empty()) return std::nullopt;
  section.svg = plot.svg();
  return section;
}

void list_points(Section& section, std::string_view series, const std::vector<Point>& points,
                 std::string_view x_name, std::string_view y_name) {
  for (const Point& point : points) {
    section.data.push_back({{"series", series},
                            {x_name, point.x},
                            {y_name, significant(point.y, 6)},
                            {"low", significant(point.low, 6)},
                            {"high", significant(point.high, 6)}});
  }
}

Section cases_section(std::vector<Fields> rows, std::uint64_t all) {
  std::string caption = "All of them.";
  if (rows.size() < all)
    caption =
        fmt::format("The first {} of {}; `format csv` writes them all.", rows.size(), grouped(all));
  return {"cases", "Cases", caption, std::move(rows)};
}

CaseSample::CaseSample(const Grid& grid)
    : steps_(grid.steps), starts_(count_cases(grid) / grid.steps.size()) {
  const std::vector<Model> models = models_of(grid);
  names_pieces_ = has_several_pieces(models);
  names_boards_ = models.front().name() != models.back().name();
  const std::size_t picks = std::min(models.size(), kMostTraces);
  for (std::size_t pick = 1; pick <= picks; ++pick) {
    const Model& model = models[models.size() * pick / picks - 1];
    const StartList starts(model, grid.starts);
    for (const std::uint64_t index :
         start_picks(model, starts_ > kMostTraces && picks > 1 ? 1 : starts.size())) {
      const Case problem{model, starts.part(index, 1).front(), {last_drawn(steps_), grid.quantity}};
      traces_.push_back({problem, trace_name(problem, names_pieces_)});
    }
  }
  const std::size_t horizons = names_pieces_ || names_boards_ ? 1 : 4;
  for (std::size_t pick = 1; models.front().sampling() && pick <= horizons; ++pick)
    density_horizons_.push_back(steps_.horizon((steps_.size() - 1) * pick / horizons));
}

void CaseSample::add_density_point(const Case& problem, Point point) {
  const Model& model = problem.model;
  auto trace = std::ranges::find_if(densities_, [&](const Trace& known) {
    return known.problem.horizon() == problem.horizon() &&
           known.problem.model.name() == model.name() &&
           (!names_pieces_ || piece_of(known.problem.model) == piece_of(model));
  });
  if (trace == densities_.end()) {
    if (densities_.size() == kPaletteSize) return;
    std::string name = after_text(problem.horizon());
    if (names_boards_) name = model.name() + " " + name;
    if (names_pieces_) name = piece_of(model).substr(0, 30) + " " + name;
    trace = densities_.insert(densities_.end(), {problem, name});
  }
  if (trace->problem.start != problem.start) return;
  point.x = parse_probability(field_text(model, "traps").value_or("")).value_or(0.0);
  trace->points.push_back(point);
}

void CaseSample::add_point(const Case& problem, Point point) {
  sweep_.add(problem, point);
  if (std::ranges::count(density_horizons_, problem.horizon()) > 0)
    add_density_point(problem, point);
  const bool is_ever = problem.horizon().is_ever();
  if (is_ever && ends_.size() < kMostEnds && !is_on_a_board(problem.model) &&
      (problem.model.constants().empty() || problem.model.start_count() > 1))
    ends_.emplace_back(Trace{problem, trace_name(problem, false)}).add(problem.horizon(), point);
  for (Trace& trace : traces_) {
    if (!is_same_start(trace.problem, problem)) continue;
    const std::size_t index = steps_.index_of(problem.horizon());
    // An odd stride, for walks on a board often end only in even steps, or only in odd ones.
    if (index % ((1 + steps_.size() / kMostPoints) | 1U) == 0 || index + 1 >= steps_.finite_size())
      trace.add(problem.horizon(), point);
  }
}

void CaseSample::add_value(Probability value, const std::optional<LayoutInterval>& over_layouts) {
  const LayoutInterval ends = over_layouts.value_or(LayoutInterval{value, value});
  is_over_layouts_ |= ends.low != ends.high;
  least_ = std::min(least_.value_or(ends.low), ends.low);
  most_ = std::max(most_, ends.high);
}

std::string CaseSample::range_text(int digits, double confidence, std::string_view unit) const {
  if (least_ == most_) return fmt::format("is {}{}", to_string(most_, digits), unit);
  const Probability least = least_.value_or(0.0);
  if (is_over_layouts_) {
    const RoundedEstimate ends = rounded(least, least, most_);
    return fmt::format("lies from {} to {}{} on average over all layouts, with {} confidence{}",
                       ends.low, ends.high, unit, percent_text(confidence),
                       cases_ > 1 ? " in each case" : "");
  }
  const int shown = digits_to_tell_apart(least, most_, 3);
  const auto text = [&](Probability value) {
    return traces_.front().problem.quantity().is_total() ? count_text(value, shown)
                                                         : to_string(value, shown);
  };
  return fmt::format("runs from {} to {}{}", text(least), text(most_), unit);
}

std::string CaseSample::subject() const {
  Case only = traces_.front().problem;
  only.question.horizon = steps_.longest();
  if (starts_ * steps_.size() == 1) return "For the " + case_in_message(only);
  const Quantity& quantity = only.quantity();
  return "Over " + counted(cases_, "case") +
         (quantity.is_total() ? " with the reward " + verbatim(in_quotes(quantity.reward().name()))
                              : "");
}

Draft CaseSample::draft(Page page, std::string caption, FigureSources sources,
                        bool are_estimates) const {
  if (!steps_.finite())
    caption = traces_.front().problem.model.has_rates()
                  ? "By the built-in exact solver, at each time."
                  : "By the built-in exact solver, after each number of steps.";
  if (traces_.size() != starts_)
    caption += fmt::format(" It shows {} of the {}.", traces_.size(), counted(starts_, "start"));
  return [*this, page = std::move(page), caption = std::move(caption), sources = std::move(sources),
          are_estimates] {
    Page whole = page;
    sweep_.add_to(whole, sources, are_estimates);
    const std::size_t before = whole.sections.size();
    // Curves that nobody asked for would only crowd the figures of a sweep.
    if (before == page.sections.size() || steps_.finite())
      add_survival_figure(whole, traces_, caption, sources);
    const bool has_curves = whole.sections.size() > before;
    if (ends_.size() > (has_curves ? 1U : 0U)) whole.add(starts_figure(ends_, starts_));
    whole.add(density_figure(densities_));
    if (are_estimates) whole.add(deviation_figure(traces_, sources));
    add_survival_map(whole, traces_.back().problem, sources, steps_.has_ever());
    whole.sections.push_back(cases_section(rows_, cases_));
    return whole;
  };
}

}  // namespace knightwalk::report_detail
