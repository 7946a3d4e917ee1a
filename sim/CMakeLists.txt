find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim USES model stats SOURCES
  cost.cpp estimate.cpp pilot.cpp planned_jobs.cpp reference.cpp sampling_plan.cpp scheduler.cpp
  simulate.cpp stream.cpp threads.cpp timing.cpp walk_length.cpp
  counts/binomial.cpp counts/dense_step.cpp counts/half_normal.cpp counts/multinomial_step.cpp
  counts/population.cpp counts/splitting.cpp
  walkers/kernels.cpp walkers/move_sampler.cpp walkers/plan.cpp walkers/plane_map.cpp
  walkers/walker_block.cpp walkers/walkers.cpp)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
knightwalk_parallel(knightwalk_sim src/walkers/kernels.cpp)
# Without errno to set, a square root is one instruction.
target_compile_options(knightwalk_sim PRIVATE -fno-math-errno)
