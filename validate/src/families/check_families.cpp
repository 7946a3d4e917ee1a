// Judges each reply, sorts the failures by their causes, and shrinks one of each.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/stats/tolerance.hpp"
#include "validate/src/families/chain_trial.hpp"

namespace knightwalk::validate_detail::generated {

std::vector<bool> stuck_states(const DenseChain& chain) {
  std::vector<bool> stuck(chain.states(), true);
  std::vector<State> reached = chain.targets;
  for (const State target : reached) stuck[target] = false;
  for (std::size_t done = 0; done < reached.size(); ++done) {
    for (State from = 0; from < chain.states(); ++from) {
      if (!stuck[from] || chain.matrix[from][reached[done]] == 0) continue;
      stuck[from] = false;
      reached.push_back(from);
    }
  }
  return stuck;
}

double error_of(Probability got, Probability expected, double allowed) {
  if (!got.is_finite() || !expected.is_finite()) return got == expected ? 0 : HUGE_VAL;
  const Probability difference = abs(got - expected);
  if (difference <= allowed) return 0;
  return (expected.is_zero() ? difference : difference / abs(expected)).to_double();
}

namespace {

/// Answers with a larger error are wrong, and others have only lost digits.
constexpr double kLeastWrongError = 1e-3;

using Failures = std::vector<const ChainCase*>;

std::vector<Probability> exact_values(const Chain& chain, const Question& question,
                                      ExactMethod method) {
  std::vector<Probability> values;
  for (const auto& curve : solve(every_start(chain, question), method, {}, {.threads = 1}))
    values.push_back(curve.values.front());
  return values;
}

double stiffness_of(const DenseChain& dense, const Chain& chain) {
  std::vector<State> ends = dense.targets;
  const std::vector<bool> stuck = stuck_states(dense);
  for (State state = 0; state < dense.states(); ++state) {
    if (stuck[state]) ends.push_back(state);
  }
  const Question time{Horizon::ever(), Reward::time()};
  return std::ranges::max(exact_values(chain.with_ends({}, ends), time, ExactMethod::markov))
      .to_double();
}

/// Fills in what follows from a case's reply.
void judge_reply(ChainCase& tried, const FamilyOptions& options) {
  ChainReply& reply = tried.reply;
  tried.fault = reply.fault;
  if (reply.fault != ChainFault::none && reply.fault != ChainFault::changed_matrix) return;
  if (reply.values.size() != tried.expected.size()) {
    tried.fault = ChainFault::wrong_length;
    reply.message = fmt::format("gave {} for {} states", counted(reply.values.size(), "value"),
                                tried.expected.size());
    return;
  }
  double largest = 0;
  for (State state = 0; state < tried.expected.size(); ++state) {
    const Probability got = reply.values[state];
    if (std::isnan(got.mantissa()) || (!got.is_finite() && !tried.question.quantity.is_total())) {
      tried.fault = ChainFault::not_a_number;
      tried.worst = state;
      return;
    }
    const double error = error_of(got, tried.expected[state], options.abs_tolerance);
    if (error > largest) std::tie(largest, tried.worst) = std::pair(error, state);
    tried.is_excused |= error == 0 && error_of(got, tried.expected[state], 0) > options.tolerance;
  }
  tried.error = largest;
  if (largest > options.tolerance && tried.fault == ChainFault::none)
    tried.fault = largest > kLeastWrongError ? ChainFault::wrong : ChainFault::lost_digits;
}

std::string_view remedy_for(ChainFault fault) {
  if (fault == ChainFault::wrong_length)
    return "Give one value for each state, in their order, with targets and absorbing states.";
  if (fault == ChainFault::changed_matrix) return "Work on a copy, for the caller needs its own.";
  if (fault == ChainFault::hang)
    return "An iteration may need more steps than the stiffness. If it is only slow, raise "
           "`timeout`.";
  return {};
}

bool has_numbers(const ChainCase* failure) { return failure->fault <= ChainFault::wrong; }

/// Removes and returns those that pass the test.
Failures take_out(Failures& all, const std::function<bool(const ChainCase*)>& test) {
  Failures taken;
  Failures left;
  for (const ChainCase* const each : all) (test(each) ? taken : left).push_back(each);
  all = left;
  return taken;
}

/// Wrong numbers say the most, so other failures count only if there are none.
const ChainMistake* main_mistake(Failures failures) {
  const Failures numeric = take_out(failures, has_numbers);
  std::erase_if(failures, [](auto* each) { return !remedy_for(each->fault).empty(); });
  return mistake_behind(numeric.empty() ? failures : numeric);
}

class ChainTrial {
 public:
  ChainTrial(const ChainSolver& solver, const FamilyOptions& options, Progress heed)
      : solver_(solver), options_(options), heed_(std::move(heed)) {}

  /// Tries another chain in the place of that of `like`. Throws SolverError.
  [[nodiscard]] ChainCase ask(const ChainCase& like, const DenseChain& dense, double seconds) {
    ChainCase tried{like.family, like.index, dense, like.question};
    const Chain chain = dense.chain();
    const bool needs_fractions = solver_.is_built_in || options_.tolerance < 1e-14;
    tried.expected = exact_values(chain, tried.question,
                                  needs_fractions ? ExactMethod::fraction : ExactMethod::markov);
    tried.stiffness = stiffness_of(dense, chain);
    const Stopwatch watch;
    tried.reply = solver_.ask(dense, tried.question, seconds);
    if (tried.reply.fault == ChainFault::hang) {
      tried.reply.message = "gave no answer within " + duration_text(seconds);
    } else {
      quickest_ = std::min(quickest_.value_or(HUGE_VAL), watch.seconds());
    }
    judge_reply(tried, options_);
    return tried;
  }

  /// One entry for each cause.
  [[nodiscard]] std::vector<ChainFailure> explain(const std::vector<ChainCase>& cases) {
    Failures rest;
    for (const ChainCase& each : cases) {
      if (each.fault != ChainFault::none) rest.push_back(&each);
    }
    const ChainMistake* mistake = main_mistake(rest);
    const Failures closed = take_out(rest, [&](const ChainCase* each) {
      return !(mistake != nullptr && is_due_to(*each, mistake)) &&
             is_due_to(*each, &closed_class_mistake());
    });
    if (!closed.empty()) mistake = main_mistake(rest);
    // Where a mistake leaves no digits, it may leave no number either.
    const Failures numeric = take_out(rest, [&](const ChainCase* each) {
      return has_numbers(each) || (mistake != nullptr && is_due_to(*each, mistake));
    });
    std::vector<ChainFailure> found;
    const auto add = [&](const Failures& failures, const ChainMistake* cause) {
      if (!failures.empty()) found.push_back(described(failures, cause));
    };
    add(closed, &closed_class_mistake());
    add(numeric, mistake);
    for (const Named<ChainFault>& fault : kChainFaults)
      add(take_out(rest, [&](auto* each) { return each->fault == fault.value; }), nullptr);
    std::ranges::stable_sort(found, std::greater(), &ChainFailure::count);
    return found;
  }

 private:
  /// Nothing if the reply cannot be read, since the run already has its verdict.
  std::optional<ChainCase> probe(const ChainCase& like, const DenseChain& chain, double seconds) {
    if (heed_) heed_(0);
    try {
      return ask(like, chain, seconds);
    } catch (const SolverError&) {
      return std::nullopt;
    }
  }

  bool is_due_to(const ChainCase& failure, const ChainMistake* mistake) {
    if (mistake == nullptr) return true;
    if (!remedy_for(failure.fault).empty() || !mistake->fits(failure)) return false;
    if (mistake != &closed_class_mistake()) return true;
    const auto opened = probe(failure, without_closed_classes(failure.chain), options_.timeout);
    return opened && opened->error && *opened->error <= kLeastWrongError;
  }

  /// The result fails in the same way: a wrong answer never shrinks to one that has lost a digit.
  ChainCase shrunk(const ChainCase& failure, const ChainMistake* mistake, const Stopwatch& watch) {
    constexpr double kMostSeconds = 20;
    const auto kind_of = [](const ChainCase& each) {
      const std::string& message = each.reply.message;
      const bool is_crash = each.fault == ChainFault::crash;
      return std::pair(each.fault, is_crash ? message.substr(0, message.find(':')) : "");
    };
    // A hang is taken for one after a short wait, so the chain must not merely become less stiff.
    const bool hangs = failure.fault == ChainFault::hang;
    const double least_stiffness = hangs && failure.stiffness > 1e3 ? failure.stiffness / 2 : 0;
    const double wait = std::clamp(hangs ? 4 * quickest_.value_or(0) : HUGE_VAL,
                                   options_.timeout / 50, options_.timeout);
    ChainCase least = failure;
    shrink(failure.chain, [&](const DenseChain& chain) {
      if (watch.seconds() > kMostSeconds) return false;
      if (hangs && stiffness_of(chain, chain.chain()) < least_stiffness) return false;
      const std::optional<ChainCase> tried = probe(failure, chain, wait);
      const bool fails = tried && kind_of(*tried) == kind_of(failure) && is_due_to(*tried, mistake);
      if (fails) least = *tried;
      return fails;
    });
    if (!hangs || least.chain.matrix == failure.chain.matrix) return least;
    const std::optional<ChainCase> in_full = probe(least, least.chain, options_.timeout);
    return in_full && in_full->fault == ChainFault::hang ? *in_full : failure;
  }

  ChainFailure described(Failures failures, const ChainMistake* mistake) {
    constexpr State kFewStates = 6;
    constexpr std::size_t kMostAttempts = 4;
    const std::uint64_t count = failures.size();
    if (mistake != nullptr && mistake != &closed_class_mistake())
      std::erase_if(failures, [&](const ChainCase* each) { return !mistake->fits(*each); });
    // The example shows the most frequent fault, but lost digits only if there is nothing worse.
    std::map<ChainFault, std::int64_t> counts;
    for (const ChainCase* const each : failures) ++counts[each->fault];
    counts[ChainFault::lost_digits] = 0;
    std::ranges::stable_sort(failures, {}, [&](const ChainCase* each) {
      return std::pair(-counts[each->fault], each->chain.states());
    });
    failures.resize(options_.chain ? 1 : std::min(failures.size(), kMostAttempts));
    std::optional<ChainCase> least;
    const Stopwatch watch;
    for (const ChainCase* const start : failures) {
      ChainCase end = options_.chain ? *start : shrunk(*start, mistake, watch);
      if (!least || end.chain.states() < least->chain.states()) least = std::move(end);
      if (least->chain.states() <= kFewStates) break;
    }
    ChainFailure failure{*least, count};
    if (mistake != nullptr)
      failure.mistake = {std::string(mistake->name), std::string(mistake->description)};
    failure.remedy = mistake != nullptr ? mistake->remedy : remedy_for(least->fault);
    if (solver_.replay) failure.replay = solver_.replay(replay_settings(*least));
    return failure;
  }

  [[nodiscard]] Settings replay_settings(const ChainCase& failure) const {
    std::vector<std::string> rows;
    rows.reserve(failure.chain.states());
    for (const Row& row : failure.chain.matrix) rows.push_back(fmt::to_string(fmt::join(row, " ")));
    Settings settings{{"matrix", fmt::to_string(fmt::join(rows, "; "))},
                      {"target", fmt::to_string(fmt::join(failure.chain.targets, ","))}};
    const Horizon horizon = failure.question.horizon;
    if (!horizon.is_ever()) settings.push_back({"steps", to_string(horizon)});
    if (options_.quantity.is_total()) settings.push_back({"reward", "time"});
    for (const auto& [name, number] : {std::pair("tolerance", &FamilyOptions::tolerance),
                                       {"abs_tolerance", &FamilyOptions::abs_tolerance},
                                       {"timeout", &FamilyOptions::timeout}}) {
      if (options_.*number != FamilyOptions().*number)
        settings.push_back({name, fmt::to_string(options_.*number)});
    }
    return settings;
  }

  const ChainSolver& solver_;
  const FamilyOptions& options_;
  Progress heed_;
  /// The seconds of the quickest reply so far.
  std::optional<double> quickest_;
};

/// Throws BadInput unless the solver can be asked these.
std::uint64_t count_of_cases(const ChainSolver& solver, const FamilyOptions& options) {
  std::ignore = Tolerance(options.tolerance, options.abs_tolerance);
  if (!(options.timeout > 0)) throw BadInput("the time-out must be above 0 seconds");
  if (options.quantity.is_total() && options.quantity != Quantity(Reward::time()))
    throw BadInput("generated chains have no reward but time; give `reward time`, or leave it out");
  if (options.steps.size() > 1 && !solver.takes_steps)
    throw BadInput("the solver is not told the steps; give one number of `steps`, or add {k}");
  if (options.steps.longest() == 0)
    throw BadInput("no walk moves in 0 steps, so that would test nothing; give more `steps`");
  if (options.chain && options.chain->targets.empty())
    throw BadInput("the chain has no target; name one with `target`");
  const std::uint64_t count = std::min(options.count, kMaxFamilyCases + 1);
  const std::uint64_t cases =
      (options.chain ? 1 : options.families.size() * count) * options.steps.size();
  if (cases > 0 && cases <= kMaxFamilyCases) return cases;
  throw BadInput(fmt::format("a check takes from 1 to {} chains times horizons; change `count`",
                             grouped(kMaxFamilyCases)));
}

}  // namespace
}  // namespace knightwalk::validate_detail::generated

namespace knightwalk {

std::optional<double> ChainCase::digits() const {
  if (!error) return std::nullopt;
  return *error >= 1 ? 0 : std::min<double>(-std::log10(*error), kMarkovDigits);
}

FamilyVerdict check_families(const ChainSolver& solver, const FamilyOptions& options,
                             const Progress& progress) {
  namespace parts = validate_detail::generated;
  const std::uint64_t total = parts::count_of_cases(solver, options);
  Stages stages(progress, 1);
  const Progress asking = stages.next(0.9);
  parts::ChainTrial trial(solver, options, stages.next(0.1));
  FamilyVerdict verdict{solver.name};
  try {
    for (std::uint64_t at = 0; at < total; ++at) {
      if (asking) asking(static_cast<double>(at) / static_cast<double>(total));
      const std::uint64_t drawn = at / options.steps.size();
      ChainCase next{std::string(kGivenChain),
                     0,
                     options.chain.value_or(DenseChain()),
                     {options.steps.horizon(at % options.steps.size()), options.quantity}};
      if (!options.chain) {
        const Named<Family>& family = options.families[drawn % options.families.size()];
        next.family = family.name;
        next.index = drawn / options.families.size();
        next.chain = generated_chain(family, options.seed, next.index, options.quantity);
      }
      const ChainFault fault =
          verdict.cases.emplace_back(trial.ask(next, next.chain, options.timeout)).fault;
      // Every further hang would cost a whole time-out.
      if (fault == ChainFault::hang || (options.fail_fast && fault != ChainFault::none)) break;
    }
  } catch (const SolverError& error) {
    verdict.solver_error = error;
  }
  verdict.untried = total - verdict.cases.size();
  verdict.failures = trial.explain(verdict.cases);
  return verdict;
}

}  // namespace knightwalk
