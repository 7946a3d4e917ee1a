/// A solver that is handed a whole chain, and gives a value for each state.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

/// Every chance of a DenseChain is a multiple of 2 to minus this. A double then holds every sum
/// within a row, so no solver can blame an error on its input.
inline constexpr int kChanceBits = 53;

/// A small chain as a solver gets it. No state is lost, so only a target ends a walk.
struct DenseChain {
  std::vector<std::vector<double>> matrix{};
  /// Ascending.
  std::vector<State> targets{};

  [[nodiscard]] State states() const { return static_cast<State>(matrix.size()); }
  [[nodiscard]] bool is_target(State state) const;
  /// With exactly these chances. Throws BadInput unless the matrix is square, its entries are as
  /// kChanceBits says, each row sums to 1, and the targets are states.
  [[nodiscard]] Chain chain() const;
};

/// How a solver failed on a chain. An answer has lost digits if its first three are still right.
enum class ChainFault {
  none,
  lost_digits,
  wrong,
  not_a_number,
  wrong_length,
  changed_matrix,
  crash,
  hang
};

inline constexpr auto kChainFaults =
    std::to_array<Named<ChainFault>>({{"", ChainFault::none},
                                      {"lost-digits", ChainFault::lost_digits},
                                      {"wrong", ChainFault::wrong},
                                      {"nan", ChainFault::not_a_number},
                                      {"wrong-length", ChainFault::wrong_length},
                                      {"changed-matrix", ChainFault::changed_matrix},
                                      {"crash", ChainFault::crash},
                                      {"hang", ChainFault::hang}});

struct ChainReply {
  std::vector<Probability> values{};
  /// A fault that shows without the exact answers.
  ChainFault fault = ChainFault::none;
  /// What follows "it", such as "raised LinAlgError: Singular matrix".
  std::string message{};
  /// A traceback, or the end of a program's standard error.
  std::string errors{};
};

template <class Function>
concept TakesChainAndSteps = std::is_invocable_v<Function&, const Chain&, std::int64_t>;
template <class Function>
concept TakesChain = std::is_invocable_v<Function&, const Chain&> || TakesChainAndSteps<Function>;

struct ChainSolver {
  /// Throws SolverError for a reply that cannot be read. It gives up after `seconds`, if it can.
  using Ask = std::function<ChainReply(const DenseChain&, const Question&, double seconds)>;

  ChainSolver(std::string given_name, Ask given_ask)
      : name(std::move(given_name)), ask(std::move(given_ask)) {}

  /// From a function of a Chain, or of that and the steps, which returns a range of doubles or of
  /// Probability. An exception is a crash. Nothing can stop such a function if it hangs.
  template <TakesChain Function>
  ChainSolver(Function solve, std::string given_name = "the solver")  // NOLINT(*-explicit-*)
      : name(std::move(given_name)), takes_steps(TakesChainAndSteps<Function>) {
    ask = guarded(takes_steps, [solve = std::move(solve)](const Chain& chain,
                                                          [[maybe_unused]] auto steps) mutable {
      const auto listed = [](const auto& values) {
        return std::vector<Probability>(values.begin(), values.end());
      };
      if constexpr (TakesChainAndSteps<Function>) {
        return listed(solve(chain, steps));
      } else {
        return listed(solve(chain));
      }
    });
  }

  /// Asks a built-in or a planted solver for every start.
  [[nodiscard]] static ChainSolver of(const Solver& solver);

  /// The subject of a sentence, and the heading of a column.
  std::string name;
  Ask ask;
  /// Otherwise it can be asked only one horizon, which it must already know.
  bool takes_steps = true;
  /// The command that checks it with those options. May be empty.
  std::function<std::string(const Settings&)> replay{};
  /// Whether it is one of the exact methods, which must then be held against the fractions.
  bool is_built_in = false;

 private:
  static Ask guarded(bool takes_steps,
                     std::function<std::vector<Probability>(const Chain&, std::int64_t)> solve);
};

/// The question from every state of the chain.
[[nodiscard]] Batch every_start(const Chain& chain, const Question& question);

/// Runs `command` in a shell for each chain. In it {chain} is the path of a Matrix Market file,
/// {target} lists the targets from 0 with commas, and {k} is the steps. It prints a vector, in any
/// shape that a file of answers may have. Throws BadInput if the command lacks {chain} or {target}.
[[nodiscard]] ChainSolver outside_chain_solver(const std::string& command);

}  // namespace knightwalk
