#include "knightwalk/sim/estimator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/fingerprint.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk {

double plain_walk_seconds(const RunSize& size) {
  const double steps = 1 + std::min(static_cast<double>(size.problem->steps), size.length.mean);
  return size.walks * (steps * 1e-8);
}

SimMethod Estimator::method() const {
  if (stream) return *stream;
  // Far above the numbers of the built-in methods.
  constexpr std::uint64_t kFirst = 1U << 30U;
  return static_cast<SimMethod>(kFirst + Fingerprint().add(name).value() % kFirst);
}

const std::vector<Estimator>& estimators() { return sim_detail::table(); }

const Estimator& estimator_of(SimMethod method) {
  method = chosen_method(method);
  for (const Estimator& estimator : estimators()) {
    if (estimator.stream == method) return estimator;
  }
  throw BadInput(fmt::format("no built-in method has the number {}; choose {}",
                             static_cast<int>(method), choices(estimators())));
}

const std::vector<Named<SimMethod>>& sim_methods() {
  static const auto names = [] {
    std::vector<Named<SimMethod>> all{{"auto", SimMethod::automatic}};
    for (const Estimator& estimator : estimators())
      all.push_back({estimator.name, estimator.method()});
    return all;
  }();
  return names;
}

bool is_built_in(const Estimator& estimator) {
  return std::any_of(estimators().begin(), estimators().end(), [&](const Estimator& ours) {
    return ours.name == estimator.name && ours.stream == estimator.stream;
  });
}

}  // namespace knightwalk
