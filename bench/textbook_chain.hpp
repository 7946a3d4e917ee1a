/// The programs that anyone would write first for a chain. A walk is lost in the last state.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace knightwalk::bench {

struct PlainChain {
  std::vector<int> row_starts;
  std::vector<int> successors;
  std::vector<double> chances;
};

/// A PRISM .tra, by fscanf, with no check.
[[nodiscard]] PlainChain textbook_read(const std::string& path);

/// A Boost discrete_distribution for each state, which are made at once. The function that it
/// returns takes that many walks, one at a time, with a Mersenne Twister.
[[nodiscard]] std::function<double(std::int64_t walks)> textbook_chain_walker(
    const PlainChain& chain, int start, int steps);

/// Gillespie's direct method, where the chances are rates: it adds up the row, draws the holding
/// time by a logarithm, and searches the row.
[[nodiscard]] double textbook_gillespie(const PlainChain& chain, int start, double time,
                                        std::int64_t walks);

/// Two layers of doubles.
[[nodiscard]] double textbook_chain_table(const PlainChain& chain, int start, int steps);

}  // namespace knightwalk::bench
