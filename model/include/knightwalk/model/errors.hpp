/// Why a call is refused.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace knightwalk {

/// The job makes sense, but would take too long or too much memory.
class TooExpensive : public std::invalid_argument {
 public:
  TooExpensive(const std::string& cause, std::string_view remedy)
      : std::invalid_argument(cause + "; " + std::string(remedy)), cause_size_(cause.size()) {}

  /// For a caller that knows better what its user can change.
  [[nodiscard]] TooExpensive with_remedy(std::string_view remedy) const {
    return {std::string(what(), cause_size_), remedy};
  }

 private:
  std::size_t cause_size_;
};

/// Returns what `call` does. If that is too expensive, the refusal gets this remedy.
template <class Call>
auto with_remedy(std::string_view remedy, Call call) {
  try {
    return call();
  } catch (const TooExpensive& error) {
    throw error.with_remedy(remedy);
  }
}

}  // namespace knightwalk
