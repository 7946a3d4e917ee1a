#include "sim/src/random/binomial.hpp"

#include <bit>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::sim_detail {
namespace {

// The one choice for which the last of 1,024 layers ends at the top of the curve.
constexpr double kTailFrom = 4.038849846109504;
constexpr double kHeightAtTail = 0.0002869639270833275;
constexpr double kLayerArea = 0.001226324646353088;

/// log((x + more - 1)! / (x - 1)!) - more * (log(x) - 1), in which no large terms are left.
double log_rise(double x, double more) {
  return (x + more - 0.5) * portable_log1p(more / x) + stirling_rest(x + more) - stirling_rest(x);
}

/// The logarithm of the odds of a win, times (trials - mode + 1) / (mode + 1).
double slope_at(std::uint64_t trials, std::uint64_t part, std::uint64_t whole, std::uint64_t mode) {
  // The products wrap, but their difference is small, and so comes out exact.
  const auto tilt =
      static_cast<std::int64_t>(part * (trials - mode + 1) - (whole - part) * (mode + 1));
  return portable_log1p(static_cast<double>(tilt) /
                        (static_cast<double>(whole - part) * static_cast<double>(mode + 1)));
}

/// The logarithm of the chance of `mode` + `offset` wins, over that of `mode`.
double log_chance_ratio(std::uint64_t trials, std::uint64_t mode, double slope, double offset) {
  return offset * slope - log_rise(static_cast<double>(mode + 1), offset) -
         log_rise(static_cast<double>(trials - mode + 1), -offset);
}

std::uint64_t by_coins(std::uint64_t trials, RandomWords& random) {
  std::uint64_t wins = 0;
  for (; trials > 64; trials -= 64) wins += std::popcount(random.next());
  return trials == 0 ? 0 : wins + std::popcount(random.next() >> (64 - trials));
}

[[gnu::cold]] bool is_kept(std::uint64_t mode, std::int64_t beyond, double log_scale, double luck) {
  return static_cast<std::uint64_t>(beyond) < mode &&
         portable_log1p(-luck) <= log_scale + log_chance_ratio(2 * mode - 1, mode,
                                                               slope_at(2 * mode - 1, 1, 2, mode),
                                                               static_cast<double>(beyond));
}

/// Fair trials, of which an even number is an odd number and one coin.
///
/// For 2m - 1 trials, the chance of lying k beyond either mode is at most exp(-k (k + 1) / m) of
/// the mode's. With sigma^2 = m / 2 and sigma from 8, a normal curve that is wider by 1/4 and
/// higher by 0.3 / sigma covers that, and up to z = 4 it wastes under 8 / sigma.
std::uint64_t by_normal(std::uint64_t trials, RandomWords& random, const HalfNormal& half_normal) {
  const std::uint64_t mode = (trials + 1) / 2;
  const double sigma = std::sqrt(static_cast<double>(static_cast<std::int64_t>(mode)) / 2);
  while (true) {
    const double z = half_normal(random);
    const std::uint64_t word = random.next();
    const auto beyond = static_cast<std::int64_t>(z * (sigma + 0.25));
    const double luck = RandomWords::fraction_of(word);
    if ((z < 4 && luck * sigma > 8) || is_kept(mode, beyond, z * z / 2 - 0.3 / sigma, luck)) {
      const std::uint64_t downwards = 0 - ((word >> 1U) & 1U);
      return mode + (beyond ^ downwards) + (word & ~trials & 1U);
    }
  }
}

}  // namespace

const HalfNormal& HalfNormal::shared() {
  static const HalfNormal layers;
  return layers;
}

HalfNormal::HalfNormal() : width_{kLayerArea / kHeightAtTail, kTailFrom}, floor_{0, kHeightAtTail} {
  for (std::size_t layer = 2; layer < kLayers; ++layer) {
    floor_[layer] = floor_[layer - 1] + kLayerArea / width_[layer - 1];
    width_[layer] = std::sqrt(-2 * portable_log(floor_[layer]));
  }
  floor_[kLayers] = 1;
}

std::optional<double> HalfNormal::on_the_rim(std::size_t layer, double x,
                                             RandomWords& random) const {
  if (layer > 0) {
    const double height = floor_[layer] + random.fraction() * (floor_[layer + 1] - floor_[layer]);
    return portable_log(height) < -x * x / 2 ? std::optional(x) : std::nullopt;
  }
  while (true) {
    const double beyond = -portable_log(random.fraction()) / kTailFrom;
    if (-2 * portable_log(random.fraction()) > beyond * beyond) return kTailFrom + beyond;
  }
}

std::uint64_t Binomial::operator()(std::uint64_t trials, std::uint64_t part, std::uint64_t whole) {
  std::uint64_t losers = 0;
  split({&trials, 1}, {&losers, 1}, part, whole);
  return trials;
}

void Binomial::split(std::span<std::uint64_t> trials, std::span<std::uint64_t> losers,
                     std::uint64_t part, std::uint64_t whole) {
  const auto draw_each = [&](auto draw) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const std::uint64_t all = trials[i];
      trials[i] = draw(all);
      losers[i] = all - trials[i];
    }
  };
  if (2 * part < whole) {
    draw_each([&](std::uint64_t all) { return below_half(all, part, whole); });
  } else if (2 * part > whole) {
    draw_each([&](std::uint64_t all) { return all - below_half(all, whole - part, whole); });
  } else {
    RandomWords random = random_;  // A copy can stay in registers.
    draw_each([&](std::uint64_t all) {
      return all < 256 ? by_coins(all, random) : by_normal(all, random, *half_normal_);
    });
    random_ = random;
  }
}

/// For few wins: the gaps between them are geometric.
std::uint64_t Binomial::by_gaps(std::uint64_t trials, double p) {
  if (trials == 0) return 0;
  const double log_of_losing = portable_log1p(-p);
  auto left = static_cast<double>(trials);
  for (std::uint64_t wins = 0;; ++wins) {
    left -= std::floor(portable_log(random_.fraction()) / log_of_losing) + 1;
    if (left < 0) return wins;
  }
}

/// Hörmann's transformed rejection, BTRS (1993), with his names for its constants.
template <class Slope>
std::uint64_t Binomial::by_rejection(std::uint64_t trials, double p, std::uint64_t mode,
                                     double centre, Slope slope) {
  const double sigma = std::sqrt(static_cast<double>(trials) * p * (1 - p));
  const double b = 1.15 + 2.53 * sigma;
  const double a = -0.0873 + 0.0248 * b + 0.01 * p;
  while (true) {
    const double u = random_.fraction() - 0.5;
    const double v = random_.fraction();
    const double us = 0.5 - std::abs(u);
    const double offset = std::floor((2 * a / us + b) * u + centre);
    if (us < 0.07 || v > 0.92 - 4.2 / b) {
      // Strictly inside by doubles, since above 2^53 they round.
      if (offset <= -static_cast<double>(mode + 1)) continue;
      if (offset >= static_cast<double>(trials - mode + 1)) continue;
      const double height = v * (2.83 + 5.1 / b) * sigma / (a / (us * us) + b);
      if (portable_log(height) > log_chance_ratio(trials, mode, slope(), offset)) continue;
    }
    return mode + static_cast<std::int64_t>(offset);
  }
}

std::uint64_t Binomial::below_half(std::uint64_t trials, std::uint64_t part, std::uint64_t whole) {
  const double p = static_cast<double>(part) / static_cast<double>(whole);
  if (static_cast<double>(trials) * p < 10) return by_gaps(trials, p);
  const std::uint64_t rest = trials % whole;
  const std::uint64_t mode_of_rest = (rest + 1) * part / whole;
  const std::uint64_t mode = trials / whole * part + mode_of_rest;
  return by_rejection(trials, p, mode,
                      static_cast<double>(rest) * p - static_cast<double>(mode_of_rest) + 0.5,
                      [=] { return slope_at(trials, part, whole, mode); });
}

std::uint64_t Binomial::with_chance(std::uint64_t trials, double chance) {
  if (chance == 0.5) return (*this)(trials, 1, 2);
  if (static_cast<double>(trials) * chance < 10) return by_gaps(trials, chance);
  const ExactProduct peak = exact_product(trials + 1, chance);
  return by_rejection(trials, chance, peak.whole, peak.fraction - chance + 0.5, [=] {
    return portable_log1p((peak.fraction + chance - 1) /
                          ((1 - chance) * static_cast<double>(peak.whole + 1)));
  });
}

ExactProduct exact_product(std::uint64_t count, double chance) {
  const double rough = static_cast<double>(count) * chance;
  if (rough < 0.5) return {0, rough};
  // The chance is a whole number of 64 bits, over 2^64 and this power of two.
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::frexp(chance, &exponent) * 0x1p64);
  const auto shift = static_cast<unsigned>(-exponent);
  std::uint64_t high = 0;
  const std::uint64_t low = hwy::Mul128(count, digits, &high);
  const std::uint64_t whole = high >> shift;
  return {whole,
          (static_cast<double>(high - (whole << shift)) + static_cast<double>(low) * 0x1p-64) /
              static_cast<double>(std::uint64_t{1} << shift)};
}

}  // namespace knightwalk::sim_detail
