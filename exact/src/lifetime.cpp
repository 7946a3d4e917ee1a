#include "knightwalk/exact/lifetime.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "exact/src/chain/equations.hpp"
#include "exact/src/layouts.hpp"
#include "exact/src/medians.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/exact/cases.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// The time over all layouts, from the cost of one. Throws TooExpensive if that is too much.
double affordable_seconds(const Batch& batch, Cost cost, std::string_view job,
                          std::string_view remedy) {
  const double seconds = seconds_over_layouts(batch, cost.seconds);
  require_memory(cost.bytes, job, remedy);
  require_time(seconds, job, remedy);
  return seconds;
}

/// What the graph alone says of the walks from each state.
struct Fates {
  explicit Fates(const Chain& chain)
      : can_end(chain.states()), is_transient(chain.states()), lengths(chain.states(), -1) {
    std::vector<State> leaking;
    for (State state = 0; state < chain.states(); ++state) {
      if (chain.kind(state) != StateKind::open) {
        ends.push_back(state);
        lengths[state] = 0;
      } else if (chain.row(state).leak > 0) {
        leaking.push_back(state);
      }
    }
    leaking.insert(leaking.begin(), ends.begin(), ends.end());
    const Reachability graph(chain);
    for (const State state : graph.nearest_first(std::move(leaking))) {
      can_end[state] = true;
      if (lengths[state] == 0 || chain.has_rates()) continue;
      const Chain::Row row = chain.row(state);
      const int left = row.leak > 0 ? 0 : lengths[row.to.front()];
      if (left >= 0 && std::ranges::all_of(row.to, [&](State to) { return lengths[to] == left; }))
        lengths[state] = left + 1;
    }
    (may_last = can_end).flip();
    may_last = graph.reaching(may_last);
    for (State state = 0; state < chain.states(); ++state)
      is_transient[state] = lengths[state] != 0 && !may_last[state];
  }

  /// The lost states and the targets.
  std::vector<State> ends;
  std::vector<bool> can_end;
  std::vector<bool> may_last;
  /// Whether the mean is finite, and not 0.
  std::vector<bool> is_transient;
  /// The length of every walk from the state, or -1 if they differ. Rounding cannot tell a variance
  /// of 0.
  std::vector<int> lengths;
};

/// A start's lifetime, without its median.
Lifetime lifetime_from(const Start& start, const Listing& listing, const Fates& fates,
                       const Equations& equations, const Moments& moments,
                       std::span<const double> decays) {
  Lifetime found{.median = {}, .decay = decays.empty() ? kUnknown : 0};
  const State first = start.is_uniform() ? 0 : listing.state_of(start);
  LongFloat mean;
  LongFloat square;
  std::optional<int> length;
  for (State state = first; state < (start.is_uniform() ? listing.chain.states() : first + 1);
       ++state) {
    const int places = start.is_uniform() ? listing.places(state) : 1;
    if (places == 0) continue;
    found.can_end = found.can_end || fates.can_end[state];
    if (fates.may_last[state]) found.mean = found.variance = HUGE_VAL;
    length =
        length.value_or(fates.lengths[state]) == fates.lengths[state] ? fates.lengths[state] : -1;
    if (equations.places[state] == Equations::kKnown) continue;
    mean += moments.means[state] * places;
    square += moments.squares[state] * places;
    if (!decays.empty()) found.decay = std::max(found.decay, decays[state]);
  }
  if (found.mean == HUGE_VAL) return found;
  if (start.is_uniform()) {
    mean /= listing.uniform_starts;
    square /= listing.uniform_starts;
  }
  if (square > std::numeric_limits<double>::max())
    throw TooExpensive("the lifetime's variance is above 1e308", "ask exact for a chance instead");
  found.mean = nearest(mean).to_double();
  if (length >= 0) return found;
  const LongFloat variance = square - mean * mean;
  found.variance =
      variance > square * moments.least_variance ? nearest(variance).to_double() : kUnknown;
  return found;
}

/// Names the closed classes that walks from the starts come to.
std::string why_trapped(const Model& model, const Listing& listing, const Fates& fates,
                        std::span<const Start> starts) {
  constexpr std::size_t kMostNamed = 5;
  const std::vector<bool> reached = reached_from(listing, starts, fates.may_last);
  std::vector<Cell> places;
  for (const auto& members : Reachability(listing.chain).closed_classes(listing.chain)) {
    if (!listing.place_of || !reached[members.front()]) continue;
    for (const State state : members) places.push_back(*listing.place_of(state));
  }
  std::ranges::sort(places);
  std::vector<std::string> names;
  for (const Cell place : std::span(places).first(std::min(places.size(), kMostNamed)))
    names.push_back(
        in_quotes(listing.place_text ? listing.place_text(place) : model.place_text(place)));
  if (places.size() > kMostNamed) names.push_back(grouped(places.size() - kMostNamed) + " more");
  std::string where = "states that it never leaves";
  if (names.size() == 1)
    where = fmt::format("the {} {}, which it never leaves", model.place_noun(), names.front());
  if (names.size() > 1) {
    where = fmt::format("the {}s {} and {}, where it stays for ever", model.place_noun(),
                        fmt::join(std::span(names).first(names.size() - 1), ", "), names.back());
  }
  return fmt::format("The mean is inf because a walk can come to {}. {}", where,
                     model.how_to_end_at(places));
}

std::vector<Lifetime> lifetimes_on(const Batch& batch, bool has_medians, const Progress& progress,
                                   const Machine& machine) {
  const OperatorPtr model = operator_of(batch.model, Horizon::ever());
  if (batch.starts.empty() || model->lasts_for_ever().value_or(false)) {
    const auto why = std::make_shared<const std::string>(
        "The mean is inf because the piece never moves. To end the walk, give it another move.");
    return std::vector(batch.starts.size(),
                       Lifetime{HUGE_VAL, HUGE_VAL, std::nullopt, 1, false, false, why});
  }
  Stages stages(progress, has_medians ? 2 : 1);
  Listing listing =
      model->listing(has_mixture(batch.starts) ? unmixed(batch.starts) : batch.starts);
  const Fates fates(listing.chain);
  const std::vector<double> decays = model->decays(listing);
  double longest = 0;
  // The moments' memory is free again before the medians take theirs.
  std::vector<Lifetime> found = over_mixtures(batch.starts, [&](const std::vector<Start>& starts) {
    const Equations equations(listing, starts, fates.is_transient);
    const Moments moments =
        proved_moments(equations, fates.lengths, {stages.next(1), machine.thread_count()});
    for (const State state : equations.states)
      longest = std::max(longest, nearest(moments.means[state]).to_double());
    std::vector<Lifetime> all;
    all.reserve(starts.size());
    std::shared_ptr<const std::string> why;
    for (const Start& start : starts) {
      Lifetime& one =
          all.emplace_back(lifetime_from(start, listing, fates, equations, moments, decays));
      one.lacks_median = one.can_end;
      if (one.mean < HUGE_VAL) continue;
      if (!why)
        why = std::make_shared<std::string>(why_trapped(batch.model, listing, fates, starts));
      one.trapped = why;
    }
    return all;
  });
  listing.chain = listing.chain.with_ends(fates.ends);
  if (has_medians && !batch.model.has_rates())
    add_medians(*model, listing, batch.starts, longest, found,
                {stages.next(1), machine.thread_count()});
  return found;
}

Cost lifetime_cost(const Batch& batch) {
  if (has_mixture(batch.starts)) return lifetime_cost(unmixed(batch));
  return operator_of(batch.model, Horizon::ever())->lifetime_cost(batch);
}

double lifetime_seconds(const Batch& batch) {
  require_starts({batch.model, batch.starts, {Horizon::ever()}});
  return affordable_seconds(batch, lifetime_cost(batch), "the lifetime",
                            "choose a smaller board or chain");
}

std::vector<Lifetime> lifetimes_with(const Batch& batch, const Progress& progress,
                                     const Machine& machine, LayoutSpread* spread) {
  std::ignore = lifetime_seconds(batch);
  if (!batch.model.sampling()) return lifetimes_on(batch, true, progress, machine);
  // The layouts' medians do not give that of their mixture.
  const auto solve = [&](const Batch& one, const Progress& part, const Machine& own) {
    return lifetimes_on(one, false, part, own);
  };
  return over_layouts(batch, progress, machine, lifetime_cost, solve, spread);
}

Cost ending_cost(const Batch& batch) {
  if (has_mixture(batch.starts)) return ending_cost(unmixed(batch));
  return operator_of(batch)->table_cost(batch, Sought::ending);
}

double ending_seconds(const Batch& batch) {
  constexpr std::string_view kJob = "the distribution of the lifetime";
  if (batch.steps[0] == 0) throw BadInput("no walk ends in step 0; list steps from 1");
  require_steps_one_by_one(batch.steps.last(), kJob);
  require_starts(batch);
  return affordable_seconds(batch, ending_cost(batch), kJob,
                            "ask for fewer steps or a smaller board or chain");
}

Curves endings_with(const Batch& batch, const Progress& progress, const Machine& machine,
                    LayoutSpread* spread) {
  std::ignore = ending_seconds(batch);
  std::vector<std::int64_t> steps_before;
  for (const std::int64_t step : batch.steps.list()) steps_before.push_back(step - 1);
  const auto solve = [before = Steps(steps_before)](const Batch& one, const Progress& part,
                                                    const Machine& own) {
    Curves curves =
        operator_of(one)->table({one.model, one.starts, before}, Sought::ending, part, own);
    for (Curve<Probability>& curve : curves) curve.steps = one.steps;
    return curves;
  };
  return over_layouts(batch, progress, machine, ending_cost, solve, spread);
}

/// The chances of each step are cheap where the mean may be out of reach, and must not wait for it.
bool leaves_out_the_mean(const Batch& batch, const LifetimeOptions& options) {
  constexpr double kMostStates = 50'000;
  return options.has_steps && !has_decay(batch.model) && batch.model.size().states > kMostStates;
}

}  // namespace

bool has_decay(const Model& model) { return operator_of(model, 0)->is_rectangle(); }

std::vector<Lifetime> lifetimes(const Batch& batch, const Progress& progress) {
  return lifetimes_with(batch, progress, {}, nullptr);
}

Lifetime lifetime(const Model& model, const Start& start) {
  return lifetimes({model, {start}}).front();
}

Lifetime lifetime(const Board& board, const Moves& moves, const Start& start) {
  return lifetime(Model(board, moves), start);
}

std::vector<Curve<Probability>> ending_chances(const Batch& batch, const Progress& progress,
                                               const Machine& machine) {
  return endings_with(batch, progress, machine, nullptr);
}

double lifetime_cases_seconds(const Batch& batch, const LifetimeOptions& options) {
  return (leaves_out_the_mean(batch, options) ? 0 : lifetime_seconds(batch)) +
         (options.has_steps ? ending_seconds(batch) : 0);
}

void lifetime_cases(const Batch& batch, const LifetimeOptions& options,
                    const std::function<void(const LifetimeCase&)>& take,
                    const Progress& progress) {
  Stages stages(progress, options.has_steps ? 2 : 1);
  LayoutSpread of_means;
  LayoutSpread of_chances;
  std::vector found(batch.starts.size(), Lifetime{kUnknown, kUnknown, {}, kUnknown, true, true});
  std::vector<Lifetime> longest = found;
  if (!leaves_out_the_mean(batch, options)) {
    found = lifetimes_with(batch, stages.next(1), options.machine, &of_means);
    if (batch.model.sampling())
      longest = lifetimes_on(without_traps(batch), false, stages.next(0), options.machine);
  }
  const Curves chances = options.has_steps
                             ? endings_with(batch, stages.next(1), options.machine, &of_chances)
                             : Curves();
  for (std::size_t start = 0; start < found.size(); ++start) {
    const Case whole_life{batch.model, batch.starts[start], Horizon::ever()};
    take({{batch.model, batch.starts[start], batch.model.horizon_at(0)},
          found[start],
          std::nullopt,
          of_means.interval(whole_life, start, options.confidence, longest[start].mean)});
    for (std::size_t step = 0; options.has_steps && step < batch.steps.size(); ++step) {
      const Case problem = batch.problem(start, step);
      take({problem, found[start], chances[start].values[step],
            of_chances.interval(problem, start * batch.steps.size() + step, options.confidence,
                                1.0)});
    }
  }
}

}  // namespace knightwalk
