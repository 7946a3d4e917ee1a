#include "exact/src/markov/powers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>

#include "exact/src/markov/classes.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk::exact_detail {

namespace {

using Matrix = std::vector<PreciseVector>;

constexpr double kBytesPerPrecise = 72;

/// `matrix` times each column of `columns`, which has a row for each state too.
Matrix product(const Matrix& matrix, const Matrix& columns) {
  Matrix result(matrix.size(), PreciseVector(columns.front().size(), precise(0)));
  mpf_class term = precise(0);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t via = 0; via < matrix.size(); ++via) {
      if (sgn(matrix[row][via]) == 0) continue;
      for (std::size_t col = 0; col < result[row].size(); ++col) {
        if (sgn(columns[via][col]) == 0) continue;
        term = matrix[row][via] * columns[via][col];
        result[row][col] += term;
      }
    }
  }
  return result;
}

/// The one factor by which every state fell, if it is sure enough to be applied that many times.
///
/// The matrix has no negative entry, so the least and the greatest factor of one period bound those
/// of all later periods (Collatz and Wielandt).
std::optional<mpf_class> settled_rate(const PreciseVector& before, const PreciseVector& after,
                                      std::int64_t periods) {
  mpf_class least = precise(1);
  mpf_class most = precise(0);
  mpf_class rate = precise(0);
  for (std::size_t state = 0; state < before.size(); ++state) {
    if (sgn(before[state]) == 0) continue;
    rate = after[state] / before[state];
    if (rate < least) least = rate;
    if (rate > most) most = rate;
  }
  rate = (most - least) * periods * 1e18;
  return rate <= least ? std::optional(most) : std::nullopt;
}

class Follower {
 public:
  Follower(const MoveGraph& component, const Steps& steps, const TakeSurvival& take)
      : room_(&component),
        steps_(&steps),
        take_(&take),
        now_(component.states(), precise(1)),
        next_(now_) {
    for (const auto& edges : component.edges) {
      step_seconds_ += kSecondsPerPreciseTerm * static_cast<double>(edges.size() + 1);
    }
  }

  void run(double patience, const Progress& progress) {
    const std::int64_t period = common_period(*room_);
    const double squaring = squaring_seconds(static_cast<double>(room_->states()), steps_->last());
    while (walk_to(step_ + 8 + step_ / 8)) {
      const auto done = static_cast<double>(step_);
      const auto left = static_cast<double>(steps_->last() - step_);
      if (progress) progress(done / std::min(done + left, done + patience / 20));
      if (period <= step_) {
        const PreciseVector before = now_;
        if (!walk_to(step_ + period)) return;
        if (const auto rate = settled_rate(before, now_, steps_->last() / period)) {
          return extrapolate(*rate, period);
        }
      }
      if (std::min(done, left) * step_seconds_ > squaring) return square(progress);
      if (done > patience && std::min(squaring, left * step_seconds_) > kMaxSeconds) give_up();
    }
  }

 private:
  void advance() {
    mpf_class term = precise(0);
    for (std::size_t state = 0; state < now_.size(); ++state) {
      next_[state] = 0;
      for (const MoveGraph::Edge edge : room_->edges[state]) {
        if (edge.weight != 1) term = now_[edge.to] * edge.weight;
        next_[state] += edge.weight != 1 ? term : now_[edge.to];
      }
      next_[state] /= room_->total_weight;
    }
    now_.swap(next_);
    ++step_;
  }

  /// Hands over the listed steps on the way. Returns whether any are left.
  bool walk_to(std::int64_t step) {
    while (true) {
      if (step_ == (*steps_)[listed_]) (*take_)(listed_++, now_, precise(1));
      if (listed_ == steps_->size()) return false;
      if (step_ >= step) return true;
      advance();
    }
  }

  void extrapolate(const mpf_class& rate, std::int64_t period) {
    mpf_class factor = precise(1);
    for (std::int64_t phase = 0; phase < period; ++phase, advance()) {
      for (std::size_t listed = listed_; listed < steps_->size(); ++listed) {
        const std::int64_t ahead = (*steps_)[listed] - step_;
        if (ahead < 0 || ahead % period != 0) continue;
        mpf_pow_ui(factor.get_mpf_t(), rate.get_mpf_t(), ahead / period);
        (*take_)(listed, now_, factor);
      }
    }
  }

  /// The listed steps that lie too far past the one before them to walk there.
  [[nodiscard]] std::vector<std::int64_t> distant_steps() const {
    const auto states = static_cast<double>(room_->states());
    const double leap_seconds = squaring_seconds(states, steps_->last()) / states;
    std::vector<std::int64_t> distant;
    std::int64_t previous = step_;
    for (const std::int64_t step : steps_->list().subspan(listed_)) {
      if (static_cast<double>(step - previous) * step_seconds_ > leap_seconds)
        distant.push_back(step);
      previous = step;
    }
    return distant;
  }

  void square(const Progress& progress) {
    const std::size_t states = room_->states();
    const std::vector<std::int64_t> distant = distant_steps();
    require_memory(
        kBytesPerPrecise * static_cast<double>(states * (2 * states + 2 * distant.size())),
        "the method markov", "list fewer steps, or choose a smaller board");
    Matrix power(states, PreciseVector(states, precise(0)));
    Matrix columns(states);
    for (std::size_t state = 0; state < states; ++state) {
      for (const MoveGraph::Edge edge : room_->edges[state]) power[state][edge.to] += edge.weight;
      for (mpf_class& entry : power[state]) entry /= room_->total_weight;
      columns[state].assign(distant.size(), now_[state]);
    }

    const std::uint64_t farthest = distant.empty() ? 0 : distant.back() - step_;
    const auto bits = static_cast<unsigned>(std::bit_width(farthest));
    for (unsigned bit = 0; bit < bits; ++bit) {
      if (progress) progress(static_cast<double>(bit) / static_cast<double>(bits));
      if (bit > 0) power = product(power, power);
      Matrix moved = product(power, columns);
      for (std::size_t col = 0; col < distant.size(); ++col) {
        if (((distant[col] - step_) >> bit) % 2 == 0) continue;
        for (std::size_t row = 0; row < states; ++row) columns[row][col].swap(moved[row][col]);
      }
    }

    for (std::size_t col = 0; col < distant.size(); ++col) {
      while ((*steps_)[listed_] < distant[col]) walk_to((*steps_)[listed_]);
      for (std::size_t row = 0; row < states; ++row) now_[row] = columns[row][col];
      step_ = distant[col];
    }
    walk_to(steps_->last());
  }

  [[noreturn]] void give_up() const {
    throw TooExpensive(
        fmt::format(
            "the method markov cannot vouch for any digit: parts of the board decay at different "
            "rates, and its {} states are too many to square",
            grouped(room_->states())),
        fmt::format("the method simd takes up to {} steps", grouped(kMaxStepsOneByOne)));
  }

  const MoveGraph* room_;
  const Steps* steps_;
  const TakeSurvival* take_;
  PreciseVector now_;
  PreciseVector next_;
  std::int64_t step_ = 0;
  std::size_t listed_ = 0;
  double step_seconds_ = 0;
};

}  // namespace

void follow(const MoveGraph& component, const Steps& steps, double patience,
            const TakeSurvival& take, const Progress& progress) {
  Follower(component, steps, take).run(patience, progress);
}

double squaring_seconds(double states, std::int64_t steps) {
  constexpr double kMostStates = 2'000;
  if (states > kMostStates) return std::numeric_limits<double>::infinity();
  return kSecondsPerPreciseTerm * states * states * states *
         static_cast<double>(std::bit_width<std::uint64_t>(steps));
}

}  // namespace knightwalk::exact_detail
