/// For the sources that call Boost.Math.
#pragma once

#include <boost/math/policies/policy.hpp>

namespace knightwalk::stats_detail {

/// Keeps Boost.Math from computing in long double, which has 80 bits on x86 and 128 on Arm.
using PlainDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace knightwalk::stats_detail
