#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/subjects/answers.hpp"
#include "subjects/src/answers/record_file.hpp"

namespace knightwalk {

struct AnswerFile::Contents {
  /// Packed, since a file may have tens of millions of entries.
  struct Entry {
    Probability answer;
    /// The steps, or kEver.
    std::int64_t steps : 41;
    /// The power of ten of the answer's last digit.
    std::int64_t last_place : 23;
    /// Starts have the order of these numbers.
    std::uint32_t start;
    /// In a folder, the number of the test.
    std::uint32_t line;

    static constexpr std::int64_t kEver = kMaxSteps + 1;
    [[nodiscard]] Horizon horizon() const {
      return steps == kEver ? Horizon::ever() : std::int64_t{steps};
    }
    [[nodiscard]] std::pair<std::uint32_t, Horizon> key() const { return {start, horizon()}; }
  };

  /// The answers for one model, by start and then by steps.
  struct Sheet {
    /// Without its holes, if they are not known.
    Model model;
    std::deque<Entry> entries{};
    /// Whether every start has an answer for every step count that any has.
    bool is_full = false;

    [[nodiscard]] std::uint32_t number_of(Start start) const;
    [[nodiscard]] Start start_numbered(std::uint32_t number) const;
    /// The first that is not before this case.
    [[nodiscard]] std::deque<Entry>::const_iterator from(Start start, Horizon horizon) const;
  };

  /// The extent, the fingerprint that the rows state, and the hash of the model.
  using Key = std::tuple<std::array<int, 3>, std::uint64_t, std::uint64_t>;

  /// Reads the whole file.
  Contents(std::streambuf& bytes, std::string path, const AnswerContext& context);
  /// Reads a folder of tests.
  Contents(const std::filesystem::path& folder, const AnswerContext& context);

  /// Null if the file has no such model.
  [[nodiscard]] const Sheet* sheet_of(const Model& model) const;
  [[nodiscard]] std::uint64_t count() const;
  /// For a case of the grids that the sheets span.
  [[nodiscard]] bool answers(const Case& problem) const;
  /// "line 3 of 'mine.csv'", or the file of a test.
  [[nodiscard]] std::string place_of(const Entry& entry) const;

  /// Whether some rows state a thing, and whether some leave it to the context.
  struct Source {
    bool is_given = false;
    bool is_implied = false;
    [[nodiscard]] bool is_mixed() const { return is_given && is_implied; }
  };

  std::string name;
  subjects_detail::CaseReader reader;
  std::map<Key, Sheet> sheets;
  Source sizes;
  Source pieces;
  /// About its lines. The notes add what a problem leaves out.
  std::vector<std::string> warnings;
  std::shared_ptr<SolverNotes> notes = std::make_shared<SolverNotes>();

 private:
  using Take = std::function<void(const subjects_detail::Record&, std::int64_t line)>;

  void fill(const std::function<std::vector<std::string>(const Take&)>& read);
  Sheet& sheet_for(const subjects_detail::Record& record);
  void add(const subjects_detail::Record& record, Sheet& sheet, std::int64_t line);
  void sort_and_merge(Sheet& sheet) const;

  std::vector<std::string> tests_;
};

}  // namespace knightwalk
