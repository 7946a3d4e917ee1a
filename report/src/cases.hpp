/// How cases are named, in columns and in words. All of it comes from what a model says of itself.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// An integer, or infinity.
[[nodiscard]] Value steps_of(const Case& problem);
/// "steps" or "time".
[[nodiscard]] std::string axis_name(const Model& model);

/// "after 10 steps", or "until the walk ends".
[[nodiscard]] std::string after_text(Horizon horizon);

/// The logarithm of a case's main value. A mean that has none leaves the field out.
[[nodiscard]] Value log10_of(const Case& problem, Probability value);

/// If so, a mean may be far smaller than its terms, and errors are shares of the case's scale.
[[nodiscard]] inline bool can_cancel(const Quantity& quantity) {
  return quantity.is_total() && quantity.reward().has_both_signs();
}
inline constexpr std::string_view kScale = "the mean total of the rewards' sizes";
/// Follows a sentence on a relative error, where rewards can cancel.
[[nodiscard]] std::string scale_sentence();
/// For the column `scale`, which only such cases have.
[[nodiscard]] Style scale_style(const Cases& cases);
/// For the column `undecided`, which only totals and the horizon ever have.
[[nodiscard]] Style undecided_style(const Grid& grid);
[[nodiscard]] Value undecided_of(const Undecided& undecided);

inline constexpr std::string_view kNeverEnds =
    "Where the mean is inf, a walk may never end. 'knightwalk lifetime' names the places that trap "
    "it, and a `discount` or a finite horizon bounds the total.";

/// As the model names it.
[[nodiscard]] inline std::string start_of(const Case& problem) {
  return problem.model.start_text(problem.start);
}
/// The case in words, for a message, in which the names of states must stay text.
[[nodiscard]] std::string case_in_message(const Case& problem);
[[nodiscard]] std::string start_in_message(const Case& problem);
/// The columns that a terminal needs for any one cell or state.
[[nodiscard]] std::size_t place_width(const Model& model);

/// The columns that say which case of the grid a row is about.
[[nodiscard]] Table<Case> case_columns(const Grid& grid, bool has_steps = true);
[[nodiscard]] Table<Case> case_columns(const Cases& cases);

/// Puts them before the columns of a row that has a `problem`.
template <class Row>
[[nodiscard]] Table<Row> with_case(const Table<Case>& first, const Table<Row>& own) {
  Table<Row> table;
  table.reserve(first.size() + own.size());
  for (const Column<Case>& column : first) {
    const auto value = [of = column.value](const Row& row) { return of(row.problem); };
    table.push_back({column.name, column.style, value, column.is_per_start});
  }
  table.insert(table.end(), own.begin(), own.end());
  return table;
}

/// Whether text must name the model beside a start. Only models with label fields or constants
/// come several to a grid.
[[nodiscard]] bool has_labels(const Model& model);
/// Its name and any unusual labels: "8x8 with traps at 0.01". Or else its constants.
[[nodiscard]] std::string short_name(const Model& model);
/// "model" for one that was written in a language, and otherwise "board".
[[nodiscard]] inline const char* model_noun(const Model& model) {
  return model.source_text().empty() ? "board" : "model";
}
/// "knight", or empty for a model without a piece.
[[nodiscard]] std::string piece_of(const Model& model);
[[nodiscard]] bool has_several_pieces(std::span<const Model> models);
/// "8x8 from 0,0, 10 steps".
[[nodiscard]] std::string short_text(const Case& problem);

/// For the question that a case asks.
struct Wording {
  /// "chance of survival", or "mean total".
  std::string value;
  std::string title;
  /// For an axis. It may hold a reward's name, and so is no message.
  std::string label;
  /// What the walks that count did, what they do, and what the others do.
  std::string did;
  std::string verb;
  std::string opposite;
};
[[nodiscard]] Wording wording_for(const Case& problem);

/// Whether the method's estimate is the mean total of independent walks.
[[nodiscard]] bool is_plain_mean(const SimMethod& method, const Quantity& quantity);

/// The advice where plain walks are too noisy. For a probability after a number of steps, splitting
/// needs states that can be listed.
[[nodiscard]] std::string rare_event_method(const Case& problem);

/// Two hashes of the cases. Saved results and CI systems hold them, so neither may change.
struct CaseHashes {
  /// The same for two runs that judge the same cases, whatever their seeds.
  std::uint64_t saved = 0;
  std::uint64_t junit = 0;
};
[[nodiscard]] CaseHashes hashes_of(const Cases& cases);

/// Keeps an item for each of the few smallest problems, in the order of is_smaller().
template <class Item>
class Smallest {
 public:
  using Entry = std::pair<Case, Item>;

  explicit Smallest(std::size_t most) : most_(most) {}

  /// Whether add() would keep it, so that an item is made only when it is needed.
  [[nodiscard]] bool wants(const Case& problem) const {
    return entries_.size() < most_ || is_smaller(problem, entries_.back().first);
  }

  void add(const Case& problem, Item item) {
    const auto is_before = [&](const Entry& kept) { return !is_smaller(problem, kept.first); };
    entries_.emplace(std::ranges::partition_point(entries_, is_before), problem, std::move(item));
    if (entries_.size() > most_) entries_.pop_back();
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t most_;
  std::vector<Entry> entries_;
};

}  // namespace knightwalk::report_detail
