#include "sim/src/ever/walk_sums.hpp"

#include <algorithm>
#include <cmath>

#include "sim/src/ever/ends.hpp"

namespace knightwalk::sim_detail {

std::vector<Sample> WalkSums::samples(const Case& longest, std::uint64_t walks) const {
  const Quantity& quantity = longest.quantity();
  const auto count = static_cast<double>(walks);
  std::vector<Sample> all;
  Sums settled;
  for (std::size_t i = 0; i < at_.size(); ++i) {
    settled.add(from_[i].totals.value(), from_[i].squares.value());
    const double total = settled.totals.value() + at_[i].totals.value();
    const double squares = settled.squares.value() + at_[i].squares.value();
    all.push_back(
        quantity.is_total()
            ? Sample{.walks = walks, .estimate = total / count, .mean_square = squares / count}
            : Sample::of(Tally{walks, static_cast<std::uint64_t>(total)}));
  }
  if (is_endless) {
    all.back().estimate = HUGE_VAL;
  } else if (cut_off > 0) {
    const auto of_the_rest = [&](double of_any_walk, double of_a_step) {
      const double by_length = quantity.is_total() ? longest_mean_length(longest.model) : 1;
      return of_a_step == 0 ? 0 : cut_off / count * std::min(of_any_walk, by_length * of_a_step);
    };
    const bool is_total = quantity.is_total();
    all.back().undecided = {
        of_the_rest(-longest.least(), is_total ? -quantity.reward().least() : 0),
        of_the_rest(longest.most(), is_total ? quantity.reward().most() : 1)};
  }
  return all;
}

void record(const Sample& sample, const Block& block, std::size_t listed, BlockResult& found) {
  if (sample.survivors) {
    found.add_survivors(listed, *sample.survivors);
    const double cut_off = sample.undecided.above.to_double() * static_cast<double>(sample.walks);
    if (cut_off > 0) found.add_survivors(block.slot(Layer::above, listed), std::llround(cut_off));
    return;
  }
  found.estimates.resize(block.width());
  found.estimates[listed] = sample.estimate;
  found.estimates[block.slot(Layer::above, listed)] = sample.undecided.above;
  found.estimates[block.slot(Layer::below, listed)] = sample.undecided.below;
  found.estimates[block.slot(Layer::size, listed)] = sample.mean_square.value_or(0);
}

}  // namespace knightwalk::sim_detail
