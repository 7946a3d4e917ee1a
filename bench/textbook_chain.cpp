#include "textbook_chain.hpp"

#include <boost/random/discrete_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numeric>

namespace knightwalk::bench {

// NOLINTBEGIN(*-vararg,cert-err34-c,*-to-number-conversion): this is what is being timed.
PlainChain textbook_read(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "r"),
                                                             std::fclose);
  PlainChain chain;
  int source = 0;
  int successor = 0;
  if (!file || std::fscanf(file.get(), "%*d %*d") != 0) return chain;
  for (double p = 0; std::fscanf(file.get(), "%d %d %lf", &source, &successor, &p) == 3;) {
    chain.row_starts.resize(source + 1, static_cast<int>(chain.chances.size()));
    chain.successors.push_back(successor);
    chain.chances.push_back(p);
  }
  chain.row_starts.push_back(static_cast<int>(chain.chances.size()));
  return chain;
}
// NOLINTEND(*-vararg,cert-err34-c,*-to-number-conversion)

std::function<double(std::int64_t)> textbook_chain_walker(const PlainChain& chain, int start,
                                                          int steps) {
  std::vector<boost::random::discrete_distribution<>> rows;
  for (std::size_t i = 1; i < chain.row_starts.size(); ++i)
    rows.emplace_back(chain.chances.begin() + chain.row_starts[i - 1],
                      chain.chances.begin() + chain.row_starts[i]);
  return [=, lost = std::ssize(rows) - 1](std::int64_t walks) {
    boost::random::mt19937_64 twister(1);
    std::int64_t survivors = 0;
    for (std::int64_t walk = 0; walk < walks; ++walk) {
      int at = start;
      for (int left = steps; left > 0 && at != lost; --left)
        at = chain.successors[chain.row_starts[at] + rows[at](twister)];
      if (at != lost) ++survivors;
    }
    return static_cast<double>(survivors) / static_cast<double>(walks);
  };
}

double textbook_gillespie(const PlainChain& chain, int start, double time, std::int64_t walks) {
  const auto lost = static_cast<int>(chain.row_starts.size()) - 2;
  boost::random::mt19937_64 twister(1);
  boost::random::uniform_01<> uniform;
  std::int64_t survivors = 0;
  for (std::int64_t walk = 0; walk < walks; ++walk) {
    int at = start;
    for (double clock = 0; at != lost;) {
      const int end = chain.row_starts[at + 1];
      int entry = chain.row_starts[at];
      const double total = std::accumulate(&chain.chances[entry], chain.chances.data() + end, 0.0);
      clock -= std::log(1 - uniform(twister)) / total;
      if (clock > time) break;
      double rest = uniform(twister) * total;
      while (entry + 1 < end && (rest -= chain.chances[entry]) > 0) ++entry;
      at = chain.successors[entry];
    }
    if (at != lost) ++survivors;
  }
  return static_cast<double>(survivors) / static_cast<double>(walks);
}

double textbook_chain_table(const PlainChain& chain, int start, int steps) {
  const std::size_t lost = chain.row_starts.size() - 2;
  std::vector<double> before(lost + 1, 1);
  before[lost] = 0;
  std::vector<double> after = before;
  for (int left = steps; left > 0; --left) {
    for (std::size_t row = 0; row < lost; ++row) {
      double mean = 0;
      for (int entry = chain.row_starts[row]; entry < chain.row_starts[row + 1]; ++entry)
        mean += chain.chances[entry] * before[chain.successors[entry]];
      after[row] = mean;
    }
    std::swap(before, after);
  }
  return before[start];
}

}  // namespace knightwalk::bench
