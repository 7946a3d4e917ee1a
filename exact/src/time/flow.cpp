// Uniformisation: events come at one rate for all values, and each applies the same map. So the
// values at a time are a mean of the map's powers, with Poisson weights.
#include "exact/src/time/flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The first attempt leaves out weights of 2 to the minus this, which serves values down to 1e-30.
constexpr double kUsualCut = 200;
/// Doubles below 2 to the minus this count as 0, since arithmetic on subnormal ones is slow.
constexpr double kFlushedBits = 900;
constexpr double kFlushed = 0x1p-900;
/// Squaring begins with a slice of time in which an event has this chance.
constexpr double kSliceEvents = 1.0 / 64;

/// The counts of events outside which a Poisson weight of at most 2^-cut lies on either side, by
/// Chernoff's bound.
struct EventRange {
  EventRange(double mean, double cut) {
    if (mean == 0) return;
    const auto is_out = [&](double count) {
      const double tilt = count > 0 ? count * portable_log(count / mean) : 0;
      return mean - count + tilt > cut * std::numbers::ln2;
    };
    const auto edge = [&](double inside, double outside) {
      while (std::abs(outside - inside) > 1) {
        const double middle = (inside + outside) / 2;
        (is_out(middle) ? outside : inside) = middle;
      }
      return static_cast<std::int64_t>(outside);
    };
    first = edge(mean, 0) * (is_out(0) ? 1 : 0);
    last = edge(mean, 8 * (mean + cut)) + 1;
  }

  std::int64_t first = 0;
  std::int64_t last = 0;
};

template <class Number>
Number rounded_to(const LongFloat& value) {
  if constexpr (std::is_same_v<Number, double>) {
    return nearest(value).to_double();
  } else if constexpr (std::is_same_v<Number, Probability>) {
    return nearest(value);
  } else {
    return value;
  }
}

/// The map of one event. Rows of about one length are interleaved in slices of four, so that their
/// sums overlap in the processor.
template <class Number>
class EventMap {
 public:
  explicit EventMap(const PreciseMap& map) : rows_(map.size()) {
    std::iota(rows_.begin(), rows_.end(), 0);
    for (std::size_t first = 0; first < map.size(); first += kSorted) {
      std::ranges::stable_sort(
          std::span(rows_).subspan(first, std::min(kSorted, map.size() - first)), {},
          [&](std::uint32_t row) { return map[row].size(); });
    }
    while (rows_.size() % kLanes != 0) rows_.push_back(rows_.back());
    for (std::size_t first = 0; first < rows_.size(); first += kLanes) {
      const std::span slice(&rows_[first], kLanes);
      for (std::size_t i = 0; i < map[slice.back()].size(); ++i) {
        for (const std::uint32_t row : slice) {
          const bool is_term = i < map[row].size();
          indices_.push_back(is_term ? static_cast<std::uint32_t>(map[row][i].index) : row);
          factors_.push_back(is_term ? rounded_to<Number>(map[row][i].factor) : Number{});
        }
      }
      first_.push_back(indices_.size());
    }
  }

  void apply(const Number* before, Number* now, int threads) const {
    const auto some_slices = [&](std::size_t first, std::size_t end) {
      for (std::size_t slice = first, i = first_[first]; slice < end; ++slice) {
        std::array<Number, kLanes> sums{};
        while (i < first_[slice + 1]) {
          for (Number& sum : sums) {
            sum += before[indices_[i]] * factors_[i];
            ++i;
          }
        }
        const std::uint32_t* row = &rows_[slice * kLanes];
        for (Number& sum : sums) {
          if constexpr (std::is_same_v<Number, double>) sum = sum < kFlushed ? 0 : sum;
          now[*row++] = sum;
        }
      }
    };
    const std::size_t slices = first_.size() - 1;
    slices < 2048 ? some_slices(0, slices) : parallel_for(slices, 1024, threads, some_slices);
  }

 private:
  static constexpr std::size_t kLanes = 4;
  static constexpr std::size_t kSorted = 256;

  std::vector<std::uint32_t> rows_;
  std::vector<std::size_t> first_{0};
  std::vector<std::uint32_t> indices_;
  std::vector<Number> factors_;
};

/// The Poisson mean of the wanted values, for one mean count of events. The weights are ratios to
/// the first, and are scaled by their sum, so no exponential is needed.
template <class Number>
class PoissonMean {
 public:
  PoissonMean(const LongFloat& events, double cut)
      : range(nearest(events).to_double(), cut), events_(events) {}

  /// `inverse` is 1 over the next count.
  void add(const std::vector<Number>& values, std::span<const std::size_t> wanted,
           const LongFloat& inverse) {
    sums_.resize(wanted.size());
    const auto weight = rounded_to<Sum>(weight_);
    for (std::size_t i = 0; i < wanted.size(); ++i) sums_[i] += weight * values[wanted[i]];
    total_ += weight_;
    weight_ *= events_ * inverse;
  }

  [[nodiscard]] LongVector finish() {
    const LongFloat scale = 1 / total_;
    LongVector means;
    means.reserve(sums_.size());
    for (const Sum& sum : std::exchange(sums_, {})) means.push_back(LongFloat(sum) * scale);
    return means;
  }

  EventRange range;

 private:
  using Sum = std::conditional_t<std::is_same_v<Number, double>, Probability, Number>;

  LongFloat events_;
  LongFloat weight_ = 1;
  LongFloat total_;
  std::vector<Sum> sums_;
};

/// One pass over the powers serves all the ascending mean counts of `events`.
template <class Number>
std::vector<LongVector> poisson_means(const EventMap<Number>& map, const LongVector& first,
                                      std::span<const std::size_t> wanted,
                                      std::span<const LongFloat> events, double cut,
                                      const Effort& effort) {
  std::vector<PoissonMean<Number>> means;
  for (const LongFloat& mean : events) means.emplace_back(mean, cut);
  std::vector<Number> now(first.size());
  std::ranges::transform(first, now.begin(), rounded_to<Number>);
  std::vector<Number> before = now;
  std::vector<LongVector> found;
  const std::int64_t between_polls = 1 + 100'000 / std::ssize(first);
  for (std::int64_t count = 0; found.size() < means.size(); ++count) {
    if (effort.progress && count % between_polls == 0)
      effort.progress(static_cast<double>(count) /
                      static_cast<double>(means.back().range.last + 1));
    // Bisection may put an edge a count off, so the ranges ascend only nearly.
    const auto is_begun = [&](std::size_t i) {
      return i < means.size() && means[i].range.first <= count + 2;
    };
    if (is_begun(found.size())) {
      const LongFloat inverse = 1 / LongFloat(static_cast<double>(count + 1));
      for (std::size_t i = found.size(); is_begun(i); ++i) means[i].add(now, wanted, inverse);
    }
    while (found.size() < means.size() && means[found.size()].range.last <= count)
      found.push_back(means[found.size()].finish());
    now.swap(before);
    map.apply(before.data(), now.data(), effort.threads);
  }
  return found;
}

/// Whether anything ever flows into each value.
std::vector<bool> are_fed(const PreciseMap& map, const LongVector& first) {
  std::vector<std::vector<std::uint32_t>> readers(map.size());
  std::vector<bool> is_fed(map.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t row = 0; row < map.size(); ++row) {
    for (const PreciseTerm& term : map[row]) readers[term.index].push_back(row);
    is_fed[row] = sgn(first[row]) > 0;
    if (is_fed[row]) open.push_back(row);
  }
  for (std::size_t done = 0; done < open.size(); ++done) {
    for (const std::uint32_t row : readers[open[done]]) {
      if (!is_fed[row]) open.push_back(row);
      is_fed[row] = true;
    }
  }
  return is_fed;
}

double bits_in(const LongFloat& value) {
  const Probability size = nearest(value);
  return static_cast<double>(std::ilogb(size.mantissa()) + size.exponent());
}

/// The bits of the least value above 0, and whether one is 0 although `is_fed(index)`.
std::pair<double, bool> least_of(std::span<const LongVector> found,
                                 std::span<const LongFloat> events, const auto& is_fed) {
  double least = HUGE_VAL;
  bool has_lost_one = false;
  for (std::size_t listed = 0; listed < found.size(); ++listed) {
    for (std::size_t i = 0; i < found[listed].size() && sgn(events[listed]) > 0; ++i) {
      const LongFloat& value = found[listed][i];
      if (sgn(value) > 0) least = std::min(least, bits_in(value));
      has_lost_one |= sgn(value) == 0 && is_fed(i);
    }
  }
  return {least, has_lost_one};
}

/// Uniformisation whose cut follows the values. What it leaves out can only lower them, so if the
/// cut was too coarse for the least, that still shows which cut will do.
std::vector<LongVector> by_events(const PreciseMap& map, const LongVector& first,
                                  std::span<const std::size_t> wanted,
                                  std::span<const LongFloat> events, ExactMethod method,
                                  const Effort& effort) {
  if (events.empty()) return {};
  LongFloat growth = 1;
  double terms = 0;
  for (const std::vector<PreciseTerm>& row : map) {
    for (const PreciseTerm& term : row) growth = std::max(growth, term.factor);
    terms += static_cast<double>(row.size());
  }
  std::vector<bool> is_fed;
  for (double cut = kUsualCut;;) {
    const auto last = static_cast<double>(EventRange(nearest(events.back()).to_double(), cut).last);
    require_time(kSecondsPerPreciseTerm * terms * last / 8, "a value so near 0",
                 "ask for another time");
    const auto in = [&]<class Number>(Number) {
      return poisson_means(EventMap<Number>(map), first, wanted, events, cut, effort);
    };
    std::vector<LongVector> found = method == ExactMethod::markov ? in(LongFloat())
                                    : cut < kFlushedBits          ? in(0.0)
                                                                  : in(Probability());
    // Each of two tiers adds at most a factor of `growth` in each event.
    const double spare = 62 + 2 * bits_in(growth * (last + 1)) + bits_in(last + 1);
    const auto [least, has_lost_one] = least_of(found, events, [&](std::size_t i) -> bool {
      if (is_fed.empty()) is_fed = are_fed(map, first);
      return is_fed[wanted[i]];
    });
    const double needed = std::max(spare - least, has_lost_one ? 4 * cut : 0);
    if (needed <= cut) return found;
    cut = needed + 16;
  }
}

/// A walk has nearly all its events in different slices, so a slice needs few terms. That holds
/// also for a rare walk, once the events are many more than the values.
std::vector<LongVector> by_slices(const PreciseMap& map, const LongVector& first,
                                  std::span<const std::size_t> wanted,
                                  std::span<const LongFloat> events, const Effort& effort) {
  constexpr double kCutOfASlice = 190;
  const EventMap<LongFloat> event(map);
  std::vector<std::size_t> all(map.size());
  std::iota(all.begin(), all.end(), 0);
  const auto after = [&](const LongVector& values, std::span<const std::size_t> some,
                         const LongFloat& mean) {
    return std::move(poisson_means(event, values, some, {&mean, 1}, kCutOfASlice, {}).front());
  };
  PreciseMap slice(map.size());
  for (std::size_t column = 0; column < map.size(); ++column) {
    if (effort.progress) effort.progress(0);
    LongVector unit(map.size());
    unit[column] = 1;
    const LongVector image = after(unit, all, kSliceEvents);
    for (std::size_t row = 0; row < map.size(); ++row) slice[row].push_back({column, image[row]});
  }
  std::vector<std::int64_t> slices;
  for (const LongFloat& mean : events)
    slices.push_back(
        static_cast<std::int64_t>(nearest(mean).to_double() / kSliceEvents * (1 - 0x1p-52)));
  std::vector<LongVector> found = by_squaring(slice, first, slices, effort.progress);
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = after(found[i], wanted, events[i] - static_cast<double>(slices[i]) * kSliceEvents);
  return found;
}

double events_before_slices(double values) { return 16 * values + 64; }

double seconds_by_events(const FlowSize& size, ExactMethod method) {
  if (size.events > kMostEventsOneByOne) return HUGE_VAL;
  const bool is_precise = method == ExactMethod::markov;
  const double width = 50 + 17 * std::sqrt(size.events);
  return (size.events + width) * (size.terms + size.values + 8) *
             (is_precise ? kSecondsPerPreciseTerm : 1e-9) +
         size.times * width * (4e-8 + size.wanted * (is_precise ? kSecondsPerPreciseTerm : 4e-9));
}

double seconds_by_slices(FlowSize size) {
  if (size.events > kMostEventsBySquaring) return HUGE_VAL;
  const auto slices = static_cast<std::int64_t>(size.events / kSliceEvents);
  size.events = std::min(size.events, events_before_slices(size.values));
  return squaring_seconds(size.values, slices + 1) * (1 + size.times / size.values) +
         20 * kSecondsPerPreciseTerm * (size.terms + size.values) * (size.values + size.times) +
         seconds_by_events(size, ExactMethod::markov);
}

}  // namespace

std::vector<LongVector> follow_flow(Flow flow, std::span<const std::size_t> wanted,
                                    std::span<const double> times, ExactMethod method,
                                    const Effort& effort) {
  const LongFloat rate =
      std::max(std::ranges::max(flow.outflows), 1 / LongFloat(std::max(times.back(), kLeastTime)));
  const LongFloat per_event = 1 / rate;
  LongVector events;
  for (const double time : times) events.push_back(rate * as_written<LongFloat>(time));
  FlowSize size{static_cast<double>(flow.first.size()), 0, nearest(events.back()).to_double(),
                static_cast<double>(times.size()), static_cast<double>(wanted.size())};
  PreciseMap& map = flow.inflows;
  std::vector<bool> is_constant(map.size());
  for (std::size_t row = 0; row < map.size(); ++row) {
    is_constant[row] = map[row].empty() && sgn(flow.outflows[row]) == 0;
    size.terms += static_cast<double>(map[row].size());
    for (PreciseTerm& term : map[row]) term.factor *= per_event;
    const LongFloat kept =
        sgn(flow.outflows[row]) == 0 ? 1 : (rate - flow.outflows[row]) * per_event;
    if (sgn(kept) > 0) map[row].push_back({row, kept});
  }
  require_time(flow_cost(size, method).seconds, "this time", kFewerEvents);

  std::size_t near = events.size();
  if (method == ExactMethod::markov && seconds_by_slices(size) < seconds_by_events(size, method))
    near = std::ranges::upper_bound(events, LongFloat(events_before_slices(size.values))) -
           events.begin();
  std::vector<LongVector> found =
      by_events(map, flow.first, wanted, std::span(events).first(near), method,
                {near < events.size() ? Stages(effort.progress, 1).next(0) : effort.progress,
                 effort.threads});
  if (near < events.size()) {
    std::ranges::move(by_slices(map, flow.first, wanted, std::span(events).subspan(near), effort),
                      std::back_inserter(found));
  }
  for (LongVector& values : found) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (is_constant[wanted[i]]) values[i] = flow.first[wanted[i]];
    }
  }
  return found;
}

Cost flow_cost(const FlowSize& size, ExactMethod method) {
  Cost cost{seconds_by_events(size, method),
            100 * size.terms + 200 * size.values + 40 * size.times * (size.wanted + 4)};
  if (method == ExactMethod::markov && seconds_by_slices(size) < cost.seconds)
    cost = {seconds_by_slices(size),
            cost.bytes + size.values * (100 * size.values + 24 * size.times)};
  cost.seconds += 2e-7 * (size.terms + size.values);
  return cost;
}

// A rare walk has an event for each value on its way, beside the usual ones. Each event rounds the
// factors, the products and their sum, and then the mean.
double flow_rounding(const FlowSize& size, double longest_row) {
  return 0x1p-53 * (size.events + size.values + 2) * (longest_row + 8);
}

void require_events(double events, ExactMethod method, std::string_view remedy) {
  const double most = method == ExactMethod::markov ? kMostEventsBySquaring : kMostEventsOneByOne;
  if (events <= most) return;
  throw TooExpensive(fmt::format("the fastest state would have {:.3g} events in that time, and the "
                                 "method {} takes at most {:.0e}",
                                 events, name_in(kExactMethods, method), most),
                     remedy);
}

}  // namespace knightwalk::exact_detail
