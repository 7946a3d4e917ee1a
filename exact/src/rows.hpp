/// One step of the table on a run of cells, compiled once for each instruction set. All give the
/// same bits, for they add the moves in one order.
#pragma once

#include <cstddef>
#include <vector>

#include "knightwalk/base/machine.hpp"

namespace knightwalk::exact_detail {

/// A vector may read this many values past the end of a run.
inline constexpr std::size_t kOverread = 8;
/// The exponent of a value that is 0.
inline constexpr double kNoExponent = -1e18;

/// The moves, as distances in memory.
struct Stencil {
  std::vector<std::ptrdiff_t> offsets;
  std::vector<double> weights;
  double total_weight = 0;
};

struct RowKernels {
  void (*plain)(const Stencil& stencil, const double* from, double* to, std::size_t cells);
  /// Each value is a mantissa, from 1 to 2, times 2 to an exponent of its own.
  void (*wide)(const Stencil& stencil, const double* from, const double* from_exponents, double* to,
               double* to_exponents, std::size_t cells);
  /// Each sum is multiplied by its cell's factor, and not divided by the total weight.
  void (*scaled)(const Stencil& stencil, const double* from, const double* factors, double* to,
                 std::size_t cells);
};

[[nodiscard]] RowKernels row_kernels(const Stencil& stencil, InstructionSet set);

}  // namespace knightwalk::exact_detail
