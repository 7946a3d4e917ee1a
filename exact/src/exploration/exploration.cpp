// The operator of a model of one's own, or in the PRISM language. Its states are listed breadth
// first, as far as a horizon needs, and the methods then see a chain.
#include <fmt/format.h>
#include <sys/resource.h>

#include <deque>
#include <list>

#include "exact/src/exploration/state_space.hpp"
#include "exact/src/operator.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk {
namespace exact_detail {
namespace {

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);  // NOLINT(*-union-access)
}

class GeneratedStates final : public StateSpace {
 public:
  explicit GeneratedStates(const GeneratorModel& model)
      : model_(&model), number_of_(model.parts().new_numbering()) {
    meet(model.starts().front());
  }

  double expand(State /*state*/, std::vector<Transition>& row) override {
    model_->expand(waiting_.front(), successors_);
    waiting_.pop_front();
    row.clear();
    for (const GeneratorModel::Successor& next : successors_)
      row.push_back({meet(next.state), 0, next.weight});
    return 0;
  }

  [[nodiscard]] Limits limits() const override { return {2'000'000, 32'000'000, 5}; }

 private:
  State meet(const AnyState& state) {
    const std::size_t number = number_of_(state);
    if (number == kinds.size() && kinds.emplace_back(model_->kind(state)) == StateKind::open)
      waiting_.push_back(state);
    return static_cast<State>(number);
  }

  const GeneratorModel* model_;
  GeneratorModel::Numbering number_of_;
  /// The open states that were met but not expanded, in order.
  std::deque<AnyState> waiting_;
  std::vector<GeneratorModel::Successor> successors_;
};

/// The states that were listed so far. What it gives for a depth does not depend on how much deeper
/// it has gone, so neither does a cost or a bound.
class Exploration {
 public:
  explicit Exploration(const Model& model)
      : hash(model.hash().value()),
        description_(model.source_text().empty() ? "model " + in_quotes(model.name())
                                                 : model.description()),
        has_rates_(model.has_rates()),
        has_targets_(model.has_targets()),
        has_reward_(!model.rewards().empty()),
        space_(model.as<PrismModel>() != nullptr
                   ? prism_states(model.as<PrismModel>()->program)
                   : std::make_unique<GeneratedStates>(*model.as<GeneratorModel>())),
        levels_{{.states = static_cast<State>(states())}} {}

  std::uint64_t hash;
  [[nodiscard]] std::size_t states() const { return space_->kinds.size(); }

  /// Returns the depth that holds all walks up to the horizon, or nothing if that is out of reach
  /// or has more than `most_states`, or four times as many transitions.
  std::optional<std::size_t> deepen(Horizon horizon, std::size_t most_states) {
    const Stopwatch clock;
    const double bytes_before = peak_bytes();
    const StateSpace::Limits limits = space_->limits();
    while (horizon > static_cast<std::int64_t>(depth()) && !is_whole() && limit_.empty() &&
           states() <= most_states && to_.size() / 4 <= most_states) {
      expand_next();
      if (std::isfinite(limits.seconds) || expanded() % 64 == 0 || row_.size() > 64)
        check_limits(limits, seconds_ + clock.seconds(),
                     expanded() % 256 == 0 ? peak_bytes() - bytes_before : 0);
      if (limit_.empty() && expanded() == levels_.back().states) {
        now_.states = states();
        now_.transitions = to_.size();
        levels_.push_back(now_);
      }
    }
    seconds_ += clock.seconds();
    if (horizon <= static_cast<std::int64_t>(depth())) return horizon.steps();
    return is_whole() ? std::optional(depth()) : std::nullopt;
  }

  [[nodiscard]] TooExpensive refusal(Horizon horizon) const {
    if (has_rates_) {
      return {
          fmt::format("the {} has too many states to solve it exactly: {}", description_, limit_),
          "simulate it, or bound its states"};
    }
    return {fmt::format("the {} has too many states to solve it exactly {}{}: {}", description_,
                        horizon.is_ever() ? "" : "for ", in_words(horizon), limit_),
            fmt::format("simulate it, or ask for the chance after at most {}",
                        counted(depth(), "step"))};
  }

  [[nodiscard]] ModelSize size(std::size_t depth) const {
    const Level& level = levels_[depth];
    const double transitions = static_cast<double>(level.transitions) + level.states;
    return {.states = static_cast<double>(level.states),
            .transitions = transitions,
            .longest_row = level.longest_row + 1.0,
            .bytes_to_build = 48 * transitions,
            .fastest = level.fastest};
  }

  Listing listing(std::size_t depth) {
    if (!chain_ || chain_depth_ != depth) {
      chain_.reset();
      chain_ = chain_within(chain_depth_ = depth);
    }
    Listing all{*chain_};
    if (space_->name_of(0).empty()) return all;
    all.place_of = [](State state) { return Start::state(state).fixed_cell(); };
    all.place_text = [space = space_](Cell place) { return space->name_of(place.row); };
    return all;
  }

  [[nodiscard]] Reward reward(std::size_t depth, const std::string& name) const {
    std::vector<double> places(levels_[depth].states);
    std::copy_n(state_rewards_.begin(), inner(depth), places.begin());
    const auto end =
        std::ranges::lower_bound(transition_rewards_, inner(depth), {}, &Reward::Transition::from);
    return Reward(name, std::move(places), {transition_rewards_.begin(), end})
        .with_fractions(space_->reward_fractions);
  }

 private:
  /// Of all the states within a depth.
  struct Level {
    State states = 0;
    std::uint32_t transitions = 0;
    std::uint32_t longest_row = 1;
    double fastest = 0;
  };

  [[nodiscard]] std::size_t depth() const { return levels_.size() - 1; }
  [[nodiscard]] std::size_t expanded() const { return first_.size() - 1; }
  [[nodiscard]] bool is_whole() const { return expanded() == states(); }
  /// The states that a walk within the depth can leave.
  [[nodiscard]] State inner(std::size_t depth) const {
    return depth > 0 ? levels_[depth - 1].states : 0;
  }

  void expand_next() {
    const auto state = static_cast<State>(expanded());
    row_.clear();
    const double earned = space_->kinds[state] == StateKind::open ? space_->expand(state, row_) : 0;
    double total = 0;
    for (const StateSpace::Transition& next : row_) {
      to_.push_back(next.to);
      weights_.push_back(next.weight);
      fractions_.push_back(next.fraction);
      total += next.weight;
      if (next.reward != 0) transition_rewards_.push_back({state, next.to, next.reward});
    }
    if (has_reward_) state_rewards_.push_back(earned);
    if (has_rates_) now_.fastest = std::max(now_.fastest, total);
    now_.longest_row = std::max<std::uint32_t>(now_.longest_row, row_.size());
    first_.push_back(to_.size());
  }

  /// The farthest states lead only to themselves.
  [[nodiscard]] Chain chain_within(std::size_t depth) const {
    const State count = levels_[depth].states;
    ChainBuilder builder;
    builder.sum_repeats();
    builder.reserve(std::size_t{levels_[depth].transitions} + count - inner(depth) +
                    static_cast<std::size_t>(count - std::count(space_->kinds.begin(),
                                                                space_->kinds.begin() + count,
                                                                StateKind::open)));
    std::vector<std::uint64_t> spellings(space_->fractions.size());
    std::vector<State> lost;
    std::vector<State> targets;
    for (State state = 0; state < count; ++state) {
      const StateKind kind = space_->kinds[state];
      if (kind != StateKind::open) (kind == StateKind::lost ? lost : targets).push_back(state);
      if (state >= inner(depth) || kind != StateKind::open) {
        builder.add(state, state, has_rates_ ? kLeastRate : 1.0);
        continue;
      }
      for (std::size_t i = first_[state]; i < first_[state + 1]; ++i) {
        builder.add(state, to_[i], weights_[i]);
        if (fractions_[i] == 0) continue;
        std::uint64_t& spelling = spellings[fractions_[i]];
        if (spelling == 0) spelling = builder.spelling_for(space_->fractions[fractions_[i]]);
        builder.set_spelling(spelling);
      }
    }
    return Chain(std::move(builder).finish(count, {.has_rates = has_rates_}))
        .with_ends(lost, has_targets_ ? std::optional(targets) : std::nullopt);
  }

  /// A limit is final, so that no later call waits for it again.
  void check_limits(const StateSpace::Limits& limits, double seconds, double bytes) {
    if (is_whole()) return;
    // Slow functions are found out early, by the time that the rest of this level would take.
    const double to_end_level =
        seconds < 0.5 ? 0 : seconds * levels_.back().states / static_cast<double>(expanded());
    if (states() > limits.states || to_.size() > limits.transitions) {
      limit_ = fmt::format("the solvers list at most {} states and {} transitions",
                           grouped(limits.states), grouped(limits.transitions));
    } else if (to_end_level > limits.seconds) {
      limit_ = fmt::format("listing them would take over {} seconds", limits.seconds);
    } else if (bytes > 0 && !fits_memory(3 * bytes)) {
      limit_ = "listing them would take too much memory";
    }
  }

  std::string description_;
  bool has_rates_;
  bool has_targets_;
  bool has_reward_;
  std::shared_ptr<StateSpace> space_;
  std::vector<StateSpace::Transition> row_;
  /// Compressed rows of the states that were expanded. A deque never holds two copies as it grows.
  std::deque<std::uint32_t> first_{0};
  std::deque<State> to_;
  std::deque<double> weights_;
  std::deque<std::uint32_t> fractions_;
  std::deque<double> state_rewards_;
  std::vector<Reward::Transition> transition_rewards_;
  /// For each depth that is complete, and for the next.
  std::deque<Level> levels_;
  Level now_;
  double seconds_ = 0;
  /// The limit that has stopped the listing, if one has.
  std::string limit_;
  std::optional<Chain> chain_;
  std::size_t chain_depth_ = 0;
};

/// Returns what `ask(exploration, depth)` does, where the depth is as deepen() gives it.
auto explored(const Model& model, Horizon horizon, std::size_t most_states, const auto& ask) {
  // The listings of a sweep's other models are kept only up to this size.
  constexpr std::size_t kMostKeptStates = 2'000'000;
  ListedStates& listed = model.as<GeneratorModel>()->listed();
  const std::scoped_lock lock(listed.mutex);
  if (!listed.states) listed.states = std::make_shared<std::list<Exploration>>();
  auto& kept = *std::static_pointer_cast<std::list<Exploration>>(listed.states);
  // If a model's function throws halfway through a row, its exploration is not put back.
  std::list<Exploration> own;
  const auto known = std::ranges::find(kept, model.hash().value(), &Exploration::hash);
  if (known != kept.end()) {
    own.splice(own.end(), kept, known);
  } else {
    std::size_t states = 0;
    kept.remove_if([&](const Exploration& other) {
      return (states += other.states() + 1000) > kMostKeptStates;
    });
    own.emplace_back(model);
  }
  const std::optional<std::size_t> depth = own.front().deepen(horizon, most_states);
  kept.splice(kept.begin(), own);
  return ask(kept.front(), depth);
}

class ExploringOperator final : public Operator {
 public:
  ExploringOperator(const Model& model, Horizon horizon) : Operator(model), horizon_(horizon) {}

  [[nodiscard]] Listing listing(std::span<const Start> /*starts*/) const override {
    return at_horizon<Listing>(&Exploration::listing);
  }
  [[nodiscard]] ModelSize size() const override {
    return at_horizon<ModelSize>(&Exploration::size);
  }
  [[nodiscard]] Reward numbered(const Reward& reward) const override {
    return reward.is_of_the_model() ? at_horizon<Reward>(&Exploration::reward, reward.name())
                                    : reward;
  }

 private:
  template <class Answer>
  [[nodiscard]] Answer at_horizon(auto question, const auto&... more) const {
    return explored(model(), horizon_, SIZE_MAX,
                    [&](Exploration& states, std::optional<std::size_t> depth) {
                      if (!depth) throw states.refusal(horizon_);
                      return std::invoke(question, states, *depth, more...);
                    });
  }

  Horizon horizon_;
};

}  // namespace

OperatorPtr exploring_operator(const Model& model, Horizon horizon) {
  return std::make_unique<ExploringOperator>(model, horizon);
}

}  // namespace exact_detail

bool is_quick_to_list(const Model& model, Horizon horizon) {
  constexpr std::size_t kMostStates = 1'000'000;
  return model.as<GeneratorModel>() == nullptr ||
         exact_detail::explored(model, horizon, kMostStates, [](const auto& states, auto depth) {
           return depth && states.size(*depth).states <= kMostStates &&
                  states.size(*depth).transitions <= 4 * kMostStates;
         });
}

}  // namespace knightwalk
