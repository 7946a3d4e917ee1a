/// A report for the browser, before it is written.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/validate/verdict.hpp"
#include "report/src/fields.hpp"

namespace knightwalk {

/// What a section's files may be called. They are known beforehand, so that a run can be refused
/// before it begins if one is taken.
enum class Topic {
  survival,
  deviation,
  board,
  map,
  failures,
  results,
  error,
  speed,
  coverage,
  intervals,
  power
};

inline constexpr std::array<Named<Topic>, 11> kTopics{{{"survival", Topic::survival},
                                                       {"deviation", Topic::deviation},
                                                       {"board", Topic::board},
                                                       {"grid-map", Topic::map},
                                                       {"failures", Topic::failures},
                                                       {"cases", Topic::results},
                                                       {"error-by-walks", Topic::error},
                                                       {"error-by-time", Topic::speed},
                                                       {"measured-coverage", Topic::coverage},
                                                       {"exact-coverage", Topic::intervals},
                                                       {"power", Topic::power}}};

struct Section {
  Topic topic;
  std::string title;
  std::string caption;
  /// Rows with the same fields. They are shown as a table if there is no picture.
  std::vector<Fields> data{};
  /// These two are markup, and all else is text.
  std::string svg{};
  std::string controls{};
};

struct Page {
  std::string title;
  /// The verdict or the result, in a sentence.
  std::string headline;
  /// What the run could and could not have detected.
  std::vector<std::string> reach;
  std::optional<Outcome> outcome{};
  /// As a terminal would show it.
  std::string details{};
  std::vector<Section> sections{};
};

/// Whole in itself: it loads nothing.
[[nodiscard]] std::string html_of(const Page& page, std::string_view command);

}  // namespace knightwalk
