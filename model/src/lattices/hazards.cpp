#include "knightwalk/model/lattice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {

Hazard::Hazard(double chance) : smaller_(chance == 1 ? -0.0 : std::abs(chance)) {
  if (!(chance >= kLeastHazard && chance <= 1) && chance != 0) {
    throw BadInput(fmt::format("{} is no hazard; give a chance from 0 to 1{}", chance,
                               chance > 0 && chance < 1 ? ", and none below 1e-100 but 0" : ""));
  }
  if (chance <= 0.5 || chance == 1) return;
  std::array<char, 24> text{};
  const char* const end = std::to_chars(text.data(), &text.back(), chance).ptr;
  std::int64_t digits = 0;
  std::int64_t power = 1;
  for (const char* digit = &text[2]; digit != end; ++digit, power *= 10)
    digits = digits * 10 + (*digit - '0');
  smaller_ = -static_cast<double>(power - digits) / static_cast<double>(power);
}

Hazard Hazard::unpacked(double packed) {
  Hazard hazard(std::abs(packed));
  hazard.smaller_ = packed;
  return hazard;
}

Hazards::Hazards(std::span<const double> chances) {
  for (std::int64_t index = 0; index < std::ssize(chances); ++index)
    add(index, Hazard(chances[index]));
}

void Hazards::add(std::int64_t index, Hazard hazard) {
  if (hazard.chance() == 0) return;
  if (index < end()) throw BadInput("hazards are out of order; add the cells in reading order");
  bits_.resize(index / 64 + 1);
  before_word_.resize(bits_.size(), static_cast<std::uint32_t>(values_.size()));
  bits_.back() |= std::uint64_t{1} << (index % 64);
  values_.push_back(hazard);
  if (hazard.complement() > 0)
    least_chance_ = std::min({least_chance_, hazard.chance(), hazard.complement()});
  fingerprint_ =
      Fingerprint().add(fingerprint_).add(index).add(std::bit_cast<std::uint64_t>(hazard)).value();
}

double Conductances::checked(double value) {
  if (value == 0) return 0;
  if (value >= kLeast && value <= kGreatest) return value;
  throw BadInput(fmt::format("{} is no conductance; give 0, or a number from {} to {}", value,
                             kLeast, kGreatest));
}

Conductances::Conductances(std::vector<double> values) : values_(std::move(values)) {
  Fingerprint hash;
  for (double& value : values_) {
    value = checked(value);
    hash.add(std::bit_cast<std::uint64_t>(value));
    if (value > 0) least_ = std::min(least_, value);
    greatest_ = std::max(greatest_, value);
  }
  if (greatest_ == 0)
    throw BadInput("every conductance is 0, so no piece could move; give some cell more");
  fingerprint_ = hash.value();
}

std::string to_string(Edges edges, int dimensions) {
  const auto name = [](Boundary rule) { return std::string(name_in(kEdgeRules, rule)); };
  if (edges.are_alike()) return name(edges.rows);
  return name(edges.rows) + ',' + name(edges.cols) +
         (dimensions == 3 ? ',' + name(edges.layers) : "");
}

}  // namespace knightwalk
