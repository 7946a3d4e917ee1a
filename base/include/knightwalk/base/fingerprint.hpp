/// A 64-bit hash that is the same in every build, which std::hash is not.
///
/// Random streams and saved answers depend on it, so it must never change. It is not
/// cryptographic.
#pragma once

#include <cstdint>
#include <string_view>

namespace knightwalk {

class Fingerprint {
 public:
  /// Mixes in one number, by SplitMix64's finaliser.
  constexpr Fingerprint& add(std::uint64_t number) {
    state_ = (state_ ^ number) + 0x9E3779B97F4A7C15;
    state_ = (state_ ^ (state_ >> 30U)) * 0xBF58476D1CE4E5B9;
    state_ = (state_ ^ (state_ >> 27U)) * 0x94D049BB133111EB;
    state_ ^= state_ >> 31U;
    return *this;
  }
  constexpr Fingerprint& add(std::string_view bytes) {
    for (const char byte : bytes) add(static_cast<unsigned char>(byte));
    return *this;
  }

  [[nodiscard]] constexpr std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace knightwalk
