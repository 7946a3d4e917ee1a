#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests are seeded, so that a run never fails by luck. Set RC_PARAMS to explore further.
  setenv("RC_PARAMS", "seed=1 max_success=100", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
