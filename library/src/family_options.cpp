// The options of a check on generated chains.
#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/parse_number.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

std::vector<Named<Family>> families_from(const Call& call) {
  std::vector<Named<Family>> table(chain_families().begin(), chain_families().end());
  const std::vector<std::string> names = split(*call.text("family"), ", ");
  require(!names.empty(), "`family` is empty; give it all, or the names of some");
  table.push_back({"all", nullptr});
  for (const std::string& name : names) std::ignore = value_named(table, name, "family");
  table.pop_back();
  std::erase_if(table, [&](const Named<Family>& family) {
    return std::ranges::count(names, family.name) + std::ranges::count(names, "all") == 0;
  });
  return table;
}

DenseChain matrix_from(const Call& call) {
  constexpr State kMostStates = 200;
  DenseChain chain;
  for (const std::string& rows : call.texts("matrix")) {
    for (const std::string& row : split(rows, ";\n")) {
      chain.matrix.emplace_back();
      for (const std::string& number : split(row, " ,")) {
        const std::optional<Probability> chance = parse_probability(number);
        if (!chance)
          throw BadInput(in_quotes(number) + " is no number; write `matrix` as '1 0; 0.5 1/2'");
        chain.matrix.back().push_back(chance->to_double());
      }
    }
  }
  require(chain.states() > 0 && chain.states() <= kMostStates,
          "`matrix` takes from 1 to 200 rows, with a semicolon after each but the last");
  if (const auto targets = call.text("target"))
    chain.targets = parse_states(*targets, chain.chain());
  return chain;
}

ChainSolver chain_solver_in(const Input& value) {
  if (const auto* const solver = value.as<Input::ChainSolverPtr>()) return **solver;
  if (const auto* const solver = value.as<Input::SolverPtr>()) return ChainSolver::of(**solver);
  const auto* const named = value.as<Input::Keyed>();
  if (named == nullptr) return outside_chain_solver(text_of(value, "solver"));
  require(named->values.size() == 1, "give each name one solver");
  ChainSolver solver = chain_solver_in(named->values.front());
  solver.name = named->key;
  return solver;
}

}  // namespace

OptionGroup family_options() {
  return {
      "Generated chains",
      {{"family", "LIST",
        "Hand the solver hard chains from these families, or all: " + choices(chain_families()) +
            ". A program gets {chain}, a Matrix Market file, and {target}, and prints a value "
            "for each state; repeat `solver` to compare several"},
       {"count", "N", "The chains from each family", "100"},
       {"matrix", "ROWS", "One chain in their place, with `target`, as a failure replays it"}}};
}

FamilyOptions family_options_from(const Call& call) {
  const bool is_given = call.has("matrix");
  const std::string_view source = is_given ? "matrix" : "family";
  std::vector<std::string_view> taken{source,    "solver",    "plant",         "method",  "steps",
                                      "reward",  "tolerance", "abs_tolerance", "show",    "format",
                                      "timeout", "fail_fast", "report",        "threads", "simd"};
  if (is_given) taken.emplace_back("target");
  if (!is_given) taken.insert(taken.end(), {"count", "seed"});
  require(call.operands.empty(), "generated chains need no problem; leave out its numbers");
  for (const OptionGroup& group : call.command.groups) {
    for (const Option& option : group.options) {
      if (!call.has(option.name) || std::ranges::count(taken, option.name) > 0) continue;
      throw BadInput(fmt::format("`{}` does not go with `{}`; leave it out", option.name, source));
    }
  }
  require(call.text("reward").value_or("time") == "time",
          "generated chains have no reward but time; give `reward time`, or leave it out");

  FamilyOptions options{.seed = seed_from(call), .fail_fast = call.has("fail_fast")};
  if (is_given) options.chain = matrix_from(call);
  if (!is_given) options.families = families_from(call);
  if (call.has("reward")) options.quantity = Reward::time();
  options.count = call.count("count", 1, kMaxFamilyCases).value_or(options.count);
  options.steps = steps_from(call).value_or(options.steps);
  options.tolerance = call.ratio("tolerance").value_or(options.tolerance);
  options.abs_tolerance = call.ratio("abs_tolerance").value_or(options.abs_tolerance);
  options.timeout = call.seconds("timeout").value_or(options.timeout);
  return options;
}

std::vector<ChainSolver> chain_solvers_from(const Call& call) {
  std::vector<ChainSolver> solvers;
  for (const Input& value : call.values("solver")) solvers.push_back(chain_solver_in(value));
  if (const auto bug = call.choice("plant", kBugs, "bug"))
    solvers.push_back(ChainSolver::of(planted(*bug)));
  if (call.has("method") || solvers.empty()) {
    const auto method = call.choice("method", kExactMethods, "exact method");
    solvers.push_back(
        ChainSolver::of({method.value_or(ExactMethod::automatic), machine_from(call)}));
  }
  // Two lambdas have one name, and CI systems would merge their tests.
  for (auto solver = solvers.end(); solver-- != solvers.begin() + 1;) {
    const auto twins =
        std::ranges::count(solvers.begin(), solver, solver->name, &ChainSolver::name);
    if (twins > 0) solver->name += fmt::format(" ({})", twins + 1);
  }
  return solvers;
}

}  // namespace knightwalk::library_detail
