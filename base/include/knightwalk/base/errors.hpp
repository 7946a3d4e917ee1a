/// Why a call is refused. Both kinds are a std::invalid_argument, which is how other headers name
/// them.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace knightwalk {

/// An argument or a file that makes no sense, or that is past a stated limit.
class BadInput : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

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

}  // namespace knightwalk
