/// Quantiles of the normal and Student distributions, and of Beta(a, b) for shapes from 0.5 to
/// 1e18. Boost.Math's throw from about 6e10, and their last digits differ between machines.
#pragma once

#include <cstdint>

namespace knightwalk {

enum class Tail { lower, upper };

/// The point beyond which the given tail holds `mass`, to 12 digits.
[[nodiscard]] double beta_quantile(double a, double b, Tail tail, double mass);

/// The quantile that lies at `z` standard deviations of a normal variable, by the Cornish-Fisher
/// expansion of the logit. Very quick. Its relative error falls as min(a, b)^-2.5: up to z = 7 it
/// is under 1e-4 from shapes of 100.
[[nodiscard]] double expanded_beta_quantile(double a, double b, double z);

/// The z beyond which a standard normal variable lies with chance `mass`.
[[nodiscard]] double normal_deviate(double mass);

/// The same for Student's t, with `mass` below 1/2.
[[nodiscard]] double student_deviate(double mass, std::uint64_t degrees_of_freedom);

}  // namespace knightwalk
