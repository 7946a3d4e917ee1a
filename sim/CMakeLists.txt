find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim USES model stats SOURCES
  executor.cpp plan.cpp estimate/estimate.cpp estimate/estimate_grid.cpp estimate/planner.cpp
  estimate/route_survey.cpp estimate/sampling_plan.cpp
  cost.cpp estimator.cpp kernel.cpp local_executor.cpp noise_model.cpp sampler.cpp simulate.cpp
  splitting.cpp threads.cpp total_noise.cpp
  alias/crowd.cpp alias/kernels.cpp alias/rows.cpp alias/timed_crowd.cpp alias/timed_kernels.cpp
  ever/doubling.cpp ever/drawn_rows.cpp ever/ends.cpp ever/kernels.cpp ever/long_walks.cpp ever/network.cpp
  ever/regeneration.cpp ever/walk_sums.cpp
  methods/counts.cpp methods/walks.cpp
  random/binomial.cpp random/stream.cpp
  sliced/crowd.cpp sliced/kernels.cpp sliced/plan.cpp sliced/plane_map.cpp
  steppers/board_counts.cpp steppers/board_weights.cpp steppers/lattice.cpp steppers/listed.cpp
  steppers/prism.cpp)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
knightwalk_parallel(knightwalk_sim src/alias/kernels.cpp src/alias/timed_kernels.cpp
  src/sliced/kernels.cpp)
# Without errno to set, a square root is one instruction.
target_compile_options(knightwalk_sim PRIVATE -fno-math-errno)
