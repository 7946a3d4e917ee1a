/// What solvers and simulators reply, and what can be told from the form of a reply.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "knightwalk/subjects/outside.hpp"

namespace knightwalk {

/// The answer in a program's line: all of it, its one number, its last if that follows a colon, an
/// equals sign or "is", or else the one that is not whole. A line without such a number comes back
/// as it is.
[[nodiscard]] std::string answer_in(const std::string& line, const Quantity& quantity = {});

/// The result in a simulator's sentence, and then the ends of any interval in brackets. It is what
/// answer_in() finds, once asides and the numbers that repeat the request are left out, and "375 of
/// 1000" is the fraction. Empty if the sentence has several results.
[[nodiscard]] std::vector<std::string> results_in(const std::string& sentence,
                                                  const RunRequest& run);

/// Whether the text ends with NaN or an infinity, as any language prints them. Such an answer is
/// judged, whereas other words are not understood.
[[nodiscard]] bool is_not_finite(std::string_view text);

/// The value of an answer, or nothing if that is not understood. An infinite probability is NaN. A
/// mean is never a percentage, and may be grouped as 4,487.9; but 4,487 could be either number.
[[nodiscard]] std::optional<Probability> value_in(std::string_view answer,
                                                  const Quantity& quantity);
/// How to write what value_in() understands, as a list of examples.
[[nodiscard]] std::string_view usual_forms(const Quantity& quantity);

/// The power of ten of an answer's last digit: -3 for 0.250 and for 2.50e-1. A fraction has
/// kExactPlace.
[[nodiscard]] int last_place_of(std::string_view answer);
inline constexpr int kExactPlace = -(1 << 22);

/// A solver's answers to a batch, of which it may have given only the first few.
struct Replies {
  /// A curve for each start, with 0 where there is no answer.
  Solver::Answers answers;
  /// How many there are, in the order in which cases are asked: by steps, and then by starts.
  std::size_t count = 0;
  /// Present if the rest are lacking because the solver broke. Otherwise a store lacks them.
  std::optional<SolverError> error{};

  [[nodiscard]] bool has(std::size_t start, std::size_t step) const {
    return step * answers.size() + start < count;
  }
};

/// What a solver throws so that the answers that it has already given are judged.
class CutShort : public SolverError {
 public:
  CutShort(const SolverError& cause, Replies replies)
      : SolverError(cause), replies_(std::make_shared<const Replies>(std::move(replies))) {}

  [[nodiscard]] const Replies& replies() const { return *replies_; }

 private:
  std::shared_ptr<const Replies> replies_;
};

/// Asks a batch, and never throws SolverError.
[[nodiscard]] inline Replies replies_to(const Batch& batch, const Solver::BatchFunction& ask,
                                        const Progress& progress) {
  try {
    return {ask(batch, progress), batch.starts.size() * batch.steps.size()};
  } catch (const CutShort& cut) {
    return cut.replies();
  } catch (const SolverError& error) {
    return {Solver::Answers(batch.starts.size(), {batch.steps}), 0, error};
  }
}

/// The reply whose survivors are written as `text`. If that is no whole number, such as a sum of
/// weights, it has only an estimate, which is NaN if it is no number at all.
[[nodiscard]] RunReply counted_reply(const std::string& text, std::uint64_t walks);

/// The reply of a simulator that counts the walks that are lost, in terms of those that survive.
[[nodiscard]] RunReply of_survivors(const RunReply& lost, std::uint64_t walks);

/// Throws BadInput if a kind of reply is given that a mean cannot be.
void require_kind_of_reply(std::optional<ReplyKind> kind, const Quantity& quantity);

/// The interval of a count may be one of counts, since no other reaches as far as 2.
[[nodiscard]] Band as_probabilities(Band ends, std::uint64_t walks);

/// What follows "gave" if no simulator could rightly give this estimate; otherwise empty.
[[nodiscard]] std::string impossible_estimate(const RunReply& reply, std::uint64_t walks,
                                              const Case& problem, const SolverNotes& notes);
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

/// The reply's survivors, or the nearest count to its estimate.
[[nodiscard]] std::uint64_t nearest_count(const RunReply& reply, std::uint64_t walks);

}  // namespace knightwalk
