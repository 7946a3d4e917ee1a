#include <stdexcept>

#include "subjects/src/bugs/faulty.hpp"
#include "subjects/src/bugs/tabulate.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// With `spoil` applied to each entry of the table.
template <class Value, class Spoil>
Solver::Answers by_means(const Batch& batch, const Progress& progress, Spoil spoil) {
  const auto rule = [&](const Sheet<Value>& before, Cell from, std::int64_t /*step*/) {
    return spoil(weighted_mean(before, batch.moves, from));
  };
  return tabulate(batch, progress, Value(1), rule, kAsItIs);
}

template <class Count>
Solver::Answers by_counting_paths(const Batch& batch, const Progress& progress) {
  const auto rule = [&](const Sheet<Count>& before, Cell from, std::int64_t /*step*/) {
    Count paths = 0;
    for (const Move& move : batch.moves.list()) {
      if (const Count* next = before.after(from, move)) paths += *next * move.weight;
    }
    return paths;
  };
  Probability all_paths = 1.0;
  std::int64_t counted = 0;
  const auto read = [&](Count paths, std::int64_t step) {
    for (; counted < step; ++counted) all_paths *= static_cast<double>(batch.moves.total_weight());
    return Probability(static_cast<double>(paths)) / all_paths;
  };
  return tabulate(batch, progress, Count{1}, rule, read);
}

Solver::Answers by_ended_paths(const Batch& batch, const Progress& progress) {
  struct Paths {
    Probability survived;
    Probability ended;
  };
  const auto rule = [&](const Sheet<Paths>& before, Cell from, std::int64_t /*step*/) {
    Paths paths;
    for (const Move& move : batch.moves.list()) {
      const Paths* next = before.after(from, move);
      if (next != nullptr) paths.survived += next->survived * move.weight;
      paths.ended += (next != nullptr ? next->ended : 1.0) * move.weight;
    }
    return paths;
  };
  return tabulate(batch, progress, Paths{1.0, 1.0}, rule,
                  [](Paths paths, std::int64_t /*step*/) { return paths.survived / paths.ended; });
}

Solver::Answers by_legal_moves(const Batch& batch, const Progress& progress) {
  const auto rule = [&](const Sheet<double>& before, Cell from, std::int64_t /*step*/) {
    double sum = 0;
    double legal = 0;
    for (const Move& move : batch.moves.list()) {
      if (const double* next = before.after(from, move)) {
        sum += *next * move.weight;
        legal += move.weight;
      }
    }
    return legal > 0 ? sum / legal : 0;
  };
  return tabulate(batch, progress, 1.0, rule, kAsItIs);
}

Solver::Answers with_rows_to_99(const Batch& batch, const Progress& progress) {
  const auto rule = [&](Sheet<Probability>& before, Cell from, std::int64_t step) {
    return step < 100 ? weighted_mean(before, batch.moves, from) : before[from];
  };
  return tabulate(batch, progress, Probability(1.0), rule, kAsItIs);
}

}  // namespace

Solver::Answers solve_by_faulty_table(const Batch& batch, Bug bug, const Progress& progress) {
  switch (bug) {
    case Bug::redrawn_moves:
      return by_legal_moves(batch, progress);
    case Bug::ended_paths:
      return by_ended_paths(batch, progress);
    case Bug::overflow_32:
      return by_counting_paths<std::uint32_t>(batch, progress);
    case Bug::overflow_64:
      return by_counting_paths<std::uint64_t>(batch, progress);
    case Bug::short_table:
      return with_rows_to_99(batch, progress);
    case Bug::single_precision:
      return by_means<float>(batch, progress, [](float value) { return value; });
    case Bug::tiny_cut:
      return by_means<double>(batch, progress,
                              [](double value) { return value < 1e-12 ? 0 : value; });
    default:
      throw std::logic_error("not a bug of a table");
  }
}

}  // namespace knightwalk::subjects_detail
