/// The threads, up to kMaxThreads, and the instruction set that do the work.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace knightwalk {

/// A SIMD instruction set that runs on this machine. It changes the speed, never the result.
class InstructionSet {
 public:
  /// The best one.
  InstructionSet();

  /// Best first. Never empty.
  [[nodiscard]] static std::vector<InstructionSet> supported();
  /// Throws std::invalid_argument, listing the supported ones, if `name` is not among them.
  [[nodiscard]] static InstructionSet named(std::string_view name);

  /// Highway's name for it, such as "AVX2".
  [[nodiscard]] std::string_view name() const;
  /// Highway's bit for it.
  [[nodiscard]] std::int64_t target() const { return target_; }
  /// The set's place in Highway's tables of functions.
  [[nodiscard]] std::size_t dispatch_index() const;

  friend bool operator==(const InstructionSet&, const InstructionSet&) = default;

 private:
  explicit InstructionSet(std::int64_t target) : target_(target) {}

  std::int64_t target_;
};

/// What does the work. It never changes a result.
struct Machine {
  /// 0 for every core.
  int threads = 0;
  InstructionSet simd{};
  /// `threads` with 0 resolved. Throws std::invalid_argument if it is out of range.
  [[nodiscard]] int thread_count() const;
};

}  // namespace knightwalk
