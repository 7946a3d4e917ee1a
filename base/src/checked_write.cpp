#include "base/src/checked_write.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <ostream>
#include <stdexcept>
#include <system_error>

namespace knightwalk::base_detail {
namespace {

void require_written(const std::ostream& out) {
  if (out) return;
  throw std::runtime_error(
      fmt::format("the output could not be written ({}), so it is incomplete; send it somewhere "
                  "that takes it all",
                  errno != 0 ? std::generic_category().message(errno) : "the stream failed"));
}

}  // namespace

void write_checked(std::ostream& out, std::string_view text) {
  errno = 0;
  require_written(out << text);
}

void flush_checked(std::ostream& out) {
  errno = 0;
  require_written(out.flush());
}

}  // namespace knightwalk::base_detail
