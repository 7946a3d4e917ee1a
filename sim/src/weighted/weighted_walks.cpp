#include "sim/src/weighted/weighted_walks.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace knightwalk::sim_detail {
namespace {

/// So many take each step together. Each group has a stream of its own, so a walk is the same
/// however far those before it went.
constexpr std::uint64_t kGroupWalks = 256;

/// Each weight is a double, which steps multiply, times a part whose range has no limit.
class GroupWeights {
 public:
  explicit GroupWeights(std::size_t size) : size_(size) { recent_.fill(1); }

  [[nodiscard]] std::span<double> recent() { return std::span(recent_).first(size_); }

  /// Makes room in the doubles. Returns whether any weight is above 0.
  bool fold() {
    if (earlier_.empty()) earlier_.assign(size_, 1.0);
    bool any = false;
    for (std::size_t i = 0; i < size_; ++i) {
      if (recent_[i] == 0) continue;
      earlier_[i] *= std::exchange(recent_[i], 1);
      any = true;
    }
    return any;
  }

  void add_to(Probability& sum, Probability& squares) const {
    Probability own_sum;
    Probability own_squares;
    for (std::size_t i = 0; i < size_; ++i) {
      if (recent_[i] == 0) continue;
      const Probability weight = earlier_.empty() ? recent_[i] : earlier_[i] * recent_[i];
      own_sum += weight;
      own_squares += weight * weight;
    }
    sum += own_sum;
    squares += own_squares;
  }

 private:
  std::size_t size_;
  std::array<double, kGroupWalks> recent_{};
  std::vector<Probability> earlier_;
};

}  // namespace

WeightedWalks::WeightedWalks(Board board, Moves moves, Steering steering)
    : board_(std::move(board)), moves_(std::move(moves)), steering_(steering) {}

void WeightedWalks::operator()(const Block& block, BlockResult& found) {
  const std::size_t listed = block.steps->size();
  const Problem longest{board_, moves_, block.start, block.steps->last()};
  const bool is_guided = steering_ == Steering::guide;
  if (!proposal_ || !proposal_->window().serves(longest)) {
    proposal_.reset();
    Window window(longest);
    Guide guide = is_guided ? Guide::by_mesh(window, [&](double) { block.progress(0); })
                            : Guide::flat(window);
    proposal_.emplace(std::move(window), std::move(guide));
  }
  found.estimates.assign(listed, 0.0);
  found.mean_squares.assign(listed, 0.0);
  const auto walks = static_cast<double>(block.walks);
  for (std::uint64_t group = 0; group * kGroupWalks < block.walks; ++group) {
    if (group % 64 == 63) block.progress(static_cast<double>(group * kGroupWalks) / walks);
    // A guide steers for one number of steps, so each takes walks of its own.
    for (std::size_t first = 0; first < listed; first += is_guided ? 1 : listed)
      walk(block, group, first, is_guided ? first + 1 : listed, found);
  }
  for (Probability& sum : found.estimates) sum /= walks;
  for (Probability& sum : found.mean_squares) sum /= walks;
}

void WeightedWalks::walk(const Block& block, std::uint64_t group, std::size_t first,
                         std::size_t end, BlockResult& found) {
  Proposal& proposal = proposal_.value();
  const Steps& steps = *block.steps;
  RandomWords random(block.key, group);
  std::array<std::uint32_t, kGroupWalks> room{};
  const std::span places(room.data(), std::min(kGroupWalks, block.walks - group * kGroupWalks));
  GroupWeights weights(places.size());
  if (block.start.is_uniform()) {
    proposal.draw_uniform_starts(steps[end - 1], places, weights.recent(), random);
  } else {
    std::fill(places.begin(), places.end(), proposal.window().place(block.start.cell()));
  }
  std::int64_t step = 0;
  for (std::size_t listed = first; listed < end; ++listed) {
    for (; step < steps[listed]; ++step) {
      if (step % 256 == 255) block.progress(0);
      if (step > 0 && step % Proposal::kStepsInADouble == 0 && !weights.fold()) return;
      proposal.step(steps[end - 1] - step - 1, places, weights.recent(), random);
    }
    weights.add_to(found.estimates[listed], found.mean_squares[listed]);
  }
}

double weighted_walk_seconds(const RunSize& size) {
  return 1e-6 + size.walks * (2 + static_cast<double>(size.problem->steps)) * 2e-9;
}

}  // namespace knightwalk::sim_detail
