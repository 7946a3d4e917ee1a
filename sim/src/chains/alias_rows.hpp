/// A chain's rows as alias tables, which step thousands of walkers together so that their cache
/// misses overlap.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "knightwalk/model/chain.hpp"
#include "sim/src/counts/random_words.hpp"
#include "sim/src/lattice/rules.hpp"

namespace knightwalk::sim_detail {

class AliasRows {
 public:
  /// A walker is the address of its row. A row is padded to a power of two and aligned to that, so
  /// twice its place plus its width tells both. The two settled fates come before all rows.
  using Walker = std::uint32_t;

  struct Stepped {
    std::size_t going = 0;
    std::size_t succeeded = 0;
  };

  AliasRows(const Chain& chain, std::span<const Fate> fates);

  /// Puts each walker on any of `states`. This and step() keep those that go on at the front.
  Stepped begin(std::span<Walker> walkers, std::span<const State> states,
                RandomWords& random) const;
  Stepped step(std::span<Walker> walkers, RandomWords& random) const;

 private:
  struct alignas(16) Slot {
    /// Its low bits, which choose the slot in a draw, are 0.
    std::uint32_t threshold = 0;
    std::array<Walker, 2> next{};
    /// The chance of the first where a draw ties with the threshold, which keeps 1e-12 exact.
    float rest = 0;
  };

  std::vector<Walker> walkers_;
  std::vector<Slot> slots_;
};

}  // namespace knightwalk::sim_detail
