/// This week's run against last week's.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/stats/tally.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

/// What one run of a command said, with no more than a comparison needs.
class SavedResult {
 public:
  /// A field under its name in JSON. A real number may come in place of its text. A constant's name
  /// is followed by "=".
  struct Field {
    std::string name;
    std::string text{};
    std::optional<Probability> number{};
  };
  /// Of two with one name, the later counts.
  using Fields = std::span<const Field>;

  /// How a value differs between two runs of correct code.
  struct Noise {
    /// A value of unknown scatter is not judged.
    enum class Scatter : std::uint8_t { none, count, student, bernstein, bounded, unknown };

    Scatter scatter = Scatter::none;
    Tally tally{};
    /// For Student's t, the standard error. For Bernstein's inequality, the half-width over the
    /// bernstein_growth() of its level.
    Probability spread{};
    std::uint64_t degrees_of_freedom = 0;
    /// What rounding or walks that were cut off leave open, at any level.
    double slack = 0;
    /// Above 0 for a mean that may have either sign. Differences are shares of at least this.
    double scale = 0;

    /// The half-width of an empirical Bernstein interval grows no faster than this, as its chance
    /// to miss falls. Both its exponent and its range go by the logarithm.
    [[nodiscard]] static double bernstein_growth(double miss);
  };

  struct Quantity {
    std::string_view name;
    Probability value;
    Noise noise{};
    /// Whether it was computed and not simulated, so that only the layouts of traps make it
    /// scatter.
    bool is_exact = false;
  };

  /// Of a whole run, or of one of its cases, solvers or tests.
  struct Judgement {
    std::optional<Outcome> outcome{};
    /// Of a whole run or a solver, which may list only some of these cases.
    std::optional<std::uint64_t> cases{};
    /// Only where chance has no part in it.
    std::optional<std::uint64_t> rejected{};
  };

  /// Results hold millions of cases, which share their texts. So a case has only their numbers.
  struct Case {
    /// The parts of its description: model, start, steps, and the rest.
    std::array<std::uint32_t, 4> words{};
    /// Of the layouts of any random traps. Exact means are equal only where this text is.
    std::uint32_t layouts = 0;
    std::uint32_t first_value = 0;
    std::optional<Outcome> outcome{};
  };

  /// Throws BadInput for a command that has no results, or a value that is no number.
  SavedResult(std::string saved_as, std::string by_command);
  /// Takes a case, one of several solvers, or one of an audit's tests.
  void add(Fields fields);
  /// Takes the top-level fields and those of the summary, after the last case.
  void conclude(Fields fields);

  /// These are of the case at that position. Its description is like "8x8 from 0,0, 10 steps".
  [[nodiscard]] std::string description(std::size_t position) const;
  [[nodiscard]] std::vector<Quantity> quantities(std::size_t position) const;
  [[nodiscard]] Judgement judgement_at(std::size_t position) const;
  [[nodiscard]] const std::string& layouts(std::size_t position) const {
    return texts_[cases[position].layouts];
  }
  /// For each case, the position of the same case in `other`, if that has it.
  [[nodiscard]] std::vector<std::optional<std::uint32_t>> matches_in(
      const SavedResult& other) const;
  /// At least the number of values that scatter between runs.
  [[nodiscard]] std::size_t random_values() const { return noises_.size() - 1; }

  std::string name;
  std::string command;
  Judgement judgement;
  /// Whether work is missing, or the program under test broke before it got a verdict.
  bool is_incomplete = false;
  /// A fingerprint of the cases that were judged, if it was saved.
  std::string grid;
  /// In the order in which they were saved.
  std::deque<Case> cases;

 private:
  struct HeldValue {
    Probability value;
    std::uint32_t noise = 0;
    std::uint8_t name = 0;
    bool is_exact = false;
  };

  /// The text's number, for which `guess` is tried first.
  std::uint32_t number_of(const std::string& text, std::uint32_t guess);
  /// The positions, with the cases of equal words together and in their saved order.
  [[nodiscard]] std::vector<std::uint32_t> by_words() const;

  std::vector<std::string> texts_{""};
  std::map<std::string, std::uint32_t> numbers_{{"", 0}};
  std::deque<HeldValue> values_;
  std::vector<std::string_view> value_names_;
  /// The first is that of every value that does not scatter.
  std::deque<Noise> noises_{Noise()};
  /// By position, for those that count cases of their own, as a solver does.
  std::map<std::size_t, Judgement> counts_;
};

struct CompareOptions {
  /// The chance that two runs of correct code are said to differ, at most.
  double alpha = 1e-3;
  /// The relative rounding that is allowed to any value.
  double tolerance = 1e-9;
};

/// A change holds no text of its own, since few of millions are shown.
struct Change {
  enum class Kind : std::uint8_t { verdict, missing, value };
  using Value = std::variant<std::string_view, std::uint64_t, Probability>;

  /// The position of the case in the old result, or in the new one if only that lists it.
  struct Place {
    std::uint32_t position = 0;
    bool is_new = false;
  };

  Kind kind;
  /// Nothing for the whole run.
  std::optional<Place> place;
  std::string_view field{};
  Value before{};
  Value after{};
  /// For a value: their relative difference, and the most that rounding or chance explains.
  double difference = 0;
  double allowed = 0;
};

/// The case, from the results that were compared, or "the whole run".
[[nodiscard]] std::string case_text(const Change& change, const SavedResult& before,
                                    const SavedResult& after);
[[nodiscard]] std::string value_text(const Change::Value& value);

inline constexpr std::array<Named<Change::Kind>, 3> kChangeKinds{
    {{"verdict", Change::Kind::verdict},
     {"missing", Change::Kind::missing},
     {"value", Change::Kind::value}}};

struct Changes {
  struct Difference {
    /// Of the case in the old result, which describes it.
    std::size_t position = 0;
    std::string_view field;
    /// Of the most that rounding and chance explain.
    double multiple = 0;
  };

  /// A fail if there are changes. It is inconclusive if anything went unjudged, or if no change
  /// could have been found.
  Outcome outcome = Outcome::inconclusive;
  std::deque<Change> changes;
  /// In both results, only in the new one, and only in the old one.
  std::uint64_t shared_cases = 0;
  std::uint64_t new_cases = 0;
  std::uint64_t missing_cases = 0;
  /// The verdicts that could have got worse, or did get better.
  std::uint64_t verdicts = 0;
  /// For each value that was compared, but those that are too noisy.
  std::vector<Difference> differences;
  /// The values that are 0 in both runs only by chance, or could have fallen to 0 unnoticed.
  std::uint64_t too_noisy = 0;
  /// The values that differ, and have no interval to be judged by.
  std::uint64_t unjudged = 0;
  /// The values of the old result that the new one lacks, does not list, or has lost in its noise.
  std::uint64_t vanished = 0;
  /// Whether the runs judged different cases, and do not list them.
  bool has_unknown_overlap = false;
  /// The largest relative difference that was allowed to any of `differences`.
  double widest_allowed = 0;
};

/// Throws BadInput for results of different commands, or for bad options.
[[nodiscard]] Changes compare(const SavedResult& before, const SavedResult& after,
                              const CompareOptions& options = {});

}  // namespace knightwalk
