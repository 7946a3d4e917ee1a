#include "support/chi_square.hpp"

#include <boost/math/special_functions/gamma.hpp>

namespace knightwalk::test {
namespace {

/// `variances` are those of the differences.
double p_value(const std::vector<double>& a, const std::vector<double>& b,
               const std::vector<double>& variances) {
  constexpr double kLeastBin = 20;
  struct Bin {
    double difference = 0;
    double variance = 0;
  };
  std::vector<Bin> bins(1);
  double left = 0;
  for (const double variance : variances) left += variance;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (bins.back().variance >= kLeastBin && left >= kLeastBin) bins.emplace_back();
    bins.back().difference += a[i] - b[i];
    bins.back().variance += variances[i];
    left -= variances[i];
  }
  double sum = 0;
  for (const Bin bin : bins) sum += bin.difference * bin.difference / bin.variance;
  return boost::math::gamma_q(static_cast<double>(bins.size() - 1) / 2, sum / 2);
}

}  // namespace

double fit_p_value(const std::vector<double>& seen, const std::vector<double>& expected) {
  return p_value(seen, expected, expected);
}

double two_sample_p_value(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> both = a;
  for (std::size_t i = 0; i < both.size(); ++i) both[i] += b[i];
  return p_value(a, b, both);
}

}  // namespace knightwalk::test
