#include "subjects/src/planted/rates.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::subjects_detail {
namespace {

constexpr std::size_t kMostPlantedStates = 10'000;

/// A chain's rates, by the numbers of its states.
struct RateTable {
  struct Arrow {
    State to = 0;
    double rate = 0;
  };
  using Row = std::vector<Arrow>;

  RateTable(Bug bug, const Model& model, const Question& question)
      : rows(model.extent()[0]),
        kinds(rows.size(), StateKind::lost),
        has_targets(model.has_targets()) {
    if (const std::string_view why = why_not_in_time(bug, model, question); !why.empty())
      throw BadInput("the bug " + std::string(why));
    const Diagram drawn = model.diagram(kMostPlantedStates).value();
    const auto state_of = [&](std::size_t node) {
      return static_cast<State>(drawn.nodes[node].place.row);
    };
    for (std::size_t node = 0; node < drawn.nodes.size(); ++node)
      kinds[state_of(node)] = drawn.nodes[node].kind;
    for (const Diagram::Arrow& arrow : drawn.arrows)
      rows[state_of(arrow.from)].push_back({state_of(arrow.to), arrow.chance});
  }

  static double total_of(const Row& row) {
    return std::transform_reduce(row.begin(), row.end(), 0.0, std::plus(),
                                 std::mem_fn(&Arrow::rate));
  }

  /// Whether a walk that stands there counts.
  [[nodiscard]] bool counts(State state) const {
    return kinds[state] == (has_targets ? StateKind::target : StateKind::open);
  }

  [[nodiscard]] Model model(bool has_rates) const {
    ChainBuilder builder;
    builder.sum_repeats();
    std::vector<State> lost;
    std::vector<State> targets;
    for (State state = 0; state < rows.size(); ++state) {
      for (const Arrow& arrow : rows[state]) builder.add(state, arrow.to, arrow.rate);
      if (kinds[state] != StateKind::open)
        (kinds[state] == StateKind::lost ? lost : targets).push_back(state);
    }
    const Chain chain(std::move(builder).finish(
        rows.size(), {.empty_rows_absorb = true, .has_rates = has_rates}));
    return chain.with_ends(lost, has_targets ? std::optional(targets) : std::nullopt);
  }

  std::vector<Row> rows;
  std::vector<StateKind> kinds;
  bool has_targets;
};

using RatePick = double (*)(const RateTable::Row&);

Solver::Answers with_the_rate(RatePick pick, Batch batch, const RightAnswers& right) {
  RateTable table(Bug::one_rate, batch.model, {batch.steps.horizon(0), batch.quantity});
  for (RateTable::Row& row : table.rows) {
    const double factor = row.empty() ? 1 : pick(row) / RateTable::total_of(row);
    for (RateTable::Arrow& arrow : row) arrow.rate *= factor;
  }
  batch.model = table.model(true);
  return right(batch);
}

/// The transition is drawn first, and then the time from its own rate. So each transition becomes
/// a state, and a state is left at once.
Probability with_the_drawn_rate(const Case& problem) {
  constexpr double kAtOnce = 1e6;
  RateTable table(Bug::one_rate, problem.model, problem.question);
  const Quantity& quantity = problem.quantity();
  if (!problem.start.is_fixed() || (quantity.is_total() && !quantity.reward().is_time()))
    return std::nan("");
  for (std::size_t state = table.rows.size(); state-- > 0;) {
    for (std::size_t i = 0; i < table.rows[state].size(); ++i) {
      const RateTable::Arrow arrow = table.rows[state][i];
      table.rows[state][i] = {static_cast<State>(table.rows.size()), arrow.rate * kAtOnce};
      table.rows.push_back({arrow});
      table.kinds.push_back(StateKind::open);
    }
  }
  return solve(Case{table.model(true), problem.start, problem.question});
}

/// The step is that share of the longest power of ten in which no state's chances pass 1. A more
/// careful program takes the chance to leave from the exponential, and is still wrong.
Solver::Answers in_steps(double share, bool is_careful, const Batch& batch,
                         const RightAnswers& right) {
  RateTable table(Bug::fixed_step, batch.model, {batch.steps.horizon(0), batch.quantity});
  const double longest =
      std::min(1 / batch.model.size().fastest, std::max(batch.steps.times().back(), kLeastTime));
  const auto decade =
      static_cast<std::int64_t>(std::floor(portable_log(longest) / std::numbers::ln10 + 1e-9));
  const double step = times_power_of_ten(share, decade).to_double();
  for (State state = 0; state < table.rows.size(); ++state) {
    RateTable::Row& row = table.rows[state];
    const double events = RateTable::total_of(row) * step;
    const double leaving = is_careful && events > 1e-6 ? 1 - portable_exp(-events) : events;
    for (RateTable::Arrow& arrow : row) arrow.rate *= step * leaving / events;
    row.push_back({state, std::max(0.0, 1 - leaving)});
  }
  Quantity quantity = batch.quantity;
  if (quantity.is_total()) {
    const Reward& reward = quantity.reward();
    std::vector<double> places(table.rows.size());
    for (std::size_t state = 0; state < places.size(); ++state)
      places[state] = reward.of_place(state) * step;
    quantity = {Reward(reward.name(), std::move(places),
                       {reward.transitions().begin(), reward.transitions().end()}),
                quantity.discount() * step};
  }
  const Batch other{table.model(false), batch.starts, batch.steps, quantity};
  return at_other_horizons(other, right, [&](Horizon horizon) {
    return horizon.is_ever() ? horizon
                             : Horizon(std::llround(std::min(horizon.length() / step, 1e18)));
  });
}

RateMistake solved_by(
    const std::function<Solver::Answers(const Batch&, const RightAnswers&)>& faulty) {
  return [faulty](const Case& problem) {
    return faulty(batch_of(problem), [](const Batch& other) { return solve(other); })[0].values[0];
  };
}

}  // namespace

std::string_view why_not_in_time(Bug bug, const Model& model, const Question& question) {
  if (!model.has_rates() || model.size().states > kMostPlantedStates ||
      !model.diagram(kMostPlantedStates) || field_text(model, "first_return") == "1")
    return "needs a listed chain of rates, of up to 10,000 states and without `first_return`";
  if (bug == Bug::late_event && question.quantity.is_total()) return "is one of probabilities";
  const bool shows_for_ever = bug == Bug::one_rate && question.quantity.is_total();
  return question.horizon.is_time() || shows_for_ever ? "" : "needs a finite time in `until`";
}

Solver::Answers with_one_rate(const Batch& batch, const RightAnswers& right) {
  return with_the_rate([](const RateTable::Row& row) { return row.back().rate; }, batch, right);
}

Solver::Answers with_fixed_steps(const Batch& batch, const RightAnswers& right) {
  return in_steps(1, false, batch, right);
}

// No holding time remembers how long it has lasted, so the event is one more draw from the row.
Solver::Answers with_a_late_event(const Batch& batch) {
  const RateTable table(Bug::late_event, batch.model, {batch.steps.horizon(0), batch.quantity});
  Solver::Answers answers;
  distributions(batch, {}, [&](const Distribution& found) {
    if (found.problem.horizon() == batch.steps.horizon(0)) answers.push_back({batch.steps, {}});
    Probability sum;
    for (const Distribution::Place& place : found.places) {
      const RateTable::Row& row = table.rows[place.cell.row];
      double counting = 0;
      for (const RateTable::Arrow& arrow : row) counting += table.counts(arrow.to) ? arrow.rate : 0;
      sum += place.chance * (row.empty() ? (table.counts(place.cell.row) ? 1 : 0)
                                         : counting / RateTable::total_of(row));
    }
    answers.back().values.push_back(found.problem.horizon().is_ever() ? found.survival : sum);
  });
  return answers;
}

Tally walks_with_a_late_event(const Case& problem, std::uint64_t walks, const DrawBelow& below) {
  if (!problem.horizon().is_time()) return count_single_walks(problem, walks, below);
  const RateTable table(Bug::late_event, problem.model, problem.question);
  if (!problem.start.is_fixed()) throw BadInput("the bug late-event needs one state as `start`");
  const auto fraction = [&] {
    return (static_cast<double>(below(std::int64_t{1} << 52)) + 0.5) * 0x1p-52;
  };
  Tally tally{walks, 0};
  for (std::uint64_t walk = 0; walk < walks; ++walk) {
    State at = problem.start.state();
    for (double clock = 0; clock <= problem.horizon().length() && !table.rows[at].empty();) {
      const RateTable::Row& row = table.rows[at];
      const double total = RateTable::total_of(row);
      clock -= portable_log(fraction()) / total;
      double rest = fraction() * total;
      at = std::find_if(row.begin(), row.end() - 1, [&](const auto& arrow) {
             return (rest -= arrow.rate) < 0;
           })->to;
    }
    tally.survivors += table.counts(at) ? 1 : 0;
  }
  return tally;
}

}  // namespace knightwalk::subjects_detail

std::vector<knightwalk::RateMistake> knightwalk::variants_in_time(Bug bug) {
  using namespace subjects_detail;
  std::vector<RateMistake> variants;
  if (bug == Bug::one_rate) {
    const RatePick first = [](const RateTable::Row& row) { return row.front().rate; };
    const RatePick greatest = [](const RateTable::Row& row) {
      return std::ranges::max(row, {}, &RateTable::Arrow::rate).rate;
    };
    variants = {with_the_drawn_rate, solved_by(std::bind_front(with_the_rate, first)),
                solved_by(std::bind_front(with_the_rate, greatest))};
  }
  for (const double share : {1.0, 0.5, 0.1, 0.01}) {
    if (bug != Bug::fixed_step) break;
    variants.push_back(solved_by(std::bind_front(in_steps, share, true)));
    if (share < 1) variants.push_back(solved_by(std::bind_front(in_steps, share, false)));
  }
  return variants;
}
