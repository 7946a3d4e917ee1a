// The solvers' own composition of a PRISM model's commands, in exact numbers.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <deque>
#include <set>
#include <unordered_map>

#include "exact/src/exploration/state_space.hpp"
#include "exact/src/numbers.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::exact_detail {
namespace {

/// A model has few different weights, so each is known by a number, and each sum or product of two
/// is worked out once.
class NumberPool {
 public:
  using Id = std::uint32_t;
  static constexpr Id kZero = 0;
  static constexpr Id kOne = 1;

  NumberPool() {
    id_of(0);
    id_of(1);
  }

  Id value(const Expression& expression, const int* state) {
    const Ratio ratio = expression.ratio(state);
    if (ratio.denominator == 0) return id_of(mpq_class(expression.fraction(state)));
    return kept(ratio.numerator, ratio.denominator,
                [&] { return mpq_class(mpq_class(ratio.numerator) / ratio.denominator); });
  }
  Id sum(Id a, Id b) {
    return a == kZero ? b : kept(both(a, b), -1, [&] { return mpq_class(exact(a) + exact(b)); });
  }
  Id product(Id a, Id b) {
    return a == kOne ? b : kept(both(a, b), -2, [&] { return mpq_class(exact(a) * exact(b)); });
  }
  Id quotient(Id a, Id b) {
    return b == kOne ? a : kept(both(a, b), -3, [&] { return mpq_class(exact(a) / exact(b)); });
  }
  [[nodiscard]] const mpq_class& exact(Id id) const { return *values_[id]; }

 private:
  using Key = std::pair<std::int64_t, std::int64_t>;

  static std::int64_t both(Id a, Id b) {
    return static_cast<std::int64_t>(std::uint64_t{a} << 32U | b);
  }
  Id id_of(const mpq_class& value) {
    const auto [entry, is_new] = ids_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }
  /// The key is a ratio, or two numbers and a negative code for what is made of them.
  Id kept(std::int64_t first, std::int64_t second, const auto& work_out) {
    const auto known = results_.find({first, second});
    if (known != results_.end()) return known->second;
    return results_[{first, second}] = id_of(work_out());
  }

  std::map<mpq_class, Id> ids_;
  std::vector<const mpq_class*> values_;
  std::unordered_map<Key, Id, boost::hash<Key>> results_;
};

/// Each state takes only the bits that the ranges of its variables need.
class PackedStates {
 public:
  explicit PackedStates(const PrismProgram& program) {
    int used = 0;
    for (const PrismProgram::Variable& variable : program.variables) {
      const auto bits = static_cast<int>(
          std::bit_width(static_cast<std::uint64_t>(std::int64_t{variable.high} - variable.low)));
      if (used + std::max(bits, 1) > 64) {
        used = 0;
        ++words_;
      }
      fields_.push_back({words_ - 1, used, (std::uint64_t{1} << bits) - 1, variable.low});
      used += bits;
    }
  }

  [[nodiscard]] std::size_t words() const { return words_; }
  void set(std::uint64_t* state, std::size_t variable, int value) const {
    const Field& field = fields_[variable];
    state[field.word] = (state[field.word] & ~(field.mask << field.shift)) |
                        static_cast<std::uint64_t>(value - field.low) << field.shift;
  }
  void unpack(const std::uint64_t* state, int* values) const {
    for (const Field& field : fields_)
      *values++ = static_cast<int>(
          static_cast<std::int64_t>(state[field.word] >> field.shift & field.mask) + field.low);
  }
  [[nodiscard]] const std::uint64_t* at(State number) const {
    return &pages_[number / kPageStates][number % kPageStates * words_];
  }

  /// A new state gets the next number.
  State number_of(const std::uint64_t* state) {
    Fingerprint hash;
    for (std::size_t i = 0; i < words_; ++i) hash.add(state[i]);
    const std::uint64_t tag = hash.value() & kTag;
    std::size_t slot = tag >> shift_;
    for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
      const State known = static_cast<State>(slots_[slot]) - 1;
      if ((slots_[slot] & kTag) == tag && std::equal(state, state + words_, at(known)))
        return known;
    }
    if (count_ % kPageStates == 0) pages_.emplace_back().reserve(kPageStates * words_);
    pages_.back().insert(pages_.back().end(), state, state + words_);
    slots_[slot] = tag | ++count_;
    if (std::size_t{count_} * 4 > slots_.size() * 3) grow();
    return count_ - 1;
  }

 private:
  struct Field {
    std::size_t word;
    int shift;
    std::uint64_t mask;
    std::int64_t low;
  };
  static constexpr State kPageStates = 1024;
  static constexpr std::uint64_t kTag = ~std::uint64_t{0} << 32U;

  void grow() {
    --shift_;
    for (const std::uint64_t entry :
         std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size()))) {
      std::size_t slot = entry >> shift_;
      while (entry != 0 && slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
      if (entry != 0) slots_[slot] = entry;
    }
  }

  std::vector<Field> fields_;
  std::size_t words_ = 1;
  std::vector<std::vector<std::uint64_t>> pages_;
  State count_ = 0;
  /// Half of a state's hash, and then its number plus 1.
  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(256);
  int shift_ = 56;
};

class PrismStates final : public StateSpace {
 public:
  explicit PrismStates(PrismProgramPtr program)
      : program_(std::move(program)),
        states_(*program_),
        here_(program_->variables.size()),
        there_(here_),
        enabled_(program_->commands.size()),
        weights_(program_->most_updates + 1),
        modules_of_(program_->actions) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> alphabets;
    for (const PrismProgram::Command& command : program_->commands) {
      if (alphabets.emplace(command.action, partner_of(command)).second)
        ++modules_of_[command.action];
    }
    packed_.resize(states_.words() * (2 + std::ranges::max(modules_of_)));
    for (const Valuation& start : program_->starts) {
      for (std::size_t i = 0; i < start.size(); ++i) states_.set(packed_.data(), i, start[i]);
      meet(packed_.data());
    }
  }

  double expand(State state, std::vector<Transition>& row) override {
    std::copy_n(states_.at(state), states_.words(), packed_.begin());
    states_.unpack(packed_.data(), here_.data());
    return program_->in_state(here_.data(), [&] {
      found_.clear();
      states_.set(packed_.data(), program_->mark(), 0);
      add_actions();
      row.clear();
      if (found_.empty() && program_->has_rates) {
        row.push_back({state, 0, kLeastRate});
      } else if (found_.empty()) {
        row.push_back({meet(packed_.data()), 0, 1});
      }
      merge_into(row);
      return rounded_reward(reward_of(program_->state_reward));
    });
  }

  [[nodiscard]] Limits limits() const override {
    return {kMaxListedStates, 5 * kMaxListedStates, HUGE_VAL};
  }

  [[nodiscard]] std::string name_of(State state) const override {
    Valuation values = here_;
    states_.unpack(states_.at(state), values.data());
    return program_->state_text(values.data()) +
           (values.back() == PrismProgram::kUnmoved ? " (unmoved)" : "");
  }

 private:
  using Id = NumberPool::Id;
  struct Branch {
    const PrismProgram::Update* update;
    Id weight;
  };
  struct Found {
    State to;
    Id reward;
    Id weight;
  };

  /// Commands without an action synchronise with nothing, as if one module had them all.
  static std::uint32_t partner_of(const PrismProgram::Command& command) {
    return command.action == 0 ? 0 : command.module;
  }

  State meet(const std::uint64_t* state) {
    const State number = states_.number_of(state);
    if (number < kinds.size()) return number;
    states_.unpack(state, there_.data());
    kinds.push_back(
        program_->in_state(there_.data(), [&] { return program_->kind(there_.data()); }));
    return number;
  }

  Id reward_of(const ExpressionPtr& reward) {
    return reward ? numbers_.value(*reward, here_.data()) : NumberPool::kZero;
  }

  /// An action happens if every module that has it offers a command. Each choice of one command
  /// from each has the weight 1 in a DTMC, so scaling the row makes them equally likely.
  void add_actions() {
    const auto command = [&](std::uint32_t number) -> auto& { return program_->commands[number]; };
    const auto holds = [&](std::uint32_t /*command*/, const Expression& guard) {
      return guard.whole(here_.data()) != 0;
    };
    const std::span enabled(enabled_.data(),
                            program_->enabled(here_.data(), enabled_.data(), holds));
    std::ranges::sort(enabled, {},
                      [&](auto number) { return std::pair(command(number).action, number); });
    for (std::size_t first = 0, end = 0; first < enabled.size(); first = end) {
      const std::uint32_t action = command(enabled[first]).action;
      const auto is_new_module = [&](std::size_t i) {
        return i == first || partner_of(command(enabled[i])) != partner_of(command(enabled[i - 1]));
      };
      std::size_t modules = 0;
      for (; end < enabled.size() && command(enabled[end]).action == action; ++end)
        modules += is_new_module(end) ? 1 : 0;
      if (modules < modules_of_[action]) continue;
      branches_.clear();
      first_branches_.clear();
      for (std::size_t i = first; i < end; ++i) {
        if (is_new_module(i)) first_branches_.push_back(branches_.size());
        add_branches(command(enabled[i]));
      }
      first_branches_.push_back(branches_.size());
      combine(0, NumberPool::kOne, reward_of(program_->action_rewards[action]));
    }
  }

  void add_branches(const PrismProgram::Command& command) {
    program_->weights(command, here_.data(), weights_.data());
    const std::size_t first = branches_.size();
    Id sum = NumberPool::kZero;
    for (const PrismProgram::Update& update : command.updates) {
      const Id weight = numbers_.value(*update.weight, here_.data());
      if (weight == NumberPool::kZero) continue;
      branches_.push_back({&update, weight});
      if (!program_->has_rates) sum = numbers_.sum(sum, weight);
    }
    for (std::size_t i = first; !program_->has_rates && i < branches_.size(); ++i)
      branches_[i].weight = numbers_.quotient(branches_[i].weight, sum);
  }

  /// Follows each branch of that module, from the state that those before it have made.
  void combine(std::size_t module, Id weight, Id reward) {
    std::uint64_t* const before = &packed_[module * states_.words()];
    if (module + 1 == first_branches_.size()) {
      if (found_.size() == kMaxSuccessors) {
        throw TooExpensive(fmt::format("a state of {} has over {} successors",
                                       in_quotes(program_->file_name), grouped(kMaxSuccessors)),
                           "simulate it with `method walkers`");
      }
      return found_.push_back({meet(before), reward, weight});
    }
    std::uint64_t* const after = before + states_.words();
    for (std::size_t i = first_branches_[module]; i < first_branches_[module + 1]; ++i) {
      std::copy(before, after, after);
      for (const PrismProgram::Assignment& each : branches_[i].update->assignments)
        states_.set(after, each.variable, program_->value_of(each, here_.data()));
      combine(module + 1, numbers_.product(weight, branches_[i].weight), reward);
    }
  }

  /// A transition has one reward. Where actions that earn differently lead to one state, all but
  /// the first lead to copies of it, which keeps the variance of the total.
  void merge_into(std::vector<Transition>& row) {
    std::ranges::sort(found_, {},
                      [](const Found& each) { return std::pair(each.to, each.reward); });
    int copy = 0;
    for (std::size_t i = 0; i < found_.size();) {
      Found all = found_[i];
      copy = i > 0 && found_[i - 1].to == all.to ? copy + 1 : 0;
      for (++i; i < found_.size() && found_[i].to == all.to && found_[i].reward == all.reward; ++i)
        all.weight = numbers_.sum(all.weight, found_[i].weight);
      if (copy > 0) {
        std::copy_n(states_.at(all.to), states_.words(), packed_.begin());
        states_.set(packed_.data(), program_->mark(), copy);
        all.to = meet(packed_.data());
      }
      Transition& added = row.emplace_back(rounded_weight(all.weight));
      added.to = all.to;
      added.reward = rounded_reward(all.reward);
    }
  }

  double nearest_double(Id id) const {
    return fraction_of(numbers_.exact(id)).probability().to_double();
  }

  const Transition& rounded_weight(Id id) {
    if (id >= of_weights_.size()) of_weights_.resize(id + 1);
    Transition& known = of_weights_[id];
    if (known.weight > 0) return known;
    const double weight = nearest_double(id);
    if (weight < (program_->has_rates ? kLeastRate : kLeastChance) || weight > kMaxRate)
      throw SourceFault(nullptr,
                        "the product of synchronised weights is out of range; scale the model");
    if (as_written(weight) != numbers_.exact(id)) {
      known.fraction = fractions.size();
      fractions.push_back(numbers_.exact(id).get_str());
    }
    known.weight = weight;
    return known;
  }

  /// A Reward knows a fraction by its double, so no two may share one.
  double rounded_reward(Id id) {
    if (id == NumberPool::kZero) return 0;
    const auto [known, is_new] = of_rewards_.try_emplace(id);
    double& value = known->second;
    if (!is_new) return value;
    value = nearest_double(id);
    require_reward(value == 0 ? kLeastChance : value);
    while (!reward_fractions.try_emplace(value, numbers_.exact(id).get_str()).second)
      value = std::nextafter(value, HUGE_VAL);
    return value;
  }

  PrismProgramPtr program_;
  PackedStates states_;
  NumberPool numbers_;
  std::vector<Transition> of_weights_;
  std::unordered_map<Id, double> of_rewards_;

  // Of the state that is being expanded.
  Valuation here_;
  Valuation there_;
  std::vector<std::uint32_t> enabled_;
  std::vector<double> weights_;
  /// The state, and what it is after the branch of each module.
  std::vector<std::uint64_t> packed_;
  std::vector<Branch> branches_;
  std::vector<std::size_t> first_branches_;
  std::vector<Found> found_;

  /// How many modules take part in each action.
  std::vector<std::size_t> modules_of_;
};

}  // namespace

std::unique_ptr<StateSpace> prism_states(PrismProgramPtr program) {
  return std::make_unique<PrismStates>(std::move(program));
}

}  // namespace knightwalk::exact_detail
