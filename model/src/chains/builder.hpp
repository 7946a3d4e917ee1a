/// Collects transitions in any order, checks them, and makes compressed rows of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "knightwalk/model/chain.hpp"
#include "model/src/lines.hpp"

namespace knightwalk::model_detail {

/// A spelling below this holds the digits of a decimal, or 0 if the double's shortest are those.
/// From here on it counts the matrix's texts.
inline constexpr std::uint64_t kFirstText = 10'000'000'000'000'000'000U;

class ChainBuilder {
 public:
  /// Messages count the states from `first_state`, as the file does.
  explicit ChainBuilder(RowSum row_sum, State first_state = 0);

  /// Throws TooExpensive if that many would not fit.
  void reserve(std::size_t transitions);
  /// These throw BadInput unless the weight is a number that is not negative.
  void add(State from, State to, std::string_view weight, std::uint32_t line);
  void add(State from, State to, double weight, std::uint32_t line = 0);

  [[nodiscard]] std::size_t size() const { return from_.size(); }
  /// One more than the greatest state so far.
  [[nodiscard]] State states_seen() const { return states_seen_; }

  /// Throws EarlierFault for a repeated transition or a wrong sum.
  [[nodiscard]] std::shared_ptr<const Chain::Matrix> finish(State states) &&;

 private:
  void add_unusual(State from, State to, std::string_view weight, std::uint32_t line);
  void set_spelling(std::uint64_t spelling);
  void require_every_row(State states) const;
  void sort();
  void drop_zeros();
  void sum_row(State state);

  Chain::Matrix matrix_;
  State first_state_;
  State states_seen_ = 0;
  bool is_sorted_ = true;
  std::vector<State> from_;
  std::vector<std::uint32_t> lines_;
  std::unordered_map<std::string, std::uint64_t> spelling_of_text_;
};

}  // namespace knightwalk::model_detail
