#include "model/src/prism/starts.hpp"

#include <fmt/format.h>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/prism/algebra.hpp"

namespace knightwalk::model_detail {
namespace {

/// Tries the values of some variables in turn, and tests each part of a condition as soon as all
/// that it reads is set.
class StateSearch {
 public:
  StateSearch(const PrismProgram& program, const ExpressionPtr& condition,
              const std::set<int>& free)
      : place_(condition->place), free_(free.begin(), free.end()), parts_(free.size() + 1) {
    for (const PrismProgram::Variable& variable : program.variables)
      spans_.push_back({static_cast<double>(variable.low), static_cast<double>(variable.high)});
    narrow(spans_, condition);
    // A part may guard those after it, so they keep their order.
    std::set<int> read;
    for (const ExpressionPtr& part : conjuncts_of(condition)) {
      part->add_variables_to(read);
      parts_[read.empty() ? 0 : std::ranges::upper_bound(free_, *read.rbegin()) - free_.begin()]
          .push_back(part);
    }
  }

  void add_states(Valuation& state, std::set<Valuation>& found, std::size_t set = 0) {
    constexpr std::uint64_t kMostTried = 200 * kMaxInitialStates;
    if (++tried_ > kMostTried || found.size() > kMaxInitialStates) {
      throw SourceFault(place_, fmt::format("this allows too many states, and a model may have {} "
                                            "starts; name fewer with `start`",
                                            grouped(kMaxInitialStates)));
    }
    if (!std::ranges::all_of(parts_[set],
                             [&](auto& part) { return part->whole(state.data()) != 0; }))
      return;
    if (set == free_.size()) {
      found.insert(state);
      return;
    }
    const Span span = spans_[free_[set]];
    for (auto value = std::llround(span.low); value <= std::llround(span.high); ++value) {
      state[free_[set]] = static_cast<int>(value);
      add_states(state, found, set + 1);
    }
  }

 private:
  const char* place_;
  std::vector<int> free_;
  /// By the number of free variables that must be set.
  std::vector<std::vector<ExpressionPtr>> parts_;
  std::vector<Span> spans_;
  std::uint64_t tried_ = 0;
};

std::set<Valuation> states_where(const PrismProgram& program, const ExpressionPtr& condition,
                                 const std::set<int>& free, const std::set<Valuation>& others) {
  std::set<Valuation> bases;
  for (Valuation base : others) {
    for (const int variable : free) base[variable] = 0;
    bases.insert(base);
  }
  StateSearch search(program, condition, free);
  std::set<Valuation> found;
  for (Valuation state : bases) search.add_states(state, found);
  if (found.empty())
    throw SourceFault(condition->place, "no state within the variables' ranges is like that");
  return found;
}

}  // namespace

void add_starts(PrismProgram& program, const ExpressionPtr& initial,
                const std::vector<ExpressionPtr>& chosen) {
  std::set<int> every;
  while (every.size() < program.mark()) every.insert(static_cast<int>(every.size()));
  const std::set blank{Valuation(program.variables.size())};
  const auto initial_states = [&] { return states_where(program, initial, every, blank); };
  std::set<Valuation> all = chosen.empty() ? initial_states() : std::set<Valuation>();
  for (const ExpressionPtr& condition : chosen) {
    std::set<int> named;
    condition->add_variables_to(named);
    all.merge(states_where(program, condition, named, named == every ? blank : initial_states()));
  }

  std::set<int> fixed;
  for (const ExpressionPtr& part : conjuncts_of(initial)) {
    if (part->form == Form::within && part->low == part->high &&
        (part->value.numerator == 0 || program.variables[part->variable].is_truth))
      fixed.insert(part->variable);
  }
  const Valuation usual = fixed == every ? *initial_states().begin() : Valuation();
  for (const Valuation& start : all) {
    program.starts.push_back(start);
    program.start_names.push_back(
        start == usual ? "init"
                       : program.state_text(start.data(), usual.empty() ? nullptr : &usual));
  }
}

}  // namespace knightwalk::model_detail
