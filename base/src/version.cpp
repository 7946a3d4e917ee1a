#include "knightwalk/base/version.hpp"

namespace knightwalk {

std::string_view version() { return KNIGHTWALK_VERSION; }

}  // namespace knightwalk
