/// What an audit puts on trial.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

/// One run that a simulator is asked for.
struct RunRequest {
  Case problem;
  std::uint64_t walks = 0;
  /// From 1 to 2^31 - 1.
  std::uint32_t seed = 0;
};

/// What one run came to.
struct RunReply {
  /// Survivors over walks, if those were counted. For a total, the mean over the walks.
  Probability estimate;
  std::optional<std::uint64_t> survivors{};
  /// The simulator's own confidence interval.
  std::optional<Band> interval{};

  [[nodiscard]] static RunReply of(Tally tally) { return {tally.estimate(), tally.survivors}; }
};

/// Anything that estimates a case from a number of walks and a seed: a function, an outside
/// program, a built-in method or a planted bug. A run calls it on one thread only.
class Simulator {
 public:
  /// Gives each request in turn, and then nothing. A copy goes on by itself.
  using Requests = std::function<std::optional<RunRequest>()>;
  /// Is handed the replies in order, and returns whether it wants more.
  using Take = std::function<bool(const RunReply&)>;

  struct Parts {
    /// The subject of a sentence.
    std::string name;
    /// Throws SolverError if a program crashes or hangs.
    std::function<void(Requests, const Take&)> ask;
    /// Called before the first request, with the walks that the user gave and those that would be
    /// usual. Returns the walks of a run, or throws BadInput. May be empty.
    std::function<std::uint64_t(const Cases&, std::optional<std::uint64_t> given,
                                std::uint64_t usual)>
        admit{};
    /// Roughly what a run takes on one core, where that is known, for refusing a hopeless audit.
    std::function<double(const Case&, std::uint64_t walks)> seconds{};
    /// The options that choose this simulator, for replay commands.
    Settings arguments{};
    bool takes_rectangles = true;
    bool takes_walks = true;
    bool takes_seed = true;
    /// Whether it is known that the walks of a run are not independent.
    bool is_dependent = false;
    std::shared_ptr<SolverNotes> notes = std::make_shared<SolverNotes>();
    /// The longest wait for a reply, in seconds.
    double timeout = HUGE_VAL;
    /// What a table of several calls it, such as its path.
    std::string label{};
    /// Whether it runs in processes of its own, so that others may run beside it. Functions may
    /// share a generator.
    bool is_program = false;
  };

  explicit Simulator(Parts parts) : parts_(std::move(parts)) {}

  /// From a function of (a Case or a Problem, walks, seed). An integer that it returns is a count
  /// of survivors, and a double or a Probability an estimate; it may also return a Tally or a
  /// RunReply. For a total, any number is the mean.
  template <std::invocable<const Case&, std::uint64_t, std::uint32_t> Function>
  Simulator(Function run)  // NOLINT(*-explicit-*)
      : Simulator(
            one_by_one("the simulator", [run = std::move(run)](const RunRequest& asked) mutable {
              return reply_of(run(asked.problem, asked.walks, asked.seed), asked);
            })) {}

  /// From a function of (n, k, row, col, walks, seed), for the knight on square boards.
  template <std::invocable<int, int, int, int, std::uint64_t, std::uint32_t> Function>
  Simulator(Function run)  // NOLINT(*-explicit-*)
      : Simulator(
            one_by_one("the simulator", [run = std::move(run)](const RunRequest& asked) mutable {
              const auto [n, k, row, col] = four_numbers(asked.problem);
              return reply_of(run(n, k, row, col, asked.walks, asked.seed), asked);
            })) {
    parts_.takes_rectangles = false;
  }

  /// Each run is a call of estimate(), with its interval at that confidence.
  explicit Simulator(const Estimator& estimator, double confidence = 0.95,
                     const Machine& machine = {});

  /// The parts of a simulator that answers one request at a time.
  [[nodiscard]] static Parts one_by_one(std::string name,
                                        std::function<RunReply(const RunRequest&)> run);
  /// The same for one that costs what that estimator does.
  [[nodiscard]] static Parts one_by_one(std::string name,
                                        std::function<RunReply(const RunRequest&)> run,
                                        const Estimator& like);

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] const std::string& name() const { return parts_.name; }
  /// Calls the part of that name, if there is one.
  [[nodiscard]] std::uint64_t admit(const Cases& cases, std::optional<std::uint64_t> given,
                                    std::uint64_t usual) const {
    return parts_.admit ? parts_.admit(cases, given, usual) : given.value_or(usual);
  }

 private:
  template <class Result>
  static RunReply reply_of(const Result& result, const RunRequest& asked) {
    [[maybe_unused]] const std::uint64_t walks = asked.walks;
    if constexpr (std::same_as<Result, RunReply>) {
      return result;
    } else if constexpr (std::same_as<Result, Tally>) {
      return result.walks == walks ? RunReply::of(result) : RunReply{result.estimate()};
    } else if constexpr (std::integral<Result>) {
      if (asked.problem.quantity().is_total()) return {static_cast<double>(result)};
      if (std::cmp_less(result, 0))
        return {static_cast<double>(result) / static_cast<double>(walks)};
      return RunReply::of({walks, static_cast<std::uint64_t>(result)});
    } else {
      return {result};
    }
  }

  Parts parts_;
};

}  // namespace knightwalk
