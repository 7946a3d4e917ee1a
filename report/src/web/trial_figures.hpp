/// The figures of a validation or a check. Each keeps a summary of the cases, of bounded size.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/validate/validate.hpp"
#include "report/src/cases.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// The method that could see the smallest error. Null if all their work is missing.
[[nodiscard]] const Evidence* sharpest_of(const JudgedCase& judged);

/// Of `got` against `truth`. It is 1 for a wrong answer where the truth is 0, or for no number.
[[nodiscard]] double relative_error(Probability got, Probability truth);

/// A validation's cases, summed up for each model.
class BoardTable {
 public:
  void add(const JudgedCase& judged);
  /// For kPage.
  [[nodiscard]] std::vector<Fields> rows() const;

 private:
  struct Entry {
    Model model;
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    double worst_error = 0;
    Probability detectable{};
  };

  std::vector<Entry> entries_;
  std::size_t current_ = 0;
};

/// A tile for each board and step count, which shows the worst of its starts. Where there are many
/// of either, neighbours share a tile. A model without labels has its starts in place of boards.
class GridMap {
 public:
  explicit GridMap(const Cases& cases);

  /// An `error` of 0 is not put on the colour scale.
  void add(const Case& problem, Outcome outcome, Probability error);

  /// `quantity` names the error, and `nothing` labels a tile whose error is 0.
  [[nodiscard]] Section section(const std::string& quantity, const std::string& nothing,
                                const std::optional<Case>& highlighted) const;

 private:
  /// Of a row: a model's extent, or else whether a start is uniform, and its state.
  using Label = std::array<int, 3>;

  struct Tile {
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unresolved = 0;
    /// The largest error among the cases that passed.
    Probability worst;
  };

  [[nodiscard]] Label row_of(const Case& problem) const;

  [[nodiscard]] std::size_t tile_of(const Case& problem) const;

  bool by_starts_;
  /// The first board size or start of each row, and the first step count of each column.
  std::vector<Label> sizes_;
  std::vector<Horizon> steps_;
  std::vector<std::string> names_;
  bool is_binned_ = false;
  std::vector<Tile> tiles_;
};

/// The errors in standard units, against the band beyond which a case is rejected.
class ErrorFigure {
 public:
  explicit ErrorFigure(const Cases& cases);

  void add(const JudgedCase& judged);
  [[nodiscard]] std::optional<Section> section(double alpha, std::size_t methods) const;

 private:
  struct Error {
    double place;
    double p_value;
    bool is_above;
    bool is_sampled;
  };

  std::uint64_t cases_;
  /// 0 if the cases have one step count, and are placed by their number instead.
  std::int64_t last_step_ = 0;
  std::uint64_t seen_ = 0;
  /// By method: a sample of the cases, and the worst either way in each of some ranges.
  std::map<SimMethod, std::vector<Error>> sampled_;
  std::map<SimMethod, std::map<std::pair<int, bool>, Error>> worst_;
};

/// Whether the p-values of counted walks are uniform, as they are if the solver is right.
///
/// The steps of one start share their walks, so each start gives one. A count is discrete, so its
/// p-value is spread at random over the chance of that count.
class CalibrationFigure {
 public:
  void add(const JudgedCase& judged);
  [[nodiscard]] std::optional<Section> section() const;

 private:
  struct Count {
    Tally tally;
    double chance;
    /// Of the cases of a start, the one with the least is kept.
    std::uint64_t draw;
  };

  std::optional<Case> start_;
  std::uint64_t seen_ = 0;
  std::vector<Count> counts_;
};

}  // namespace knightwalk::report_detail
