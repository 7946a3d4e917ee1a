find_package(hwy 1.0.3 REQUIRED)
find_package(OpenMP REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim
  allotment.cpp beta_quantile.cpp cost.cpp estimate.cpp instruction_set.cpp interval.cpp
  reference.cpp replicates.cpp scheduler.cpp simulate.cpp stream.cpp threads.cpp timing.cpp trial.cpp
  counts/binomial.cpp counts/fan.cpp counts/half_normal.cpp counts/population.cpp
  counts/splitting.cpp
  walkers/herd.cpp walkers/kernels.cpp walkers/lottery.cpp walkers/plan.cpp walkers/plane_map.cpp
  walkers/walkers.cpp)
target_include_directories(knightwalk_sim PRIVATE src)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(knightwalk_sim
  PUBLIC knightwalk::model
  PRIVATE Boost::headers hwy::hwy OpenMP::OpenMP_CXX)
# Highway includes this file again for each instruction set, so it must stand alone.
set_source_files_properties(src/walkers/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without errno to set, a square root is one instruction.
target_compile_options(knightwalk_sim PRIVATE -fno-math-errno)
# The kernels keep vectors in arrays, which Arm's sizeless SVE vectors do not allow.
target_compile_definitions(knightwalk_sim PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
