/// Randomness belongs to a block of walks, never to a thread, so any thread may run any block.
#pragma once

#include <Random123/philox.h>

#include <Random123/MicroURNG.hpp>
#include <cstdint>

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// Names the streams of one block.
struct StreamKey {
  std::uint64_t seed = 0;
  std::uint64_t problem = 0;
  std::uint64_t block = 0;
  std::uint64_t replicate = 0;
  SimMethod method = SimMethod::walkers;
};

/// Of the job's first block. The steps are no part of it: all steps of a curve share their walks.
[[nodiscard]] StreamKey stream_key(const SimJob& job, const SimOptions& options, SimMethod method);

using Stream = r123::MicroURNG<r123::Philox4x64>;

/// One of the block's streams, each of 2^34 words. No two overlap: every number that names a stream
/// has its own word of Philox's key or counter.
[[nodiscard]] inline Stream stream_of(const StreamKey& key, std::uint64_t index) {
  return Stream({{index, key.block, key.replicate, static_cast<std::uint64_t>(key.method)}},
                {{key.seed, key.problem}});
}

}  // namespace knightwalk
