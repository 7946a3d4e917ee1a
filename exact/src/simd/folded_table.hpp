#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "exact/src/simd/rows.hpp"
#include "exact/src/symmetry.hpp"
#include "exact/src/window.hpp"
#include "knightwalk/base/probability.hpp"

namespace knightwalk::exact_detail {

/// Two layers of the table, for even and odd steps, with a border of zeros in place of edge tests.
///
/// Only representatives are computed, and of those only the ones that matter: a start must be able
/// to reach them in the steps that are left, and they must be able to reach an edge in the steps so
/// far, for the rest are still 1. The mirror images that they read, the *ghosts*, are copied.
class FoldedTable {
 public:
  FoldedTable(const Batch& batch, InstructionSet set);

  /// The cells that a table for the batch holds, border included, and the share that it computes.
  struct Size {
    double held;
    double computed;
  };
  [[nodiscard]] static Size size_for(const Batch& batch);

  /// The cells that matter at `step`, within the representatives' bounds.
  [[nodiscard]] Window needed(std::int64_t step) const;

  /// Computes a row of `step` from the step before. `needed` must be that of the step.
  void compute_row(std::int64_t step, int row, Window needed);

  /// A row depends on the step before, and disturbs its own, no further away than this.
  [[nodiscard]] int lag() const { return lag_; }

  /// How many steps can follow `step` without an underflow. If they are few, each cell gets an
  /// exponent of its own, and there is no more limit.
  [[nodiscard]] std::int64_t safe_steps_after(std::int64_t step);

  [[nodiscard]] Probability from(Start start, std::int64_t step) const;

 private:
  struct Ghost {
    std::size_t image;
    std::size_t representative;
  };
  /// What is left to do once a row is computed.
  struct RowEnd {
    std::vector<std::size_t> holes;
    std::vector<Ghost> ghosts;
  };

  void list_ghosts();
  void compute_run(std::int64_t step, int row, int first_col, int last_col);
  void widen();
  [[nodiscard]] std::size_t index(Cell cell) const;
  [[nodiscard]] Probability value(Cell representative, std::int64_t step) const;

  const Batch* batch_;
  Window one_step_;
  Symmetry symmetry_;
  Window starts_;
  Window held_;
  Cell border_;
  std::size_t stride_;
  int lag_;
  Stencil stencil_;
  RowKernels kernels_;
  std::vector<RowEnd> row_ends_;
  std::array<std::vector<double>, 2> values_;
  /// Empty while the values are plain doubles.
  std::array<std::vector<double>, 2> exponents_;
};

}  // namespace knightwalk::exact_detail
