// Solves a chain's equations in fractions, or in long floats to a proved relative error.
#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <utility>

#include "exact/src/chain/equations.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Gaussian elimination in the form of Grassmann, Taksar and Heyman, which never subtracts. So its
/// relative error is at most a few times the unknowns cubed, in units of the last bit, however long
/// a walk lasts (O'Cinneide, 1993). States with few neighbours go first, which keeps the rows
/// short.
template <class Number>
class StateElimination {
 public:
  static constexpr double kBytesPerEntry = 160;

  explicit StateElimination(const Equations& equations) : nodes_(equations.states.size()) {
    for (State place = 0; place < nodes_.size(); ++place) {
      const WholeRow row = equations.row(place);
      const std::span<const State> to = equations.chain->row(equations.states[place]).to;
      mpz_class leaving = row.total;
      for (std::size_t i = 0; i < to.size(); ++i) {
        const State next = equations.places[to[i]];
        if (next == Equations::kKnown) continue;
        leaving -= row.weights[i];
        add(place, next, quotient<Number>(row.weights[i], row.total));
      }
      nodes_[place].leaving = quotient<Number>(leaving, row.total);
    }
    for (State place = 0; place < nodes_.size(); ++place) queue_.emplace(work_of(place), place);
  }

  /// Goes on until it has done that many products in all, or memory runs short. Returns whether it
  /// has finished.
  bool run(double most_work, const Progress& progress) {
    while (order_.size() < nodes_.size()) {
      const auto [work, place] = queue_.top();
      // A state is queued again whenever its work changes.
      if (nodes_[place].is_done || work != work_of(place)) {
        queue_.pop();
        continue;
      }
      if (work_ + work > most_work) return false;
      if (work_ + work >= next_poll_) {
        if (!fits_memory(2 * kBytesPerEntry * (entries_ + work))) return false;
        if (progress)
          progress(static_cast<double>(order_.size()) / static_cast<double>(nodes_.size()));
        next_poll_ = work_ + 1e5;
      }
      work_ += work + 1;
      eliminate(place);
    }
    return true;
  }

  /// Once it has finished.
  [[nodiscard]] std::vector<Number> solve(std::vector<Number> b, Direction direction) const {
    if (direction == Direction::forwards) return solve_forwards(std::move(b));
    for (const State place : order_) {
      for (const auto& entry : nodes_[place].multipliers) b[entry.first] += entry.second * b[place];
    }
    for (std::size_t turn = order_.size(); turn-- > 0;) {
      const State place = order_[turn];
      for (const auto& entry : nodes_[place].row) b[place] += entry.second * b[entry.first];
      b[place] /= nodes_[place].leaving;
    }
    return b;
  }

 private:
  struct Node {
    /// The chances to other unknowns.
    std::map<State, Number> row;
    /// The chance to leave the unknowns. Once it is done, the chance to leave this one.
    Number leaving = quotient<Number>(0, 1);
    /// It keeps those that are done, unlike their count.
    std::vector<State> predecessors;
    std::size_t predecessor_count = 0;
    std::vector<std::pair<State, Number>> multipliers;
    bool is_done = false;
  };

  /// The same two factors, transposed.
  [[nodiscard]] std::vector<Number> solve_forwards(std::vector<Number> b) const {
    for (const State place : order_) {
      b[place] /= nodes_[place].leaving;
      for (const auto& entry : nodes_[place].row) b[entry.first] += entry.second * b[place];
    }
    for (std::size_t turn = order_.size(); turn-- > 0;) {
      const State place = order_[turn];
      for (const auto& entry : nodes_[place].multipliers) b[place] += entry.second * b[entry.first];
    }
    return b;
  }

  [[nodiscard]] double work_of(State place) const {
    return static_cast<double>(nodes_[place].predecessor_count * nodes_[place].row.size());
  }

  /// A loop is left out, since what it lacks of 1 is the sum of the rest.
  void add(State from, State to, const Number& chance) {
    if (from == to) return;
    const auto [entry, is_new] = nodes_[from].row.try_emplace(to, chance);
    if (!is_new) {
      entry->second += chance;
      return;
    }
    nodes_[to].predecessors.push_back(from);
    ++nodes_[to].predecessor_count;
    ++entries_;
  }

  void eliminate(State place) {
    Node& node = nodes_[place];
    const Number leaving_all = node.leaving;
    for (const auto& entry : node.row) node.leaving += entry.second;
    Number product = leaving_all;
    for (const State from : std::exchange(node.predecessors, {})) {
      if (nodes_[from].is_done) continue;
      const Number multiplier = nodes_[from].row.extract(place).mapped() / node.leaving;
      for (const auto& entry : node.row)
        add(from, entry.first, product = multiplier * entry.second);
      nodes_[from].leaving += multiplier * leaving_all;
      node.multipliers.emplace_back(from, multiplier);
      queue_.emplace(work_of(from), from);
    }
    for (const auto& entry : node.row) {
      --nodes_[entry.first].predecessor_count;
      queue_.emplace(work_of(entry.first), entry.first);
    }
    node.is_done = true;
    order_.push_back(place);
  }

  using Candidate = std::pair<double, State>;
  std::vector<Node> nodes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::vector<State> order_;
  double entries_ = 0;
  double work_ = 0;
  double next_poll_ = 0;
};

/// Gauss-Seidel iteration in doubles, refined by residuals in long floats.
///
/// That the values have stopped changing proves nothing. The proof is this: (I - A) has an inverse
/// with no negative entry. So if (I - A) z >= c / 2, and no residual is above d c, then no error is
/// above 2 d z. The same holds for its transpose.
class Refinement {
 public:
  Refinement(const Equations& equations, Direction direction, double sweeps,
             const Progress& progress)
      : equations_(&equations),
        is_forwards_(direction == Direction::forwards),
        sweeps_left_(sweeps),
        progress_(&progress) {
    const double discounted = mpq_class(1 - equations.discount_factor).get_d();
    for (const State state : equations.states) {
      const Chain::Row row = equations.chain->row(state);
      double leaving = row.leak;
      for (std::size_t i = 0; i < row.to.size(); ++i)
        leaving += row.to[i] != state ? row.weights[i] / row.total : 0;
      leaving_.push_back(discounted + factor_ * leaving);
    }
  }

  std::optional<LongVector> solve(const LongVector& b, double error) {
    const Doubles scale = iterate(doubles_of(b), nullptr, 1e-9);
    const auto is_in_range = [](double value) { return value > 1e-250 && value < 1e250; };
    if (scale.empty() || !std::all_of(scale.begin(), scale.end(), is_in_range)) return std::nullopt;
    Doubles c(scale.size());
    for (std::size_t i = 0; i < c.size(); ++i) c[i] = leaving_[i] * scale[i];
    const double gain = proved_gain(c, scale);
    if (!(gain < 1e12)) return std::nullopt;

    LongVector x = long_floats_of(scale);
    for (int round = 0; round < 12; ++round) {
      const Doubles residual = residual_of(b, x);
      const double worst = largest_ratio(residual, c);
      // The factor allows for the scale being only near the solution.
      if (4 * worst * gain <= error)
        return is_near(x, scale) ? std::optional(std::move(x)) : std::nullopt;
      const Doubles change =
          iterate(residual, &scale, std::max(error / gain / 16, worst * gain * 1e-14));
      if (change.empty()) break;
      for (std::size_t i = 0; i < x.size(); ++i) x[i] += change[i];
    }
    return std::nullopt;
  }

 private:
  using Doubles = std::vector<double>;

  static Doubles doubles_of(const LongVector& values) {
    Doubles doubles(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) doubles[i] = nearest(values[i]).to_double();
    return doubles;
  }

  static LongVector long_floats_of(const Doubles& values) {
    LongVector longer;
    longer.reserve(values.size());
    for (const double value : values) longer.push_back(long_float(value));
    return longer;
  }

  static double largest_ratio(const Doubles& above, const Doubles& below) {
    double most = 0;
    for (std::size_t i = 0; i < above.size(); ++i) {
      if (!(below[i] > 1e-270)) return HUGE_VAL;  // A residual might have underflowed.
      most = std::max(most, std::abs(above[i]) / below[i]);
    }
    return most;
  }

  static bool is_near(const LongVector& x, const Doubles& scale) {
    return std::equal(x.begin(), x.end(), scale.begin(),
                      [](const mpf_class& value, double near) { return value > near / 2; });
  }

  /// The largest 2 z / scale, or infinity if no z is found.
  double proved_gain(const Doubles& c, const Doubles& scale) {
    const Doubles z = iterate(c, &scale, 0.1);
    if (z.empty()) return HUGE_VAL;
    const double worst = largest_ratio(residual_of(long_floats_of(c), long_floats_of(z)), c);
    return worst < 0.5 ? 2 * largest_ratio(z, scale) : HUGE_VAL;
  }

  /// Until no value changes by more than `tolerance` times its scale, or else itself. Empty if the
  /// sweeps run out.
  Doubles iterate(const Doubles& b, const Doubles* scale, double tolerance) {
    Doubles x(b.size());
    // Backwards it holds x again, and forwards what flows into each state from the others.
    Doubles by_state(equations_->chain->states());
    // Either order may be that of the walks.
    for (bool is_changing = true, is_reversed = true; is_changing; is_reversed = !is_reversed) {
      if (--sweeps_left_ < 0) return {};
      if (*progress_) (*progress_)(0);
      is_changing = false;
      for (std::size_t turn = 0; turn < b.size(); ++turn) {
        const std::size_t place = is_reversed ? b.size() - 1 - turn : turn;
        const double old = x[place];
        x[place] = is_forwards_ ? push(place, b[place], old, by_state.data())
                                : pull(place, b[place], by_state.data());
        is_changing |=
            std::abs(x[place] - old) > tolerance * (scale != nullptr ? (*scale)[place] : x[place]);
      }
    }
    return x;
  }

  /// These two give an unknown's next value.
  double pull(std::size_t place, double b, double* values) const {
    const State state = equations_->states[place];
    const Chain::Row row = equations_->chain->row(state);
    values[state] = 0;
    double sum = 0;
    for (std::size_t i = 0; i < row.to.size(); ++i) sum += row.weights[i] * values[row.to[i]];
    return values[state] = (b + factor_ * sum / row.total) / leaving_[place];
  }
  double push(std::size_t place, double b, double old, double* inflows) const {
    const State state = equations_->states[place];
    const Chain::Row row = equations_->chain->row(state);
    const double inflow = inflows[state];
    const double value = (b + inflow) / leaving_[place];
    const double change = factor_ * (value - old) / row.total;
    for (std::size_t i = 0; i < row.to.size(); ++i) inflows[row.to[i]] += row.weights[i] * change;
    inflows[state] = inflow;
    return value;
  }

  /// b + A x - x, or b + x A - x, by the chances as they were written.
  [[nodiscard]] Doubles residual_of(const LongVector& b, const LongVector& x) const {
    Doubles residual(b.size());
    LongVector inflows(is_forwards_ ? b.size() : 0, long_float());
    mpf_class sum = long_float();
    mpf_class term = long_float();
    mpf_class share = long_float();
    for (std::size_t place = 0; place < b.size(); ++place) {
      if (place % 4096 == 0 && *progress_) (*progress_)(0);
      const State state = equations_->states[place];
      const WholeRow row = equations_->row(place);
      const std::span<const State> to = equations_->chain->row(state).to;
      if (is_forwards_) share = x[place] / (term = row.total);
      // A loop is taken off the total beforehand, so that nothing large cancels.
      mpz_class leaving = row.total;
      sum = 0;
      for (std::size_t i = 0; i < to.size(); ++i) {
        const State next = equations_->places[to[i]];
        if (to[i] == state) leaving -= row.weights[i];
        if (to[i] == state || next == Equations::kKnown) continue;
        term = row.weights[i];
        is_forwards_ ? inflows[next] += term *= share : sum += term *= x[next];
      }
      term = leaving;
      sum -= term *= x[place];
      sum /= term = row.total;
      residual[place] = (sum += b[place]).get_d();
      if (is_forwards_) inflows[place] += sum;
    }
    for (std::size_t place = 0; place < inflows.size(); ++place)
      residual[place] = inflows[place].get_d();
    return residual;
  }

  const Equations* equations_;
  bool is_forwards_;
  double factor_ = equations_->discount_factor.get_d();
  /// The chance to leave each state.
  Doubles leaving_;
  double sweeps_left_;
  const Progress* progress_;
};

/// Elimination is quick where it keeps the rows short, and iteration where walks end soon, so the
/// two take turns with ever more time.
class ProvedSolver {
 public:
  ProvedSolver(const Equations& equations, Progress progress)
      : equations_(&equations), progress_(std::move(progress)) {}

  /// The relative `error` must be at least elimination's, which is 1e-32.
  [[nodiscard]] LongVector solve(const LongVector& b, double error,
                                 Direction direction = Direction::backwards) {
    constexpr int kRounds = 7;
    // Iteration does this many products in the time of one of elimination's.
    constexpr double kSpeed = 200;
    constexpr double kFewestSweeps = 5000;
    double transitions = 1;
    for (const State state : equations_->states)
      transitions += static_cast<double>(equations_->chain->row(state).to.size() + 4);
    double swept = 0;
    for (; round_ < kRounds; ++round_) {
      // The products that elimination may take.
      const double work = std::ldexp(3e5, 2 * round_);
      if (!elimination_ && transitions < work &&
          fits_memory(2 * StateElimination<mpf_class>::kBytesPerEntry * transitions))
        elimination_.emplace(*equations_);
      if (elimination_ && elimination_->run(work, progress_))
        return elimination_->solve(b, direction);
      const double sweeps = std::max(kFewestSweeps, kSpeed * work / transitions);
      if (sweeps < 2 * swept) continue;
      swept = sweeps;
      if (auto x = Refinement(*equations_, direction, sweeps, progress_).solve(b, error))
        return *std::move(x);
    }
    throw TooExpensive(
        "no digit can be proved: the chain is too tangled to eliminate its states, and its walks "
        "are too long or too rare to iterate",
        "ask for a finite number of steps");
  }

 private:
  const Equations* equations_;
  Progress progress_;
  std::optional<StateElimination<mpf_class>> elimination_;
  /// Each round allows four times the work of the last.
  int round_ = 0;
};

}  // namespace

LongVector solve_equations(const Equations& equations, const LongVector& b, Direction direction,
                           const Progress& progress) {
  return ProvedSolver(equations, progress).solve(b, equations.error, direction);
}

Moments proved_moments(const Equations& equations, const Progress& progress) {
  constexpr double kError = 1e-26;
  ProvedSolver solver(equations, progress);
  LongVector b(equations.states.size(), long_float(1));
  LongVector means = solver.solve(b, kError);
  for (std::size_t place = 0; place < b.size(); ++place) b[place] = 2 * means[place] - 1;
  return {std::move(means), solver.solve(b, kError), 1e15 * kError};
}

std::vector<mpq_class> solve_equations(const Equations& equations, const std::vector<mpq_class>& b,
                                       Direction direction, const Progress& progress) {
  // The fractions grow as it goes, so more would take hours.
  constexpr double kMostWork = 2e7;
  StateElimination<mpq_class> elimination(equations);
  if (elimination.run(kMostWork, progress)) return elimination.solve(b, direction);
  throw TooExpensive("the chain is too tangled for fractions without a limit on the steps",
                     "the method markov gives 15 digits");
}

template <class Number>
std::function<std::vector<Number>(std::vector<Number>)> eliminated(const Equations& equations,
                                                                   double most_work,
                                                                   const Progress& progress) {
  const auto transitions = static_cast<double>(equations.chain->transitions());
  if (!fits_memory(2 * StateElimination<Number>::kBytesPerEntry * transitions)) return nullptr;
  const auto factors = std::make_shared<StateElimination<Number>>(equations);
  if (!factors->run(most_work, progress)) return nullptr;
  return [factors](std::vector<Number> b) {
    return factors->solve(std::move(b), Direction::forwards);
  };
}
template std::function<LongVector(LongVector)> eliminated(const Equations&, double,
                                                          const Progress&);
template std::function<std::vector<mpq_class>(std::vector<mpq_class>)> eliminated(const Equations&,
                                                                                  double,
                                                                                  const Progress&);

}  // namespace knightwalk::exact_detail
