#pragma once

#include <string>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::test {

struct Scene {
  std::string name;
  Batch batch;
};

/// Between them, these take every path through the simulators.
[[nodiscard]] std::vector<Scene> scenes();

}  // namespace knightwalk::test
