/// A case as JSON and CSV show it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/report/output.hpp"
#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

struct Field {
  enum class Kind {
    text,
    /// A probability or count. JSON holds it as a string, since a parser's doubles would not do.
    wide_number,
    /// Valid JSON as it stands.
    literal,
  };
  std::string_view name;
  std::string value;
  Kind kind = Kind::text;
};
using Fields = std::vector<Field>;

[[nodiscard]] Field text_field(std::string_view name, std::string_view text);
[[nodiscard]] Field count_field(std::string_view name, std::uint64_t count);
/// Empty for splitting, which counts none.
[[nodiscard]] Field survivors_field(SimMethod method, Tally tally);
/// With every digit, unless `digits` says fewer.
[[nodiscard]] Field probability_field(std::string_view name, Probability value, int digits = 0);
[[nodiscard]] Field literal_field(std::string_view name, std::string json);

/// Gives the fields that say which problem of a grid a case is.
class ProblemFields {
 public:
  /// The place of `steps` among them.
  static constexpr std::size_t kSteps = 2;

  explicit ProblemFields(const Grid& grid);
  /// With `more` after them. If any board of the grid has holes, all cases have `blocked`.
  [[nodiscard]] Fields operator()(const Problem& problem, Fields more) const;

 private:
  Moves moves_;
  std::string moves_text_;
  bool any_holes_;
};

/// What may differ between two runs with one seed.
struct RunFacts {
  double seconds = 0;
  Machine machine{};
  /// A JSON list, for the commands that time their parts.
  std::string timings{};
};

/// Writes cases that all have the same fields.
class CaseWriter {
 public:
  CaseWriter() = default;
  CaseWriter(const CaseWriter&) = delete;
  CaseWriter(CaseWriter&&) = delete;
  CaseWriter& operator=(const CaseWriter&) = delete;
  CaseWriter& operator=(CaseWriter&&) = delete;
  virtual ~CaseWriter() = default;

  virtual void add(const Fields& fields) = 0;
  /// `summary` is for the formats that have room for it.
  virtual void finish(const Fields& summary, const RunFacts& run) = 0;
};

/// `settings` hold for the whole run. `example` is any case, for the names of its fields.
[[nodiscard]] std::unique_ptr<CaseWriter> case_writer(const Output& output,
                                                      std::string_view command,
                                                      const Fields& settings,
                                                      const Fields& example);

}  // namespace knightwalk
