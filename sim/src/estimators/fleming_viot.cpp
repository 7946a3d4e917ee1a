// A fixed number of walkers, of which each that is lost starts again where a survivor stands. The
// product of the shares that survive each step is unbiased (Del Moral, 2004).
#include <array>
#include <optional>

#include "sim/src/estimators/table.hpp"
#include "sim/src/particles/alias_table.hpp"
#include "sim/src/particles/window.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Moves walkers about a window, and keeps those that land on open cells.
class ParticleStep {
 public:
  explicit ParticleStep(const Problem& problem)
      : window_(problem), alias_(window_.offsets().size()) {
    const std::int64_t total = problem.moves.total_weight();
    std::vector<double> weights;
    for (const Move& move : problem.moves.list()) {
      if (kByteValues % total == 0) {
        by_byte_.insert(by_byte_.end(), move.weight * (kByteValues / total),
                        window_.offsets()[weights.size()]);
      }
      weights.push_back(move.weight);
    }
    alias_.add_row(weights, [&](std::size_t move) { return window_.offsets()[move]; });
  }

  [[nodiscard]] const Window& window() const { return window_; }

  /// Returns how many it has put at the front of `to`.
  std::size_t operator()(std::span<const std::uint32_t> from, std::uint32_t* to,
                         RandomWords& random) const {
    const std::uint8_t* const open = window_.open().data();
    std::size_t kept = 0;
    const auto land = [&](std::uint32_t place) {
      to[kept] = place;
      kept += open[place];
    };
    std::size_t next = 0;
    const std::uint32_t* const by_byte = by_byte_.data();
    for (; !by_byte_.empty() && next + 8 <= from.size(); next += 8) {
      const std::uint64_t word = random.next();
#pragma GCC unroll 8
      for (unsigned byte = 0; byte < 8; ++byte)
        land(from[next + byte] + by_byte[word >> (8 * byte) & 0xFFU]);
    }
    for (const auto moves = alias_.view(); next < from.size(); ++next)
      land(from[next] + moves.draw(0, random.next()));
    return kept;
  }

 private:
  static constexpr std::int64_t kByteValues = 256;

  Window window_;
  AliasTable<std::uint32_t> alias_;
  /// If a byte is enough to draw a move, the offset for each of its values.
  std::vector<std::uint32_t> by_byte_;
};

/// Systematic resampling: the survivors that are copied lie evenly apart, from a random offset.
/// Each is as likely to be copied as with a draw for each of the lost, and the variance is less.
void restart_lost(std::span<std::uint32_t> places, std::size_t kept, RandomWords& random) {
  const std::size_t lost = places.size() - kept;
  if (lost == 0) return;
  // The survivor's number is (offset + i kept) / lost, held as a quotient and a remainder.
  const std::size_t offset = random.below(kept);
  std::size_t survivor = offset / lost;
  std::size_t remainder = offset % lost;
  for (std::uint32_t& place : places.subspan(kept)) {
    place = places[survivor];
    remainder += kept % lost;
    const std::size_t carry = remainder >= lost ? 1 : 0;
    survivor += kept / lost + carry;
    remainder -= carry * lost;
  }
}

void run_fleming_viot(const ParticleStep& take_step, const Block& block, BlockResult& found) {
  const Steps& steps = *block.steps;
  const auto walks = static_cast<double>(block.walks);
  const std::int64_t between_polls = 1 + static_cast<std::int64_t>(1e5 / walks);
  RandomWords random(block.key);
  std::vector<std::uint32_t> places(block.walks);
  std::vector<std::uint32_t> next(block.walks);
  for (std::uint32_t& place : places) place = take_step.window().draw_start(block.start, random);
  Probability estimate = 1;
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed]; ++step) {
      if ((step + 1) % between_polls == 0)
        block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
      const std::size_t kept = take_step(places, next.data(), random);
      if (kept == 0) return;
      estimate *= static_cast<double>(kept) / walks;
      restart_lost(next, kept, random);
      places.swap(next);
    }
    found.estimates.push_back(estimate);
  }
}

Kernel fleming_viot_kernel(const Board& board, const Moves& moves, const Machine& /*machine*/) {
  return [board, moves, take_step = std::optional<ParticleStep>()](const Block& block,
                                                                   BlockResult& found) mutable {
    const Problem longest{board, moves, block.start, block.steps->last()};
    if (!take_step || !take_step->window().serves(longest)) take_step.emplace(longest);
    run_fleming_viot(*take_step, block, found);
  };
}

}  // namespace

Estimator fleming_viot_entry() {
  const auto seconds = [](const RunSize& size) {
    return 1e-6 + (size.walks + 10) * (1 + static_cast<double>(size.problem->steps)) * 1e-9 +
           Window::places_for(*size.problem) * 2e-9 / kEvenRuns;
  };
  const auto bytes = [](const RunSize& size) {
    return 2 * sizeof(std::uint32_t) * size.walks + Window::places_for(*size.problem);
  };
  return {.name = "fleming-viot",
          .noise = &weighted_noise(),
          .stream = SimMethod{9},
          .kernel = fleming_viot_kernel,
          .seconds = seconds,
          .bytes = bytes,
          .default_runs = kEvenRuns};
}

}  // namespace knightwalk::sim_detail
