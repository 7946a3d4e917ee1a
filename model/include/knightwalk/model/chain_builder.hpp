/// Collects transitions in any order, checks them, and makes compressed rows of them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "knightwalk/model/chain.hpp"

namespace knightwalk {

/// What a chain was written as, which limits how its numbers may be read.
enum class Source {
  /// Every state needs a row, and chances must sum to 1 within 1e-5.
  model_checker,
  /// A matrix may be written by columns.
  matrix,
  /// A table has only the states that it names.
  table,
  /// Both of those: a matrix whose rows and columns have numbers of their own.
  numbered_matrix,
};

/// Stores spell a chain by this least leak wherever it sorts the rows rightly.
inline constexpr double kUsualLeastLeak = 1e-12;

using MatrixPtr = std::shared_ptr<const Chain::Matrix>;

class ChainBuilder {
 public:
  /// Messages count the states from `first_state`, as the file does.
  explicit ChainBuilder(State first_state = 0) : first_state_(first_state) {}

  /// Throws TooExpensive if that many would not fit.
  void reserve(std::size_t transitions);
  /// These throw BadInput unless the weight is a number, which only a loop may have below 0.
  void add(State from, State to, std::string_view weight, std::uint32_t line);
  void add(State from, State to, double weight, std::uint32_t line = 0);
  /// Gives the last transition the exact weight of a text such as "1/3".
  void set_spelling(std::uint64_t spelling);
  std::uint64_t spelling_for(const std::string& text);
  /// Otherwise a repeated transition is refused.
  void sum_repeats() { sums_repeats_ = true; }
  /// Otherwise a weight of 0 takes room until the end.
  void skip_zeros() { skips_zeros_ = true; }
  /// Makes it a state of a table, without a transition.
  void add_state(State state, std::uint32_t line);
  void renumber(const std::function<State(State)>& new_number);

  [[nodiscard]] std::size_t size() const { return from_.size(); }
  [[nodiscard]] std::span<const State> sources() const { return from_; }
  [[nodiscard]] std::span<const State> successors() const { return matrix_.to; }
  /// One more than the greatest state so far.
  [[nodiscard]] State states_seen() const { return states_seen_; }

  /// Finds the reading that fits. Throws BadInput for a repeated transition or a wrong sum, and
  /// then calls the states by any `names`.
  [[nodiscard]] MatrixPtr infer(State states, Source source, std::optional<Entries> entries,
                                std::span<const std::string> names = {}) &&;
  /// For rows whose reading is known. By default each is scaled.
  [[nodiscard]] MatrixPtr finish(State states, const Chain::Reading& reading = {},
                                 std::vector<bool> gaps = {}) &&;

 private:
  /// Returns false if it was skipped.
  bool push(State from, State to, double weight, std::uint32_t line);
  [[nodiscard]] std::string state_text(State state) const;
  void add_unusual(State from, State to, std::string_view weight, std::uint32_t line);
  void require_every_row(State states) const;
  void compress(State states);
  [[nodiscard]] std::vector<std::uint32_t> sorted_order() const;
  void merge_repeats(std::vector<std::uint32_t>& order);
  void mark_gaps();

  Chain::Matrix matrix_;
  State first_state_;
  State states_seen_ = 0;
  bool is_sorted_ = true;
  bool sums_repeats_ = false;
  bool skips_zeros_ = false;
  std::span<const std::string> names_;
  std::vector<State> from_;
  /// The significant digits of each weight, as it was written.
  std::vector<std::uint8_t> digits_;
  std::vector<std::uint32_t> lines_;
  std::unordered_map<std::string, std::uint64_t> spelling_of_text_;
};

/// A dense matrix, row by row, whose rows are aligned with its columns by their names, as those of
/// a file are.
[[nodiscard]] Chain aligned_chain(std::span<const std::string> rows,
                                  std::vector<std::string> columns, std::span<const double> values,
                                  std::optional<Entries> entries);

struct TableColumns {
  /// The columns of from, to and the number.
  std::array<std::size_t, 3> places{0, 1, 2};
  /// The kind that was given, or else the one that the name of the number's column implies.
  std::optional<Entries> entries{};
};
/// Nothing unless the names are those of a table.
[[nodiscard]] std::optional<TableColumns> table_columns(std::span<const std::string_view> names,
                                                        std::optional<Entries> entries);

/// From 0. Throws BadInput unless the text is one of that many states, which count from `first`.
[[nodiscard]] State state_in(std::string_view text, std::uint64_t states, State first = 0);

}  // namespace knightwalk
