find_package(hwy 1.0.3 REQUIRED)
find_package(OpenMP REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim
  beta_quantile.cpp cost.cpp instruction_set.cpp interval.cpp reference.cpp simulate.cpp stream.cpp
  walkers/herd.cpp walkers/kernels.cpp walkers/lottery.cpp walkers/plan.cpp walkers/plane_map.cpp
  walkers/walkers.cpp)
target_include_directories(knightwalk_sim PRIVATE src)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(knightwalk_sim
  PUBLIC knightwalk::model
  PRIVATE Boost::headers hwy::hwy OpenMP::OpenMP_CXX)
# The kernels keep vectors in arrays, which Arm's sizeless SVE vectors do not allow.
target_compile_definitions(knightwalk_sim PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
