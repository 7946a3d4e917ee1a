/// Random numbers that belong to a block of walks, never to a thread, so any thread may run any
/// block.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace knightwalk {

/// Names the streams of one block. The steps are no part of it, so a case gets the same numbers
/// alone as on a curve.
struct StreamKey {
  std::uint64_t seed = 0;
  /// A hash of the model and the start.
  std::uint64_t problem = 0;
  std::uint64_t block = 0;
  std::uint64_t replicate = 0;
  /// stream_of() the estimator.
  std::uint32_t method = 2;
};

/// A Philox4x64 engine for the distributions of Boost.Random or the standard library. Only Boost's
/// give the same numbers on every system.
///
/// Each number that names a stream has its own word of Philox's key or counter, so no two streams
/// overlap in their first 2^34 words. A longer one runs on into the next `index`.
class Stream {
 public:
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming): an engine must

  explicit Stream(const StreamKey& key, std::uint64_t index = 0)
      : counter_{index, key.block, key.replicate, key.method}, key_{key.seed, key.problem} {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    if (left_ == 0) refill();
    return words_[--left_];
  }

 private:
  void refill();

  std::array<std::uint64_t, 4> counter_;
  std::array<std::uint64_t, 2> key_;
  std::array<std::uint64_t, 4> words_{};
  std::size_t left_ = 0;
};

}  // namespace knightwalk
