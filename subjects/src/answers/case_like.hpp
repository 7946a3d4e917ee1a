#pragma once

#include <string_view>

namespace knightwalk::subjects_detail {

/// Whether a line of text may have been meant as a case, however it is punctuated. It goes by the
/// line alone, so that moving a row never changes what becomes of it.
[[nodiscard]] bool could_be_a_case(std::string_view line);

}  // namespace knightwalk::subjects_detail
