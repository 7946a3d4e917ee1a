#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "knightwalk/subjects/answers.hpp"
#include "subjects/src/answers/columns.hpp"

namespace knightwalk {

struct AnswerFile::Contents {
  struct Entry {
    Start start;
    std::uint32_t line = 0;
    std::int64_t steps = 0;
    Probability answer;

    [[nodiscard]] auto key() const { return std::tie(start, steps); }
  };

  /// The answers for one board and piece, by start and then by steps.
  struct Sheet {
    /// Without its holes, if they are not known.
    Board board;
    Moves moves;
    std::vector<Entry> entries{};
  };

  /// Rows, columns, the fingerprint of the holes, and the moves.
  using Key = std::tuple<int, int, std::uint64_t, std::string>;

  /// Reads the whole file.
  Contents(std::streambuf& bytes, std::string path, AnswerContext given);

  /// Null if the file has no such board and piece.
  [[nodiscard]] const Sheet* sheet_of(const Board& board, const Moves& moves) const;
  [[nodiscard]] static const Entry* find(const Sheet* sheet, Start start, std::int64_t steps);

  /// Whether some rows state a thing, and whether some leave it to the context.
  struct Source {
    bool is_given = false;
    bool is_implied = false;
  };

  std::string name;
  AnswerContext context;
  std::map<Key, Sheet> sheets;
  Source sizes;
  Source pieces;
  std::vector<std::string> warnings;
  std::shared_ptr<SolverNotes> notes = std::make_shared<SolverNotes>();

 private:
  Sheet& sheet_for(const subjects_detail::Record& record);
  void add(const subjects_detail::Record& record, Sheet& sheet, std::int64_t line);
  void sort_and_merge(Sheet& sheet) const;
};

}  // namespace knightwalk
