/// Files of answers, as people save them, and knightwalk's own CSV and JSON.
///
/// A file may have kMaxAnswerBytes, in lines of kMaxLineBytes. Its answers are held in memory.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

/// What a file leaves unsaid.
struct AnswerContext {
  /// The boards, or the chain, that are given with the file. A row is for the one of its
  /// fingerprint or its size, and needs neither if there is only one.
  std::vector<Model> models{};
  /// For rows that name no piece. By default that of the first model, or else the knight.
  std::optional<Moves> moves{};
  /// For rows that give no size, in place of the models.
  std::optional<Board> board{};
  /// For rows that give no steps.
  std::optional<Horizon> steps{};
  /// What all rows answer. One that names another reward or discount is refused.
  Quantity quantity{};

  /// Whether the models are several plain boards. Rows describe those by themselves, so giving them
  /// can only mean to pick cases.
  [[nodiscard]] bool picks_cases() const;
};

/// Immutable and cheap to copy.
class AnswerFile {
 public:
  struct Contents;

  /// These throw BadInput, naming the line, for anything unreadable or ambiguous, and
  /// for a file without cases. NaN or an infinity is not an error, but an answer.
  /// The path may be that of a folder of .in and .out files.
  explicit AnswerFile(const std::filesystem::path& path, const AnswerContext& context = {});
  AnswerFile(std::streambuf& bytes, const std::string& name, const AnswerContext& context = {});

  /// The cases that it answers. Throws if a board's holes are known only by their fingerprint, or
  /// if the context fits no row.
  [[nodiscard]] Cases cases() const;

  /// How many different cases it answers.
  [[nodiscard]] std::uint64_t count() const;
  /// The solver refuses a run with a case that the file lacks, and its notes tell of the lines that
  /// a run leaves out.
  [[nodiscard]] Solver solver() const;

 private:
  std::shared_ptr<const Contents> contents_;
};

}  // namespace knightwalk
