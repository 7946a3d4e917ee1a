find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim
  allotment.cpp quantiles.cpp cost.cpp estimate.cpp interval.cpp
  reference.cpp replicates.cpp scheduler.cpp scout.cpp simulate.cpp stream.cpp threads.cpp
  timing.cpp walk_length.cpp allotted_jobs.cpp
  counts/binomial.cpp counts/fan.cpp counts/floor.cpp counts/half_normal.cpp counts/population.cpp
  counts/splitting.cpp
  walkers/herd.cpp walkers/kernels.cpp walkers/lottery.cpp walkers/plan.cpp walkers/plane_map.cpp
  walkers/walkers.cpp)
target_include_directories(knightwalk_sim PRIVATE src)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(knightwalk_sim
  PUBLIC knightwalk::model
  PRIVATE $<BUILD_INTERFACE:Boost::headers>)
knightwalk_parallel(knightwalk_sim src/walkers/kernels.cpp)
# Without errno to set, a square root is one instruction.
target_compile_options(knightwalk_sim PRIVATE -fno-math-errno)
