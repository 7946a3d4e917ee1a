#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <functional>
#include <string>

#include "report/src/fields.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk {

/// The results of a run that are absent, because it is one shard or its store is incomplete.
struct MissingWork {
  std::uint64_t given = 0;
  std::uint64_t all = 0;

  [[nodiscard]] bool any() const { return given < all; }
  /// These two are empty if none is.
  [[nodiscard]] std::string line() const {
    return any() ? fmt::format("INCOMPLETE: work is missing for {} of {}.\n", grouped(all - given),
                               counted(all, "result"))
                 : "";
  }
  [[nodiscard]] Fields summary() const {
    return any() ? Fields{count_field("missing", all - given)} : Fields{};
  }

  /// `whole` is called only if none is.
  [[nodiscard]] Page page(const std::string& title, const std::function<Page()>& whole) const {
    if (!any()) return whole();
    return {
        title, line(), {"Nothing is drawn until all the work is there."}, Outcome::inconclusive};
  }
};

}  // namespace knightwalk
