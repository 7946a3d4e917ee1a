/// Both throw std::runtime_error, naming the cause, if the stream fails.
#pragma once

#include <iosfwd>
#include <string_view>

namespace knightwalk::base_detail {

void write_checked(std::ostream& out, std::string_view text);
void flush_checked(std::ostream& out);

}  // namespace knightwalk::base_detail
