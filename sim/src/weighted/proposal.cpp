#include "sim/src/weighted/proposal.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace knightwalk::sim_detail {
namespace {

constexpr unsigned kCodeBits = Guide::kMantissaBits;

/// Makes each code's exponent a small one, counted from `range` below the best. A place that is
/// worse than that counts as only that much worse.
void scale_to_the_best(std::span<Guide::Code> codes, Guide::Code range) {
  const Guide::Code best = *std::max_element(codes.begin(), codes.end()) >> kCodeBits;
  for (Guide::Code& code : codes) {
    if (code == 0) continue;
    code = (1 + range - std::min(range, best - (code >> kCodeBits))) << kCodeBits |
           code % (1U << kCodeBits);
  }
}

double value_of_scaled(std::uint64_t code) {
  const std::uint64_t mantissa = 1U << kCodeBits | code % (1U << kCodeBits);
  return code == 0 ? 0 : static_cast<double>(mantissa << (code >> kCodeBits));
}

}  // namespace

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
  const std::span<const std::uint32_t> offsets = window_.offsets();
  for (std::size_t move = 0; move < offsets.size(); ++move)
    codes_[move] = guide_.at(level, place + offsets[move]);
  scale_to_the_best(codes_, 24);
  const auto [entry, is_new] = row_of_codes_.try_emplace(codes_);
  if (!is_new) return entry->second;

  const auto guide_of = [&](std::size_t move) { return value_of_scaled(codes_[move]); };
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

void Proposal::draw_uniform_starts(std::int64_t steps, std::span<std::uint32_t> places,
                                   std::span<double> weights, RandomWords& random) {
  const std::size_t level = guide_.level_for(steps);
  if (level == 0) {
    for (std::uint32_t& place : places) place = window_.any_open_place(random);
    return;
  }
  if (std::exchange(start_level_, level) != level) {
    Codes codes(window_.open().size());
    for (std::uint32_t place = 0; place < codes.size(); ++place)
      codes[place] = guide_.at(level, place);
    // The sum over 1e8 cells must stay well within 64 bits.
    scale_to_the_best(codes, 20);
    start_sums_.assign(1, 0);
    for (const Guide::Code code : codes)
      start_sums_.push_back(start_sums_.back() + static_cast<std::uint64_t>(value_of_scaled(code)));
  }
  const std::uint64_t sum = start_sums_.back();
  const double mean =
      static_cast<double>(sum) / static_cast<double>(window_.problem().board.open_cells());
  for (std::size_t i = 0; i < places.size(); ++i) {
    // If no walk can survive, any open cell will do.
    if (sum == 0) {
      places[i] = window_.any_open_place(random);
      continue;
    }
    const auto next = std::upper_bound(start_sums_.begin(), start_sums_.end(), random.below(sum));
    places[i] = static_cast<std::uint32_t>(next - start_sums_.begin() - 1);
    weights[i] = mean / static_cast<double>(*next - *std::prev(next));
  }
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
