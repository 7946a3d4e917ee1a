#include "knightwalk/sim/estimator.hpp"

#include <algorithm>
#include <array>

#include "knightwalk/base/fingerprint.hpp"
#include "sim/src/methods/methods.hpp"

namespace knightwalk {

const std::vector<Estimator>& estimators() {
  using namespace sim_detail;
  static const std::vector<Estimator> all{
      reference_method(),    walkers_method(),    antithetic_method(), rosenbluth_method(),
      fleming_viot_method(), importance_method(), population_method(), stratified_method(),
      splitting_method(),    mesh_method()};
  return all;
}

SimMethod::SimMethod(const Estimator& estimator) {
  if (estimator.name == automatic.name())
    throw BadInput("an estimator cannot be named 'auto'; give it another name");
  if (is_built_in(estimator)) {
    name_ = std::ranges::find(estimators(), estimator.name, &Estimator::name)->name;
  } else {
    own_ = std::make_shared<const Estimator>(estimator);
    name_ = own_->name;
  }
}

const Estimator* SimMethod::operator->() const {
  if (own_) return own_.get();
  const std::string_view name = *this == automatic ? walkers.name_ : name_;
  return &*std::ranges::find(estimators(), name, &Estimator::name);
}

const Estimator& estimator_of(const SimMethod& method, const Quantity& quantity) {
  return method->serving(quantity);
}

std::string Estimator::why_not_for(const Model& model, const Question& question) const {
  const Estimator& own = serving(question.quantity);
  if (has_layers(question) && !own.run->takes_any_question)
    return "it gives only a probability after a number of steps";
  if (question.quantity.is_total() && own.counts_survivors())
    return "it counts survivors, and a total is no count";
  return own.run->why_not_for ? own.run->why_not_for(model) : "";
}

const std::vector<Named<SimMethod>>& sim_methods() {
  static const auto names = [] {
    std::vector<Named<SimMethod>> all{{SimMethod::automatic.name(), SimMethod::automatic}};
    for (const Estimator& estimator : estimators()) all.push_back({estimator.name, estimator});
    return all;
  }();
  return names;
}

bool is_built_in(const Estimator& estimator) {
  return std::ranges::any_of(estimators(), [&](const Estimator& one) {
    return one == estimator || (one.for_totals && *one.for_totals == estimator);
  });
}

std::uint32_t stream_of(const Estimator& estimator) {
  // Seeded results depend on these numbers, which count from 1. A new method needs no entry.
  constexpr auto kNumbered = std::to_array<std::string_view>(
      {"reference", "walkers", "population", "splitting", "mesh", "antithetic", "rosenbluth",
       "importance", "fleming-viot", "stratified"});
  constexpr std::uint32_t kFirstHashed = 1U << 30U;
  const auto* const found = std::ranges::find(kNumbered, estimator.name);
  if (found != kNumbered.end()) return 1 + (found - kNumbered.begin());
  return kFirstHashed + Fingerprint().add(estimator.name).value() % kFirstHashed;
}

}  // namespace knightwalk
