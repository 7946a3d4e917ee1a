// The operator of a model of one's own. Its states are listed breadth first, as far as a horizon
// needs, and the methods then see a chain.
#include "knightwalk/model/generator.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "exact/src/operator.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr std::size_t kMostListedStates = 2'000'000;
constexpr double kMostListingSeconds = 5;

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);  // NOLINT(*-union-access)
}

/// The states that were listed so far. What it gives for a depth does not depend on how much deeper
/// it has gone, so neither does a cost or a bound.
class Exploration {
 public:
  explicit Exploration(const GeneratorModel& model)
      : model_(&model), number_of_(model.parts().new_numbering()) {
    meet(model.parts().start);
  }

  /// Returns the depth that holds all walks up to the horizon, or nothing if it is out of reach.
  std::optional<std::size_t> deepen(Horizon horizon) {
    const Stopwatch clock;
    const double bytes_before = peak_bytes();
    while (horizon > static_cast<std::int64_t>(depth()) && !waiting_.empty() && limit_.empty()) {
      expand_next();
      const bool is_poll = expanded() % 256 == 0;
      check_limits(seconds_ + clock.seconds(), is_poll ? peak_bytes() - bytes_before : 0);
      if (limit_.empty() && expanded() == static_cast<std::size_t>(sizes_.back().states))
        end_level();
    }
    seconds_ += clock.seconds();
    if (horizon <= static_cast<std::int64_t>(depth())) return horizon.steps();
    return limit_.empty() ? std::optional(depth()) : std::nullopt;
  }

  [[nodiscard]] TooExpensive refusal(Horizon horizon) const {
    if (model_->has_rates()) {
      return {fmt::format("the model {} has too many states to solve it exactly: {}",
                          in_quotes(model_->name()), limit_),
              "simulate it, or bound its states"};
    }
    return {fmt::format("the model {} has too many states to solve it exactly {}{}: {}",
                        in_quotes(model_->name()), horizon.is_ever() ? "" : "for ",
                        in_words(horizon), limit_),
            fmt::format("simulate it, or ask for the chance after at most {}",
                        counted(depth(), "step"))};
  }

  [[nodiscard]] ModelSize size(std::size_t depth) const { return sizes_[depth]; }

  /// No walk within the depth leaves its farthest states, so they lead only to themselves.
  const Chain& chain(std::size_t depth) {
    if (chain_ && chain_depth_ == depth) return *chain_;
    const auto states = static_cast<State>(sizes_[depth].states);
    const auto inner = static_cast<State>(depth > 0 ? sizes_[depth - 1].states : 0);
    ChainBuilder builder;
    builder.sum_repeats();
    std::vector<State> lost;
    std::vector<State> targets;
    for (State state = 0; state < states; ++state) {
      if (kinds_[state] == StateKind::lost) lost.push_back(state);
      if (kinds_[state] == StateKind::target) targets.push_back(state);
      if (state >= inner || kinds_[state] != StateKind::open) {
        builder.add(state, state, model_->has_rates() ? kLeastRate : 1.0);
        continue;
      }
      for (std::size_t i = first_[state]; i < first_[state + 1]; ++i)
        builder.add(state, to_[i], weights_[i]);
    }
    chain_ = Chain(std::move(builder).finish(states, {.has_rates = model_->has_rates()}))
                 .with_ends(lost, model_->has_targets() ? std::optional(targets) : std::nullopt);
    chain_depth_ = depth;
    return *chain_;
  }

 private:
  [[nodiscard]] std::size_t depth() const { return sizes_.size() - 1; }
  [[nodiscard]] std::size_t expanded() const { return first_.size() - 1; }

  State meet(const AnyState& state) {
    const std::size_t number = number_of_(state);
    if (number == kinds_.size()) {
      kinds_.push_back(model_->kind(state));
      waiting_.push_back(kinds_.back() == StateKind::open ? state : nullptr);
    }
    return static_cast<State>(number);
  }

  void expand_next() {
    if (waiting_.front() != nullptr) {
      const double total = model_->expand(waiting_.front(), row_);
      if (model_->has_rates()) fastest_ = std::max(fastest_, total);
      longest_row_ = std::max(longest_row_, row_.size());
      for (const GeneratorModel::Successor& next : row_) {
        to_.push_back(meet(next.state));
        weights_.push_back(next.weight);
      }
    }
    waiting_.pop_front();
    first_.push_back(to_.size());
  }

  void end_level() {
    const auto transitions = static_cast<double>(to_.size() + kinds_.size());
    sizes_.push_back({.states = static_cast<double>(kinds_.size()),
                      .transitions = transitions,
                      .longest_row = static_cast<double>(longest_row_ + 1),
                      .bytes_to_build = 48 * transitions,
                      .fastest = fastest_});
  }

  void check_limits(double seconds, double bytes) {
    if (waiting_.empty()) return;
    // Slow functions are found out early, by the time that the rest of this level would take.
    const double to_end_level =
        seconds < 0.5 ? 0 : seconds * sizes_.back().states / static_cast<double>(expanded());
    if (kinds_.size() > kMostListedStates || to_.size() > 16 * kMostListedStates) {
      limit_ = fmt::format("the solvers list at most {} states and {} transitions",
                           grouped(kMostListedStates), grouped(16 * kMostListedStates));
    } else if (to_end_level > kMostListingSeconds) {
      limit_ = fmt::format("listing them would take over {} seconds", kMostListingSeconds);
    } else if (!fits_memory(3 * bytes)) {
      limit_ = "listing them would take too much memory";
    } else {
      return;
    }
    // The limit is final, so that no later call waits for it again.
    number_of_ = nullptr;
    waiting_.clear();
  }

  const GeneratorModel* model_;
  GeneratorModel::Numbering number_of_;
  /// The states that were met but not expanded, in order. Null for one that ends the walk.
  std::deque<AnyState> waiting_;
  std::vector<GeneratorModel::Successor> row_;
  std::vector<StateKind> kinds_;
  /// Compressed rows of the states that were expanded.
  std::vector<std::size_t> first_{0};
  std::vector<State> to_;
  std::vector<double> weights_;
  std::size_t longest_row_ = 1;
  double fastest_ = 0;
  /// For each depth that is complete.
  std::vector<ModelSize> sizes_{{.states = 1, .transitions = 1, .longest_row = 2}};
  double seconds_ = 0;
  /// The limit that has stopped the listing, if one has.
  std::string limit_;
  std::optional<Chain> chain_;
  std::size_t chain_depth_ = 0;
};

class GeneratorOperator final : public Operator {
 public:
  GeneratorOperator(const Model& model, Horizon horizon)
      : Operator(model), generator_(model.as<GeneratorModel>()), horizon_(horizon) {}

  [[nodiscard]] Listing listing(std::span<const Start> /*starts*/) const override {
    return {ask<Chain>(&Exploration::chain)};
  }
  [[nodiscard]] ModelSize size() const override { return ask<ModelSize>(&Exploration::size); }

 private:
  /// Puts the question to the model's one exploration, at the horizon's depth.
  template <class Answer, class Question>
  [[nodiscard]] Answer ask(Question question) const {
    GeneratorModel::Listed& listed = generator_->listed();
    const std::scoped_lock lock(listed.mutex);
    // If the user's function throws halfway through a row, the exploration is not put back.
    auto states = std::static_pointer_cast<Exploration>(std::exchange(listed.states, nullptr));
    if (states == nullptr) states = std::make_shared<Exploration>(*generator_);
    const std::optional<std::size_t> depth = states->deepen(horizon_);
    listed.states = states;
    if (!depth) throw states->refusal(horizon_);
    return std::invoke(question, *states, *depth);
  }

  const GeneratorModel* generator_;
  Horizon horizon_;
};

}  // namespace

OperatorPtr generator_operator(const Model& model, Horizon horizon) {
  return std::make_unique<GeneratorOperator>(model, horizon);
}

}  // namespace knightwalk::exact_detail
