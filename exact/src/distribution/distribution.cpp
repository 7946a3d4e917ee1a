// Checks a job, sends each kind of horizon to its method, and lists what those find.
#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "exact/src/chain/powers.hpp"
#include "exact/src/distribution/places.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/time/questions.hpp"
#include "knightwalk/model/generator.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

/// A board's table needs no matrix.
bool is_stencil(const Batch& batch, ExactMethod method) {
  return batch.model.geometry() != nullptr && method == ExactMethod::table;
}

/// Of all forward passes, for a batch of finite horizons.
Cost passes_cost(const Batch& batch, ExactMethod method, bool has_visits) {
  const auto starts = static_cast<double>(batch.starts.size());
  if (batch.starts.empty()) return {};
  Batch reach = unmixed(batch);
  if (is_stencil(batch, method)) {
    // Each pass covers only what its own start reaches.
    if (!has_mixture(batch.starts) && !has_uniform(batch.starts))
      reach.starts = {batch.starts[batch.starts.size() / 2]};
    const Cost pass = board_pass_cost(reach);
    return {starts * pass.seconds, pass.bytes};
  }
  reach.starts = {Start::uniform()};
  if (batch.steps.has_times()) {
    const Cost pass = flow_cost(flow_size(reach, has_visits ? 2 : 1), method);
    return {starts * pass.seconds, pass.bytes};
  }
  ModelSize size = operator_of(batch)->size();
  const Cost listing{2e-9 * size.bytes_to_build, size.bytes_to_build};
  // A state has two values, its visits, and a place in the result.
  Cost pass = GraphSize{size.states, size.transitions}.cost(batch.steps.last(), 80);
  if (method == ExactMethod::fraction) pass = fraction_cost(reach);
  if (method == ExactMethod::markov) {
    const double results = size.states * static_cast<double>(batch.steps.size());
    if (has_visits) size.states *= 2;
    pass = powers_cost(size, batch.steps, results);
  }
  return {listing.seconds + starts * pass.seconds, listing.bytes + pass.bytes};
}

double digits_of(const Batch& batch, ExactMethod method) {
  if (method == ExactMethod::fraction) return kMaxDigits;
  const std::optional<Steps> finite = batch.steps.finite();
  if (method == ExactMethod::markov || !finite) return kMarkovDigits;
  // A share has the errors of its chance and of the sum, and visits those of one more sum.
  // In time, any number of states may flow into one.
  const double error = finite->has_times()
                           ? flow_rounding(flow_size(batch, 1), operator_of(batch)->size().states)
                           : 2 * table_rounding({batch.model, Start::uniform(), finite->last()});
  return std::min<double>(kMarkovDigits, std::floor(-std::log10(error)));
}

ExactMethod automatic_method(const Batch& batch, const DistributionOptions& options) {
  if (options.digits > kMarkovDigits) return ExactMethod::fraction;
  const std::optional<Batch> finite = finite_part(batch);
  if (!finite) return ExactMethod::markov;
  const auto seconds = [&](ExactMethod method) {
    const Cost cost = passes_cost(*finite, method, options.visits);
    return fits_memory(cost.bytes) && cost.seconds <= kMaxSeconds ? cost.seconds : HUGE_VAL;
  };
  const double by_markov = seconds(ExactMethod::markov);
  if (finite->steps.has_times()) {
    return options.digits > digits_of(batch, ExactMethod::table)
               ? ExactMethod::markov
               : quicker_in_time(seconds(ExactMethod::table), by_markov);
  }
  // If markov cannot take those steps either, the table's limit is the reason to give.
  if (finite->steps.last() > kMaxStepsOneByOne)
    return by_markov < HUGE_VAL ? ExactMethod::markov : ExactMethod::table;
  const ExactMethod usual = options.digits > digits_of(batch, ExactMethod::table)
                                ? ExactMethod::fraction
                                : ExactMethod::table;
  return is_clearly_quicker(by_markov, seconds(usual)) ? ExactMethod::markov : usual;
}

/// The options with the method of the finite horizons, or with `fraction` for all.
DistributionOptions with_method(const Batch& batch, DistributionOptions options) {
  if (options.method == ExactMethod::automatic) options.method = automatic_method(batch, options);
  const bool is_finite = batch.steps.finite().has_value();
  // A time has the limits of any other question about it.
  if (batch.steps.has_times()) std::ignore = chosen_method(*finite_part(batch), options.method);
  if (options.method != ExactMethod::fraction && options.method != ExactMethod::markov &&
      !(is_finite && options.method == ExactMethod::table)) {
    throw BadInput(fmt::format("{} only the methods {}markov and fraction; leave out `method`",
                               options.visits ? "the visits have" : "the distribution has",
                               is_finite ? "table, " : ""));
  }
  const double vouched = digits_of(batch, options.method);
  if (options.digits.value_or(0) <= std::max(0.0, vouched)) return options;
  throw TooExpensive(
      fmt::format("the method {} vouches for {} digits here",
                  name_in(kExactMethods, options.method), vouched),
      batch.steps.has_times() ? "the method markov gives more" : "the method fraction gives more");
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
      found_{std::move(problem), 0.0, {}, method, {}, listing.place_text} {}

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
  const std::string name =
      place_text ? place_text(place.cell) : problem.model.place_text(place.cell);
  return place.size > 1 ? fmt::format("{} (class of {})", name, place.size) : name;
}

double distribution_seconds(const Batch& batch, const DistributionOptions& options) {
  const std::string_view job = options.visits ? "the visits" : "the distribution";
  constexpr std::string_view kRemedy = "ask for a shorter horizon, fewer starts or a smaller model";
  if (batch.model.sampling() ||
      (batch.model.as<GeneratorModel>() != nullptr && batch.model.source_text().empty())) {
    throw BadInput(fmt::format("{} cannot be listed {}; ask for the chance or the lifetime", job,
                               batch.model.sampling()
                                   ? "for random traps, which differ in each layout"
                                   : "for a model of one's own, whose states have no names"));
  }
  const std::optional<Batch> finite = finite_part(batch);
  require_starts(batch);
  const DistributionOptions chosen = with_method(batch, options);
  if (finite && !batch.steps.has_times() && chosen.method != ExactMethod::markov)
    require_steps_one_by_one(finite->steps.last(), job,
                             "only the method markov takes more, on a small model");
  const ModelSize whole = operator_of(batch)->size();
  Cost cost = finite ? passes_cost(*finite, chosen.method, options.visits) : Cost();
  if (batch.steps.has_ever()) {
    const auto starts = static_cast<double>(batch.starts.size());
    // Only a guess, since the time of the equations depends on how long the walks last.
    cost.seconds += 1e-5 * whole.transitions + (options.visits ? 1e-6 * starts * whole.states : 0);
    cost.bytes += whole.bytes_to_build + 400 * whole.states;
  }
  require_memory(cost.bytes, job, kRemedy);
  require_time(cost.seconds, job, kRemedy);
  return cost.seconds;
}

void distributions(const Batch& batch, const DistributionOptions& options,
                   const std::function<void(const Distribution&)>& take, const Progress& progress) {
  std::ignore = distribution_seconds(batch, options);
  const DistributionOptions chosen = with_method(batch, options);
  const bool on_board = is_stencil(batch, chosen.method);
  std::optional<Listing> listing;
  if (!on_board || batch.steps.has_ever()) listing = operator_of(batch)->whole_listing();
  const std::optional<Steps> finite = batch.steps.finite();
  const EverDistributions for_ever =
      batch.steps.has_ever() ? ever_distributions(*listing, batch, chosen) : nullptr;
  Stages stages(progress, static_cast<double>(batch.starts.size()) * (finite && for_ever ? 2 : 1));
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    if (finite) {
      const Batch one{batch.model, {batch.starts[start]}, *finite, batch.quantity};
      on_board ? follow_on_board(one, chosen.visits, take, stages.next(1))
               : follow_on_listing(*listing, one, chosen, take, stages.next(1));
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
