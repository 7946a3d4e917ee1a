/// This week's run against last week's.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/stats/tally.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

/// What one run of a command said, with no more than a comparison needs.
class SavedResult {
 public:
  /// A case's fields under their names in JSON. One that is missing is empty.
  using Fields = std::function<std::string_view(std::string_view name)>;

  struct Quantity {
    /// How it differs between two runs of correct code. One of unknown scatter is not judged.
    enum class Scatter : std::uint8_t { none, count, student, bounded, unknown };

    std::string_view name;
    Probability value;
    Scatter scatter = Scatter::none;
    Tally tally{};
    /// For Student's t: as a share of the value.
    double standard_error = 0;
    std::uint64_t degrees_of_freedom = 0;
  };

  struct Case {
    std::vector<Quantity> quantities{};
    std::optional<Outcome> outcome{};
    /// Of the layouts of any random traps. Exact means are equal only where this is.
    std::string layouts{};
  };

  /// Throws BadInput for a command that has no results, or a value that is no number.
  SavedResult(std::string saved_as, std::string by_command);
  void add(const Fields& fields);

  std::string name;
  std::string command;
  std::optional<Outcome> outcome;
  /// Of a command with a verdict, which may list only some of them.
  std::optional<std::uint64_t> cases_judged;
  /// A fingerprint of those cases, if it was saved.
  std::string grid;
  /// By a description of the case, such as "8x8 from 0,0, 10 steps, knight".
  std::map<std::string, Case> cases;
};

struct CompareOptions {
  /// The chance that two runs of correct code are said to differ, at most.
  double alpha = 1e-3;
  /// The relative rounding that is allowed to any value.
  double tolerance = 1e-9;
};

struct Change {
  enum class Kind { verdict, missing, value };

  Kind kind;
  /// The case, or empty for the whole run.
  std::string what;
  std::string_view field{};
  std::string before{};
  std::string after{};
  /// For a value: their relative difference, and the most that rounding or chance explains.
  double difference = 0;
  double allowed = 0;
};

inline constexpr std::array<Named<Change::Kind>, 3> kChangeKinds{
    {{"verdict", Change::Kind::verdict},
     {"missing", Change::Kind::missing},
     {"value", Change::Kind::value}}};

struct Changes {
  /// A fail if there are changes. It is inconclusive if values went unjudged, or nothing was held
  /// against anything.
  Outcome outcome = Outcome::inconclusive;
  std::vector<Change> changes;
  /// In both results, and only in the new one.
  std::uint64_t shared_cases = 0;
  std::uint64_t new_cases = 0;
  std::uint64_t unjudged = 0;
  /// Whether the runs judged different cases, and do not list them.
  bool has_unknown_overlap = false;
  /// For each value that was judged, its difference as a share of what is allowed.
  std::vector<float> shares;
  /// The largest relative difference that would have been allowed.
  double widest_allowed = 0;
};

/// Throws BadInput for results of different commands, or for bad options.
[[nodiscard]] Changes compare(const SavedResult& before, const SavedResult& after,
                              const CompareOptions& options = {});

}  // namespace knightwalk
