#include "sim/src/ever/doubling.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace knightwalk::sim_detail {
namespace {

/// Doubles below this count as 0, so that no product is subnormal.
constexpr double kLeastInASlice = 0x1p-500;

/// The exponent of the first slice's length, of which each time is a multiple.
int first_exponent(std::span<const double> times, double fastest) {
  const auto shortest = std::ranges::upper_bound(times, 0.0);
  const int by_time = (shortest == times.end() ? 0 : std::ilogb(*shortest)) - 64;
  return fastest > 0 ? std::min(by_time, -std::ilogb(fastest) - 54) : by_time;
}

/// What becomes of the weight on each state within a slice of time. A row has a share for each
/// state, and then the parts of a Worth that have left them.
template <class Number>
class Slice {
 public:
  using Parts = std::array<Number, 5>;

  Slice(std::span<const Departures> states, Probability length)
      : size_(states.size()), width_(size_ + kOwn), rows_(size_ * width_) {
    for (std::size_t state = 0; state < size_; ++state) {
      const auto put = [&](std::size_t column, Probability rate) {
        if constexpr (kIsDouble) {
          rows_[state * width_ + column] = (rate * length).to_double();
        } else {
          rows_[state * width_ + column] = rate * length;
        }
      };
      for (const Departures::Share& share : states[state].shares) put(share.to, share.weight);
      const Worth& own = states[state].own;
      std::size_t column = size_;
      for (const Probability rate : {own.ended, own.gain, own.loss, own.beyond})
        put(column++, rate);
      rows_[state * width_ + state] = 1;
    }
    scale_rows();
  }

  void double_up() {
    std::vector<Number> twice(rows_.size());
    for (std::size_t state = 0; state < size_; ++state) {
      Number* const sums = &twice[state * width_];
      const Number* const first = &rows_[state * width_];
      std::copy(first + size_, first + width_, sums + size_);
      for (std::size_t via = 0; via < size_; ++via) {
        const Number share = first[via];
        if (share == 0) continue;
        const Number* const second = &rows_[via * width_];
        for (std::size_t i = 0; i < width_; ++i) sums[i] += share * second[i];
      }
    }
    rows_.swap(twice);
    scale_rows();
  }

  /// Puts the slice before the time that `later` is for. Its last part is the weight still going.
  void precede(std::vector<Parts>& later) const {
    std::vector<Parts> all(size_);
    for (std::size_t state = 0; state < size_; ++state) {
      const Number* const row = &rows_[state * width_];
      std::copy(row + size_, row + width_, all[state].begin());
      for (std::size_t to = 0; to < size_; ++to) {
        for (std::size_t part = 0; part <= kOwn; ++part)
          all[state][part] += row[to] * later[to][part];
      }
    }
    later.swap(all);
  }

 private:
  static constexpr bool kIsDouble = std::is_same_v<Number, double>;
  static constexpr std::size_t kOwn = 4;

  void scale_rows() {
    for (auto row = rows_.begin(); row != rows_.end(); row += static_cast<std::ptrdiff_t>(width_)) {
      Number sum{};
      for (std::size_t i = 0; i <= size_; ++i) sum += row[i];
      for (std::size_t i = 0; i < width_; ++i) {
        row[i] /= sum;
        if constexpr (kIsDouble) row[i] = row[i] < kLeastInASlice ? 0 : row[i];
      }
    }
  }

  std::size_t size_;
  std::size_t width_;
  std::vector<Number> rows_;
};

/// Each time is the sum of the slices of its binary digits.
template <class Number>
std::vector<std::vector<Worth>> by_doubling(std::span<const Departures> states,
                                            std::span<const double> times, int first,
                                            const Progress& progress) {
  Slice<Number> slice(states, Probability::scaled(1, first));
  std::vector found(times.size(),
                    std::vector(states.size(), typename Slice<Number>::Parts{0, 0, 0, 0, 1}));
  const int last = times.back() > 0 ? std::ilogb(times.back()) : first;
  for (int exponent = first; exponent <= last; ++exponent) {
    progress(static_cast<double>(exponent - first) / (last - first + 1));
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (std::fmod(std::ldexp(times[i], -exponent), 2) >= 1) slice.precede(found[i]);
    }
    if (exponent < last) slice.double_up();
  }
  std::vector<std::vector<Worth>> all(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    for (const auto& [ended, gain, loss, beyond, going] : found[i])
      all[i].push_back({gain, loss, ended, beyond, going});
  }
  return all;
}

}  // namespace

std::vector<std::vector<Worth>> follow_until(
    std::span<const Departures> states, std::span<const double> times, const Progress& progress,
    const std::function<Probability(const Worth&)>& size_of) {
  Probability fastest;
  Probability richest = 1;
  for (const Departures& state : states) {
    Probability leaving = state.own.ended;
    for (const Departures::Share& share : state.shares) leaving += share.weight;
    fastest = std::max(fastest, leaving);
    richest = std::max(richest, (state.own.gain + state.own.loss) * times.back());
  }
  const int first = first_exponent(times, fastest.to_double());
  std::vector<std::vector<Worth>> all = by_doubling<double>(states, times, first, progress);
  // What doubles drop in a slice is dropped once for each such slice of the time.
  const Probability least =
      richest * kLeastInASlice * Probability::scaled(times.back(), 80 - first);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] > 0 &&
        std::ranges::any_of(all[i], [&](const Worth& worth) { return size_of(worth) < least; }))
      return by_doubling<Probability>(states, times, first, progress);
  }
  return all;
}

double doublings(std::span<const double> times, double fastest) {
  return times.back() > 0 ? std::ilogb(times.back()) - first_exponent(times, fastest) : 0;
}

}  // namespace knightwalk::sim_detail
