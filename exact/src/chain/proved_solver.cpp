#include "exact/src/chain/proved_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knightwalk::exact_detail {
namespace {

/// Gauss-Seidel iteration in doubles, refined by residuals in long floats.
///
/// That the values have stopped changing proves nothing. The proof is this: (I - A) has an inverse
/// with no negative entry. So if (I - A) z >= c / 2, and no residual is above d c, then no error is
/// above 2 d z.
class Refinement {
 public:
  Refinement(const Equations& equations, double sweeps, const Progress& progress)
      : equations_(&equations), sweeps_left_(sweeps), progress_(&progress) {
    for (const State state : equations.states) {
      const Chain::Row row = equations.chain->row(state);
      double leaving = row.leak;
      for (std::size_t i = 0; i < row.to.size(); ++i)
        leaving += row.to[i] != state ? row.weights[i] / row.total : 0;
      leaving_.push_back(leaving);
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
    const std::vector<State>& states = equations_->states;
    Doubles by_state(equations_->chain->states());
    // Either direction may be that of the walks.
    for (bool is_changing = true, is_backwards = true; is_changing; is_backwards = !is_backwards) {
      if (--sweeps_left_ < 0) return {};
      if (*progress_) (*progress_)(0);
      is_changing = false;
      for (std::size_t turn = 0; turn < b.size(); ++turn) {
        const std::size_t place = is_backwards ? b.size() - 1 - turn : turn;
        const Chain::Row row = equations_->chain->row(states[place]);
        const double old = std::exchange(by_state[states[place]], 0);
        double sum = 0;
        for (std::size_t i = 0; i < row.to.size(); ++i) sum += row.weights[i] * by_state[row.to[i]];
        const double value = by_state[states[place]] =
            (b[place] + sum / row.total) / leaving_[place];
        is_changing |=
            std::abs(value - old) > tolerance * (scale != nullptr ? (*scale)[place] : value);
      }
    }
    Doubles x(b.size());
    for (std::size_t place = 0; place < x.size(); ++place) x[place] = by_state[states[place]];
    return x;
  }

  /// b + A x - x, by the chances as they were written.
  [[nodiscard]] Doubles residual_of(const LongVector& b, const LongVector& x) const {
    Doubles residual(b.size());
    mpf_class sum = long_float();
    mpf_class term = long_float();
    for (std::size_t place = 0; place < b.size(); ++place) {
      if (place % 4096 == 0 && *progress_) (*progress_)(0);
      const State state = equations_->states[place];
      const WholeRow row(*equations_->chain, state);
      const std::span<const State> to = equations_->chain->row(state).to;
      // A loop is taken off the total beforehand, so that nothing large cancels.
      mpz_class leaving = row.total;
      sum = 0;
      for (std::size_t i = 0; i < to.size(); ++i) {
        if (to[i] == state) leaving -= row.weights[i];
        if (to[i] == state || equations_->places[to[i]] == Equations::kKnown) continue;
        term = row.weights[i];
        sum += term *= x[equations_->places[to[i]]];
      }
      term = leaving;
      sum -= term *= x[place];
      sum /= term = row.total;
      residual[place] = (sum += b[place]).get_d();
    }
    return residual;
  }

  const Equations* equations_;
  /// The chance to leave each state.
  Doubles leaving_;
  double sweeps_left_;
  const Progress* progress_;
};

}  // namespace

LongVector ProvedSolver::solve(const LongVector& b, double error) {
  constexpr int kRounds = 7;
  // Of iteration's products, to one of elimination's.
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
    if (elimination_ && elimination_->run(work, progress_)) return elimination_->solve(b);
    const double sweeps = std::max(kFewestSweeps, kSpeed * work / transitions);
    if (sweeps < 2 * swept) continue;
    swept = sweeps;
    if (auto x = Refinement(*equations_, sweeps, progress_).solve(b, error)) return *std::move(x);
  }
  throw TooExpensive(
      "no digit can be proved: the chain is too tangled to eliminate its states, and its walks are "
      "too long or too rare to iterate",
      "ask for a finite number of steps");
}

}  // namespace knightwalk::exact_detail
