#include "knightwalk/exact/lifetime.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/sliced_table.hpp"
#include "exact/src/layouts.hpp"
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
      if (lengths[state] == 0) continue;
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
                       const Equations& equations, const Moments& moments) {
  Lifetime found{.median = {}, .decay = moments.decays.empty() ? kUnknown : 0};
  const State first = start.is_uniform() ? 0 : listing.state_of(start);
  mpf_class mean = long_float();
  mpf_class square = long_float();
  std::optional<int> length;
  for (State state = first; state < (start.is_uniform() ? listing.chain.states() : first + 1);
       ++state) {
    const int places = start.is_uniform() ? listing.places(state) : 1;
    if (places == 0) continue;
    found.can_end = found.can_end || fates.can_end[state];
    if (fates.may_last[state]) found.mean = found.variance = HUGE_VAL;
    length =
        length.value_or(fates.lengths[state]) == fates.lengths[state] ? fates.lengths[state] : -1;
    const State place = equations.places[state];
    if (place == Equations::kKnown) continue;
    mean += moments.means[place] * places;
    square += moments.squares[place] * places;
    if (!moments.decays.empty()) found.decay = std::max(found.decay, moments.decays[place]);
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
  const mpf_class variance = square - mean * mean;
  found.variance =
      variance > square * moments.least_variance ? nearest(variance).to_double() : kUnknown;
  return found;
}

/// Names the closed classes that walks from the starts come to.
std::string why_trapped(const Model& model, const Listing& listing, const Fates& fates,
                        std::span<const Start> starts) {
  constexpr std::size_t kMostNamed = 5;
  const Equations reached(listing, starts, fates.may_last);
  std::vector<Cell> places;
  for (const auto& members : Reachability(listing.chain).closed_classes(listing.chain)) {
    if (!listing.place_of || reached.places[members.front()] == Equations::kKnown) continue;
    for (const State state : members) places.push_back(*listing.place_of(state));
  }
  std::ranges::sort(places);
  std::vector<std::string> names;
  for (const Cell place : std::span(places).first(std::min(places.size(), kMostNamed)))
    names.push_back(in_quotes(model.place_text(place)));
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

/// The share of the start's walks that go on. `state` is that of a fixed start.
double share_going(const SlicedTable& table, const Listing& ending, const Start& start,
                   State state) {
  if (start.is_fixed()) return table.at(state).to_double();
  if (start.is_uniform()) {
    return pairwise_sum(0, ending.chain.states(), [&](State each) {
      return table.at(each).to_double() * ending.places(each) / ending.uniform_starts;
    });
  }
  return pairwise_sum(0, start.parts().size(), [&](std::size_t i) {
    const Start::Part& part = start.parts()[i];
    return part.chance * table.at(ending.state_of(part.start)).to_double();
  });
}

/// Takes steps until at most half of the walks go on. Targets count as lost in `ending`.
void add_medians(const Operator& model, const Listing& ending, const std::vector<Start>& starts,
                 std::vector<Lifetime>& found, const Progress& progress) {
  const double longest = std::ranges::max(found, {}, &Lifetime::mean).mean;
  std::vector<Probability> lasting(starts.size());
  if (longest == HUGE_VAL) {
    lasting = over_mixtures(
        starts, [&](const auto& parts) { return chances_for_ever(ending, parts, progress); });
  }
  // The starts whose median is still sought, each with its state.
  std::vector<std::pair<std::size_t, State>> open;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i].lacks_median = lasting[i] < 0.5 + 1e-14;
    if (found[i].lacks_median)
      open.emplace_back(i, starts[i].is_fixed() ? ending.state_of(starts[i]) : 0);
  }
  // A rectangle's cost includes its medians. Elsewhere they may lie 1e30 steps off, so the search
  // takes about a second, or a thousand steps, and gives up where rounding leaves a doubt.
  const bool is_priced = model.is_rectangle();
  const auto work = static_cast<double>(ending.chain.transitions() + 100 + 4 * open.size());
  const double most_steps = is_priced ? HUGE_VAL : std::max(1000.0, 1e9 / work);
  const double tie = is_priced ? 1e-13 : 1e-15;
  const double rounding = is_priced ? 0 : model.rounding(Start::uniform(), 1);

  SlicedTable table(ending.chain, 1);
  for (std::int64_t step = 0; static_cast<double>(step) <= most_steps && !open.empty(); ++step) {
    const auto done = static_cast<double>(step);
    if (progress && step % 64 == 0)
      progress(std::min(1.0, done / std::min(most_steps, longest + 1)));
    const double doubt = std::max(tie, rounding * (done + 1));
    std::erase_if(open, [&](std::pair<std::size_t, State> start) {
      const double excess = share_going(table, ending, starts[start.first], start.second) - 0.5;
      if (excess > doubt) return false;
      Lifetime& lifetime = found[start.first];
      lifetime.lacks_median = excess > -doubt && std::abs(excess) > tie;
      if (!lifetime.lacks_median) lifetime.median = step;
      return true;
    });
    table.step();
  }
}

std::vector<Lifetime> lifetimes_on(const Batch& batch, bool has_medians, const Progress& progress) {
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
  // The moments' memory is free again before the medians take theirs.
  std::vector<Lifetime> found = over_mixtures(batch.starts, [&](const std::vector<Start>& starts) {
    const Equations equations(listing, starts, fates.is_transient);
    const Moments moments = model->moments(equations, fates.lengths, stages.next(1));
    std::vector<Lifetime> all;
    all.reserve(starts.size());
    std::shared_ptr<const std::string> why;
    for (const Start& start : starts) {
      Lifetime& one = all.emplace_back(lifetime_from(start, listing, fates, equations, moments));
      one.lacks_median = one.can_end;
      if (one.mean < HUGE_VAL) continue;
      if (!why)
        why = std::make_shared<std::string>(why_trapped(batch.model, listing, fates, starts));
      one.trapped = why;
    }
    return all;
  });
  listing.chain = listing.chain.with_ends(fates.ends);
  if (has_medians) add_medians(*model, listing, batch.starts, found, stages.next(1));
  return found;
}

Cost lifetime_cost(const Batch& batch) {
  if (has_mixture(batch.starts)) return lifetime_cost(unmixed(batch));
  return operator_of(batch.model, Horizon::ever())->lifetime_cost(batch);
}

double lifetime_seconds(const Batch& batch) {
  require_starts(batch);
  return affordable_seconds(batch, lifetime_cost(batch), "the lifetime",
                            "choose a smaller board or chain");
}

std::vector<Lifetime> lifetimes_with(const Batch& batch, const Progress& progress,
                                     LayoutSpread* spread) {
  std::ignore = lifetime_seconds(batch);
  if (!batch.model.sampling()) return lifetimes_on(batch, true, progress);
  // The layouts' medians do not give that of their mixture.
  const auto solve = [&](const Batch& one, const Progress& part, const Machine& /*own*/) {
    return lifetimes_on(one, false, part);
  };
  return over_layouts(batch, progress, {}, lifetime_cost, solve, spread);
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
  return lifetimes_with(batch, progress, nullptr);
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
    found = lifetimes_with(batch, stages.next(1), &of_means);
    if (batch.model.sampling()) longest = lifetimes_on(without_traps(batch), false, stages.next(0));
  }
  const Curves chances = options.has_steps
                             ? endings_with(batch, stages.next(1), options.machine, &of_chances)
                             : Curves();
  for (std::size_t start = 0; start < found.size(); ++start) {
    const Case whole_life{batch.model, batch.starts[start], Horizon::ever()};
    take({{batch.model, batch.starts[start], 0},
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
