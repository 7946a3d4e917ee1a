// What the commands add to the results that they hand to a writer.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "knightwalk/base/pace.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "library/src/commands/table.hpp"

namespace knightwalk {
namespace {

/// Nothing if they would take too long.
std::vector<Curve<Probability>> quick_curves(const Batch& batch, const Machine& machine) {
  constexpr double kMostSeconds = 3;
  try {
    if (!is_quick_to_list(batch.model, batch.steps.longest()) ||
        solve_seconds(batch, ExactMethod::automatic) > kMostSeconds)
      return {};
    return solve(batch, ExactMethod::automatic, {}, machine);
  } catch (const TooExpensive&) {
    return {};
  }
}

/// It gives up ever first, and then the later steps.
std::vector<Curve<Probability>> affordable_curves(Batch batch, const Machine& machine) {
  std::vector<Curve<Probability>> curves;
  if (batch.steps.has_ever()) curves = quick_curves(batch, machine);
  std::vector<Horizon> steps;
  while (steps.size() < batch.steps.finite_size())
    steps.push_back(batch.steps.horizon(steps.size()));
  for (; curves.empty() && !steps.empty(); steps.resize(steps.size() * 3 / 4, 0)) {
    batch.steps = Steps(steps);
    curves = quick_curves(batch, machine);
  }
  return curves;
}

}  // namespace

FigureSources figure_sources(const Machine& machine) {
  return {
      .exact_curves = [machine](const Batch& batch) { return affordable_curves(batch, machine); },
      .coverage = exact_coverage,
      .interval = [](Tally tally) { return confidence_interval(tally); },
      .rounding_bound = table_rounding};
}

Output library_detail::with_sources(Output output, const Machine& machine) {
  output.sources = figure_sources(machine);
  return output;
}

void library_detail::remark(const Output& output, std::string_view sentence) {
  output.remarks.get() << spelled(sentence, output.spelling) << '\n';
}

Progress library_detail::with_pace_advice(const Progress& progress, const Output& output,
                                          double long_seconds, std::string_view advice) {
  // The pace is dropped once the advice is given.
  return [=, &output, pace = std::make_shared<std::optional<Pace>>(Pace()),
          watch = Stopwatch()](double done) {
    if (*pace) {
      const double seconds = watch.seconds();
      (*pace)->record(seconds, done);
      const std::optional<double> left =
          seconds > 5 ? (*pace)->seconds_left(seconds) : std::nullopt;
      if (left && seconds + *left > long_seconds) {
        *pace = std::nullopt;
        remark(output,
               fmt::format("At this pace there may be {} left. {}", duration_text(*left), advice));
      }
    }
    if (progress) progress(done);
  };
}

std::string library_detail::label_of(const Settings& arguments) {
  std::vector<std::string> words;
  std::ranges::transform(arguments, std::back_inserter(words), as_flag);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace knightwalk
