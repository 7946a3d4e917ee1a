/// What can be told of a simulator from the form of its replies.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk::subjects_detail {

/// The reply whose survivors are written as `text`. If that is no whole number, such as a sum of
/// weights, it has only an estimate, which is NaN if it is no number at all.
[[nodiscard]] RunReply counted_reply(const std::string& text, std::uint64_t walks);

/// The interval of a count may be one of counts, since no other reaches as far as 2.
[[nodiscard]] Band as_probabilities(Band ends, std::uint64_t walks);

/// What follows "gave" if no simulator could rightly give this estimate; otherwise empty.
[[nodiscard]] std::string impossible_estimate(const RunReply& reply, std::uint64_t walks,
                                              const Problem& problem, const SolverNotes& notes);
/// The same for its interval.
[[nodiscard]] std::string impossible_interval(const RunReply& reply);

/// Finds to how many digits estimates were printed, and whether they are counts over their walks.
class ReplyDigits {
 public:
  void add(const RunReply& reply);

  /// How far printing may have moved an estimate of this size.
  [[nodiscard]] Probability rounding(Probability estimate) const;
  /// Whether it is a whole number of survivors over `walks`, as far as its digits tell.
  [[nodiscard]] bool is_count(const RunReply& reply, std::uint64_t walks) const;

 private:
  /// The most that any estimate needs.
  int decimals_ = 1;
  int digits_ = 1;
};

/// Its survivors, or the nearest count to its estimate.
[[nodiscard]] std::uint64_t nearest_count(const RunReply& reply, std::uint64_t walks);

}  // namespace knightwalk::subjects_detail
