#include "sim/src/counts/half_normal.hpp"

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::sim_detail {

namespace {

// The one choice for which the last of 1,024 layers ends at the top of the curve.
constexpr double kTailFrom = 4.038849846109504;
constexpr double kHeightAtTail = 0.0002869639270833275;
constexpr double kLayerArea = 0.001226324646353088;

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

}  // namespace knightwalk::sim_detail
