#include "sim/src/weighted/proposal.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace knightwalk::sim_detail {

Proposal::Proposal(Window window, Guide guide)
    : window_(std::move(window)),
      guide_(std::move(guide)),
      table_(window_.offsets().size()),
      rows_(guide_.levels()),
      codes_(window_.offsets().size()),
      chances_(codes_.size()) {
  forget_rows();
}

void Proposal::forget_rows() {
  for (std::vector<std::uint32_t>& rows : rows_) rows.assign(window_.open().size(), 0);
  row_of_codes_.clear();
  table_.clear();
  // Row 0 stands for none.
  table_.add_row(std::array{1.0}, [](std::size_t) { return Outcome{}; });
}

std::uint32_t Proposal::make_row(std::size_t level, std::uint32_t place) {
  constexpr unsigned kBits = Guide::kMantissaBits;
  // A place that is worse than the best by more than this power of two counts as that much worse.
  constexpr Guide::Code kRange = 24;
  const std::span<const std::uint32_t> offsets = window_.offsets();
  for (std::size_t move = 0; move < offsets.size(); ++move)
    codes_[move] = guide_.at(level, place + offsets[move]);
  const Guide::Code best = *std::max_element(codes_.begin(), codes_.end()) >> kBits;
  for (Guide::Code& code : codes_) {
    if (code != 0)
      code =
          (1 + kRange - std::min(kRange, best - (code >> kBits))) << kBits | code % (1U << kBits);
  }
  const auto [entry, is_new] = row_of_codes_.try_emplace(codes_);
  if (!is_new) return entry->second;

  const auto guide_of = [&](std::size_t move) {
    const std::uint64_t code = codes_[move];
    return code == 0 ? 0
                     : static_cast<double>((1U << kBits | code % (1U << kBits)) << (code >> kBits));
  };
  const Moves& moves = window_.problem().moves;
  for (std::size_t move = 0; move < offsets.size(); ++move)
    chances_[move] = moves.list()[move].weight * guide_of(move);
  const double sum = std::accumulate(chances_.begin(), chances_.end(), 0.0);
  if (sum == 0)
    return entry->second = table_.add_row(std::array{1.0}, [](std::size_t) { return Outcome{}; });
  const double mean = sum / static_cast<double>(moves.total_weight());
  return entry->second = table_.add_row(chances_, [&](std::size_t move) {
    return Outcome{mean / guide_of(move), offsets[move]};
  });
}

void Proposal::step(std::int64_t steps_left, std::span<std::uint32_t> places,
                    std::span<double> weights, RandomWords& random) {
  constexpr std::size_t kMostBytes = 1U << 26U;
  if (table_.bytes() > kMostBytes) forget_rows();
  const std::size_t level = guide_.level_for(steps_left);
  std::uint32_t* const rows = rows_[level].data();
  // A copy stays in registers.
  RandomWords words = random;
  for (std::size_t i = 0; i < places.size();) {
    const auto slots = table_.view();
    for (; i < places.size() && rows[places[i]] != 0; ++i) {
      const Outcome& outcome = slots.draw(rows[places[i]], words.next());
      places[i] += outcome.offset;
      weights[i] *= outcome.factor;
    }
    if (i < places.size()) rows[places[i]] = make_row(level, places[i]);
  }
  random = words;
}

}  // namespace knightwalk::sim_detail
