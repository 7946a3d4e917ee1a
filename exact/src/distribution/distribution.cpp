// Checks a job, sends each kind of horizon to its method, and lists what those find.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "exact/src/distribution/places.hpp"
#include "exact/src/methods.hpp"
#include "knightwalk/model/generator.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

/// The options with the method of the finite horizons, or with `fraction` for all.
DistributionOptions with_method(const Batch& batch, DistributionOptions options) {
  const std::optional<Steps> finite = batch.steps.finite();
  const ExactMethod usual = finite ? ExactMethod::table : ExactMethod::markov;
  const ExactMethod asked = options.method;
  if (asked == ExactMethod::fraction) return options;
  if (asked != ExactMethod::automatic && asked != usual) {
    throw BadInput(fmt::format("{} only the methods {} and fraction; leave out `method`",
                               options.visits ? "the visits have" : "the distribution has",
                               name_in(kExactMethods, usual)));
  }
  // A share has the errors of its chance and of the sum, and visits those of one more sum.
  const double error =
      finite ? 2 * table_rounding({batch.model, Start::uniform(), finite->last()}) : 0;
  const double vouched = std::min<double>(kMarkovDigits, std::floor(-std::log10(error)));
  options.method = options.digits > vouched ? ExactMethod::fraction : usual;
  if (options.method == usual || asked == ExactMethod::automatic) return options;
  throw TooExpensive(fmt::format("the method {} vouches for {} digits here",
                                 name_in(kExactMethods, usual), vouched),
                     "the method fraction gives more");
}

/// A board without targets takes its steps on a graph that needs no matrix.
bool needs_listing(const Batch& batch, const DistributionOptions& options) {
  return batch.model.geometry() == nullptr || batch.model.has_targets() || batch.steps.has_ever() ||
         options.method == ExactMethod::fraction;
}

}  // namespace

std::vector<std::pair<State, mpq_class>> exact_detail::first_chances(const Listing& listing,
                                                                     const Start& start) {
  if (start.is_fixed()) return {{listing.state_of(start), 1}};
  std::vector<std::pair<State, mpq_class>> chances;
  const Mixture mixture(start);
  for (const Start::Part& part : start.parts())
    chances.emplace_back(listing.state_of(part.start), mixture.chances()[chances.size()]);
  for (State state = 0; start.is_uniform() && state < listing.chain.states(); ++state) {
    if (listing.places(state) > 0)
      chances.emplace_back(state, mpq_class(1, listing.uniform_starts));
  }
  return chances;
}

bool exact_detail::has_leaks(const Chain& chain) {
  for (State state = 0; state < chain.states(); ++state) {
    if (chain.kind(state) == StateKind::open && chain.row(state).leak > 0) return true;
  }
  return false;
}

PlaceList::PlaceList(const Listing& listing, Case problem, ExactMethod method, bool has_visits)
    : listing_(&listing),
      has_visits_(has_visits),
      is_board_(problem.model.geometry() != nullptr),
      found_{std::move(problem), 0.0, {}, method} {}

void PlaceList::add(State state, const Amount& amount, std::size_t size) {
  const StateKind end = listing_->chain.kind(state);
  PlaceKind kind = size > 0 ? PlaceKind::closed : PlaceKind::open;
  if (end != StateKind::open) kind = end == StateKind::lost ? PlaceKind::lost : PlaceKind::target;
  add({*listing_->place_of(state), 0.0, kind, std::max<std::uint32_t>(size, 1)}, amount);
}

void PlaceList::add_leak(const Amount& amount) { add({.kind = PlaceKind::leak}, amount); }

void PlaceList::add(Distribution::Place place, const Amount& amount) {
  if (is_board_ && amount.value.is_zero()) return;
  place.chance = has_visits_ ? amount.value : std::min<Probability>(amount.value, 1.0);
  found_.places.push_back(place);
  if (found_.method == ExactMethod::fraction) found_.fractions.push_back(amount.fraction);
}

Distribution PlaceList::finish(const Amount& whole) && {
  found_.survival = has_visits_ ? whole.value : std::min<Probability>(whole.value, 1.0);
  if (found_.method == ExactMethod::fraction) found_.fractions.push_back(whole.fraction);
  return std::move(found_);
}

std::string Distribution::name_of(const Place& place) const {
  if (place.kind == PlaceKind::leak) return "(lost)";
  const std::string name = problem.model.place_text(place.cell);
  return place.size > 1 ? fmt::format("{} (class of {})", name, place.size) : name;
}

double distribution_seconds(const Batch& batch, const DistributionOptions& options) {
  const std::string_view job = options.visits ? "the visits" : "the distribution";
  constexpr std::string_view kRemedy = "ask for fewer steps, fewer starts or a smaller model";
  if (batch.model.sampling() || batch.model.as<GeneratorModel>() != nullptr) {
    throw BadInput(fmt::format("{} cannot be listed {}; ask for the chance or the lifetime", job,
                               batch.model.sampling()
                                   ? "for random traps, which differ in each layout"
                                   : "for a model of one's own, whose states have no names"));
  }
  const std::optional<Batch> finite = finite_part(batch);
  if (finite) require_steps_one_by_one(finite->steps.last(), job);
  require_starts(batch);
  const DistributionOptions chosen = with_method(batch, options);
  const bool is_listed = needs_listing(batch, chosen);
  const auto starts = static_cast<double>(batch.starts.size());
  const ModelSize whole = batch.model.size();
  Cost cost{is_listed ? 2e-9 * whole.bytes_to_build : 0, is_listed ? whole.bytes_to_build : 0};
  if (finite) {
    Batch reach = unmixed(*finite);
    if (is_listed) reach.starts = {Start::uniform()};
    const GraphSize size = operator_of(reach)->graph_size(reach);
    // A state has two values, its visits, and a place in the result.
    const Cost pass = chosen.method == ExactMethod::fraction
                          ? fraction_cost(reach)
                          : GraphSize{size.states, size.transitions}.cost(reach.steps.last(), 80);
    cost = {cost.seconds + starts * pass.seconds, cost.bytes + pass.bytes};
  }
  if (batch.steps.has_ever()) {
    // Only a guess, since the time of the equations depends on how long the walks last.
    cost.seconds += 1e-5 * whole.transitions + (options.visits ? 1e-6 * starts * whole.states : 0);
    cost.bytes += 400 * whole.states;
  }
  require_memory(cost.bytes, job, kRemedy);
  require_time(cost.seconds, job, kRemedy);
  return cost.seconds;
}

void distributions(const Batch& batch, const DistributionOptions& options,
                   const std::function<void(const Distribution&)>& take, const Progress& progress) {
  std::ignore = distribution_seconds(batch, options);
  const DistributionOptions chosen = with_method(batch, options);
  const OperatorPtr model = operator_of(batch);
  std::optional<Listing> listing;
  if (needs_listing(batch, chosen)) listing = model->whole_listing();
  const std::optional<Steps> finite = batch.steps.finite();
  const EverDistributions for_ever =
      batch.steps.has_ever() ? ever_distributions(*listing, batch, chosen) : nullptr;
  Stages stages(progress, static_cast<double>(batch.starts.size()) * (finite && for_ever ? 2 : 1));
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    if (finite) {
      follow_forwards(*model, listing ? &*listing : nullptr,
                      {batch.model, {batch.starts[start]}, *finite, batch.quantity}, chosen, take,
                      stages.next(1));
    }
    if (for_ever) take(for_ever(start, stages.next(1)));
  }
}

Distribution distribution(const Case& problem, const DistributionOptions& options) {
  Distribution only;
  distributions(batch_of(problem), options, [&](const Distribution& found) { only = found; });
  return only;
}

Distribution distribution(const Problem& problem, const DistributionOptions& options) {
  return distribution(Case(problem), options);
}

}  // namespace knightwalk
