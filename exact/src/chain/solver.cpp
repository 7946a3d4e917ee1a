// Within a component, the equations are outflow x = b + W x in the rows' own weights. Backwards, b
// is multiplied by the rows' units before, and forwards x is multiplied by them afterwards.
#include "exact/src/chain/solver.hpp"

#include <algorithm>

namespace knightwalk::exact_detail {
namespace {

/// Even a dense component of this size is eliminated within milliseconds.
constexpr State kAlwaysEliminated = 64;

}  // namespace

template <class Number>
void Solver<Number>::solve(std::vector<Number>& values, const Effort& effort) {
  const std::size_t count = equations_->components();
  // The relative errors of the components on a walk's way add up.
  double iterated = 0;
  for (std::size_t i = 0; i < count; ++i)
    iterated += equations_->component(i).size() > kAlwaysEliminated ? 1 : 0;
  const Effort each{effort.progress, effort.threads, effort.error / std::max(1.0, iterated)};
  const bool is_forwards = direction_ == Direction::forwards;
  for (std::size_t turn = 0; turn < count; ++turn) {
    if (turn % 1024 == 0 && effort.progress) effort.progress(0);
    const Component component = equations_->component(is_forwards ? count - 1 - turn : turn);
    if (component.size() == 1) {
      solve_alone(component.state(0), values);
      continue;
    }
    const auto is_fed = [&](State state) { return has_input(component, state, values); };
    if (std::ranges::none_of(component.states(), is_fed)) continue;
    solve_within(component, values, each);
    if (is_forwards) scatter(component, values);
  }
}

template <class Number>
void Solver<Number>::solve_alone(State state, std::vector<Number>& values) {
  const ExactRow<Number>& row = rows_(state);
  Number& value = values[state];
  if (direction_ == Direction::forwards) {
    value /= row.outflow;
    return scatter({equations_, equations_->places[state], equations_->places[state] + 1}, values);
  }
  Number sum = value * row.unit;
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    if (row.to[i] != state) sum += row.weights[i] * values[row.to[i]];
  }
  value = sum / row.outflow;
}

/// Whether the state's b, or backwards a value beyond the component that it leads to, is not 0.
template <class Number>
bool Solver<Number>::has_input(const Component& component, State state,
                               const std::vector<Number>& values) const {
  const auto counts = [&](State to) { return !component.holds(to) && sgn(values[to]) != 0; };
  return sgn(values[state]) != 0 ||
         (direction_ == Direction::backwards &&
          std::ranges::any_of(equations_->chain().row(state).to, counts));
}

/// Backwards, takes the values beyond the component into its right-hand sides.
template <class Number>
void Solver<Number>::gather(const Component& component, std::vector<Number>& values) {
  for (const State state : component.states()) {
    if (!has_input(component, state, values)) continue;
    const ExactRow<Number>& row = rows_(state);
    values[state] *= row.unit;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (!component.holds(row.to[i])) values[state] += row.weights[i] * values[row.to[i]];
    }
  }
}

/// Forwards, passes on what leaves the component.
template <class Number>
void Solver<Number>::scatter(const Component& component, std::vector<Number>& values) {
  for (const State state : component.states()) {
    const ExactRow<Number>& row = rows_(state);
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (!component.holds(row.to[i])) values[row.to[i]] += row.weights[i] * values[state];
    }
    values[state] *= row.unit;
  }
}

/// Elimination is quick where it keeps the rows short, and is sure however stiff the chain is.
/// Multigrid is quick on nearly all else.
template <class Number>
void Solver<Number>::solve_within(const Component& component, std::vector<Number>& values,
                                  const Effort& effort) {
  constexpr bool kIsExact = std::is_same_v<Number, mpq_class>;
  // Fractions grow as they go, so more would take hours.
  constexpr double kMostWork = kIsExact ? 2e7 : 4e9;
  const auto known = kept_.extract(component.first);
  Methods methods = known ? std::move(known.mapped()) : Methods();
  bool is_eliminated = false;
  if (!kIsExact && component.size() > kAlwaysEliminated) {
    const auto links = static_cast<double>(component.links());
    if (methods.elimination || links < 1000 + 2.5 * component.size())
      is_eliminated = eliminate(component, 1e5 + 10 * links, effort.progress, methods);
    if (!is_eliminated && iterate(component, values, effort, methods)) {
      kept_.emplace(component.first, std::move(methods));
      return;
    }
    methods.refinement.reset();
  }
  if (!is_eliminated && !eliminate(component, kMostWork, effort.progress, methods)) {
    if (kIsExact) {
      throw TooExpensive("the chain is too tangled for fractions without a limit on the steps",
                         "the method markov gives 15 digits");
    }
    throw TooExpensive(
        "no digit can be proved: the chain is too tangled to eliminate its states, and its walks "
        "are too long to iterate",
        "ask for a finite number of steps");
  }
  if (direction_ == Direction::backwards) gather(component, values);
  methods.elimination->solve([&](State index) -> Number& { return values[component.state(index)]; },
                             direction_);
  if (component.size() > kAlwaysEliminated) {
    kept_.emplace(component.first, std::move(methods));
  } else {
    spare_ = std::move(methods.elimination);
  }
}

template <class Number>
bool Solver<Number>::iterate(const Component& component, std::vector<Number>& values,
                             const Effort& effort, Methods& methods) {
  if constexpr (std::is_same_v<Number, LongFloat>) {
    if (!methods.refinement)
      methods.refinement = std::make_unique<Refinement>(component, direction_, effort.threads);
    // Past 1,000 steps, elimination gets about as much time as the iteration.
    const double head_start = 1000 * static_cast<double>(component.links() + component.size());
    const auto go_on = [&](double work) {
      return work < head_start || !eliminate(component, work / 2, effort.progress, methods);
    };
    const auto x = methods.refinement->solve(values, effort.error, effort.progress, go_on);
    for (State index = 0; x && index < x->size(); ++index)
      values[component.state(index)] = (*x)[index];
    return x.has_value();
  } else {
    return false;
  }
}

template <class Number>
bool Solver<Number>::eliminate(const Component& component, double most_work,
                               const Progress& progress, Methods& methods) {
  if (!methods.elimination) {
    if (component.size() > kAlwaysEliminated &&
        !fits_memory(2 * StateElimination<Number>::kBytesPerEntry *
                     static_cast<double>(component.links())))
      return false;
    methods.elimination = spare_ ? std::move(spare_) : std::make_unique<StateElimination<Number>>();
    methods.elimination->load(component, rows_);
  }
  return methods.elimination->run(most_work, progress);
}

template class Solver<LongFloat>;
template class Solver<mpq_class>;

}  // namespace knightwalk::exact_detail
