#include "knightwalk/model/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

GeneratorModel::GeneratorModel(Parts parts)
    : parts_(std::move(parts)), starts_{parts_.start}, listed_(std::make_shared<ListedStates>()) {}

GeneratorModel::GeneratorModel(Parts parts, std::vector<AnyState> starts, Reach reach,
                               std::shared_ptr<ListedStates> listed, Settings origin)
    : ModelKind(std::move(origin)),
      parts_(std::move(parts)),
      starts_(std::move(starts)),
      reach_(reach),
      listed_(std::move(listed)) {}

auto GeneratorModel::survey() const -> const Survey& {
  const std::scoped_lock lock(surveying_);
  return survey_ ? *survey_ : survey_.emplace(explore());
}

auto GeneratorModel::explore() const -> Survey {
  const Numbering number_of = parts_.new_numbering();
  std::vector<AnyState> met = starts_;
  std::ranges::for_each(met, std::cref(number_of));
  Survey found{.states_by_depth = {static_cast<double>(met.size())}};
  ModelSize& size = found.size;
  std::vector<Successor> row;
  Fingerprint hash;
  hash.add(parts_.name).add((has_targets() ? 1 : 0) + (has_rates() ? 2 : 0));
  std::size_t explored = 0;
  for (;
       explored < met.size() && met.size() < reach_.states && size.transitions < reach_.transitions;
       ++explored) {
    if (static_cast<double>(explored) == found.states_by_depth.back())
      found.states_by_depth.push_back(static_cast<double>(met.size()));
    const StateKind end = kind(met[explored]);
    hash.add(static_cast<std::uint64_t>(end));
    if (end != StateKind::open) continue;
    double total = 0;
    try {
      total = expand(met[explored], row);
    } catch (const TooExpensive&) {
      size.longest_row = kMaxSuccessors;  // Walkers need no row.
      break;
    }
    if (has_rates()) size.fastest = std::max(size.fastest, total);
    size.transitions += static_cast<double>(row.size());
    size.longest_row = std::max(size.longest_row, static_cast<double>(row.size()) + 1);
    for (const Successor& next : row) {
      const std::size_t number = number_of(next.state);
      if (number == met.size()) met.push_back(next.state);
      hash.add(number).add(std::bit_cast<std::uint64_t>(next.weight));
      size.least_chance = std::min(size.least_chance, next.weight / total);
    }
  }
  size.states = static_cast<double>(met.size());
  if (explored < met.size()) size.states = size.transitions = HUGE_VAL;
  found.fingerprint = hash.value();
  return found;
}

double GeneratorModel::expand(const AnyState& state, std::vector<Successor>& row) const {
  row.clear();
  parts_.successors(state, row);
  std::erase_if(row, [](const Successor& next) { return next.weight == 0; });
  if (row.empty()) row.push_back({state, has_rates() ? kLeastRate : 1});
  double total = 0;
  for (const Successor& next : row) {
    total += next.weight;
    if (has_rates() && !(next.weight >= kLeastRate && next.weight <= kMaxRate)) {
      throw BadInput(fmt::format("a successor in the model {} has the rate {}; give 0, or {} to {}",
                                 in_quotes(name()), next.weight, kLeastRate, kMaxRate));
    }
    if (!(next.weight >= kLeastChance) || !std::isfinite(total)) {
      throw BadInput(fmt::format(
          "a successor in the model {} has the weight {}; give 0, or from {} up with a finite sum",
          in_quotes(name()), next.weight, kLeastChance));
    }
  }
  return total;
}

// The walk begins on an open twin of the start, which nothing leads back to.
Model GeneratorModel::with_first_return() const {
  Parts parts = parts_;
  if (kind(parts_.start) != StateKind::target)
    return Model(std::make_shared<const GeneratorModel>(std::move(parts)));
  const AnyState twin = parts.start = std::make_shared<const char>();
  parts.kind = [twin, own = parts_.kind](const AnyState& state) {
    return state == twin ? StateKind::open : own(state);
  };
  parts.successors = [twin, own = parts_](const AnyState& state, std::vector<Successor>& row) {
    own.successors(state == twin ? own.start : state, row);
    if (state == twin && !own.has_rates &&
        std::ranges::count(row, 0, &Successor::weight) == std::ssize(row))
      row.push_back({own.start, 1});
  };
  parts.new_numbering = [twin, own = parts_.new_numbering]() -> Numbering {
    return [twin, number_of = own(), met = std::size_t{0},
            of_twin = ~std::size_t{0}](const AnyState& state) mutable {
      if (state == twin) return of_twin = std::min(of_twin, met);
      const std::size_t number = number_of(state);
      met = std::max(met, number + 1);
      return number < of_twin ? number : number + 1;
    };
  };
  return Model(std::make_shared<const GeneratorModel>(std::move(parts)));
}

std::vector<ModelField> GeneratorModel::fields() const {
  return {
      {"model", name(), ModelField::Place::size},
      {"chain", hash_text(fingerprint()), ModelField::Place::size, ModelField::Audience::tables}};
}

void GeneratorModel::require_start(const Start& start) const {
  if (start.is_uniform() || start.cell() != Cell())
    throw BadInput(fmt::format("the model {} has its own start; give no other", in_quotes(name())));
}

std::vector<StartRule> GeneratorModel::parse_starts(std::string_view text) const {
  if (folded(text) != "0" && folded(text) != "all") require_start(Start::uniform());
  return {start_at(0)};
}

}  // namespace knightwalk
