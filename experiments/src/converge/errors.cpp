#include "experiments/src/converge/errors.hpp"

#include <cmath>

namespace knightwalk::experiments_detail {

void Errors::Mean::add(double value) {
  const double deviation = value - mean;
  mean += deviation / ++count;
  squares += deviation * (value - mean);
}

Measured<double> Errors::Mean::measured() const {
  if (!(squares > 0)) return {mean};
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

void Errors::add(Probability estimate, Band interval, bool is_vouched,
                 std::optional<double> effective_size) {
  const double error = (estimate / unit()).to_double() - (exact_.is_zero() ? 0 : 1);
  errors_.add(error);
  squared_errors_.add(error * error);
  const Probability high = interval.high;
  widths_.add(high.is_zero() ? high : high * (1 - (interval.low / high).to_double()) / unit());
  const bool covers = interval.low <= truth_.high && interval.high >= truth_.low;
  if (covers) ++covered_;
  if (is_vouched) ++vouched_;
  if (is_vouched && !covers) ++vouched_misses_;
  if (effective_size) effective_sizes_.add(*effective_size);
}

BudgetResult Errors::result() const {
  BudgetResult result;
  result.relative_bias = errors_.measured();
  const Measured<double> squared = squared_errors_.measured();
  result.relative_rmse.value = std::sqrt(squared.value);
  if (squared.standard_error)
    result.relative_rmse.standard_error =
        *squared.standard_error / (2 * result.relative_rmse.value);
  result.relative_width.value = widths_.mean();
  if (widths_.relative_standard_error() > 0)
    result.relative_width.standard_error = widths_.mean() * widths_.relative_standard_error();

  // Two more of each kind keep the error above 0 where every interval covers (Agresti and Coull).
  const double count = errors_.count;
  const double padded = (covered_ + 2) / (count + 4);
  result.coverage = {covered_ / count, std::sqrt(padded * (1 - padded) / (count + 4))};
  result.vouched = vouched_ / count;
  result.vouched_misses = vouched_misses_ / count;
  if (effective_sizes_.count > 0) result.effective_sample_size = effective_sizes_.mean;
  return result;
}

}  // namespace knightwalk::experiments_detail
