/// How long the walks are.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

/// The step counts that a run reports: ascending, distinct, never empty. Cheap to copy.
///
/// The constructors throw BadInput for a negative count, one above kMaxSteps other than kEndless,
/// or more than kMaxListedSteps of them.
class Steps {
 public:
  explicit Steps(std::vector<std::int64_t> counts);
  Steps(std::initializer_list<std::int64_t> counts) : Steps(std::vector<std::int64_t>(counts)) {}

  /// From `first` to `last`, both included.
  [[nodiscard]] static Steps range(std::int64_t first, std::int64_t last);

  [[nodiscard]] std::span<const std::int64_t> list() const { return *counts_; }
  [[nodiscard]] std::size_t size() const { return counts_->size(); }
  /// `index` is not checked.
  [[nodiscard]] std::int64_t operator[](std::size_t index) const { return (*counts_)[index]; }
  [[nodiscard]] std::int64_t last() const { return counts_->back(); }
  /// Throws std::out_of_range if `count` is not listed.
  [[nodiscard]] std::size_t index_of(std::int64_t count) const;

  friend bool operator==(const Steps& a, const Steps& b) {
    return a.counts_ == b.counts_ || *a.counts_ == *b.counts_;
  }

 private:
  std::shared_ptr<const std::vector<std::int64_t>> counts_;
};

/// "10", or "inf" for kEndless.
[[nodiscard]] std::string steps_text(std::int64_t count);
/// As parse_steps() reads them: "0..10,20".
[[nodiscard]] std::string to_string(const Steps& steps);

}  // namespace knightwalk
