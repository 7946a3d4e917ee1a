find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

knightwalk_module(sim USES model stats SOURCES
  executor.cpp plan.cpp estimate/estimate.cpp estimate/estimate_grid.cpp estimate/planner.cpp
  estimate/route_survey.cpp estimate/sampling_plan.cpp
  cost.cpp estimator.cpp local_executor.cpp passes.cpp
  run_kernel.cpp simulate.cpp stream.cpp threads.cpp
  walk_length.cpp
  chains/alias_rows.cpp chains/counts.cpp chains/state_mesh.cpp chains/transitions.cpp
  chains/walks.cpp chains/weighted_walks.cpp
  counts/binomial.cpp counts/cell_cost.cpp counts/dense_step.cpp counts/half_normal.cpp
  counts/mesh.cpp counts/multinomial_step.cpp
  lattice/lattice_walkers.cpp lattice/over_layouts.cpp
  noise/binomial.cpp noise/replicates.cpp noise/shared_walks.cpp noise/splitting.cpp
  weighted/guide.cpp weighted/proposal.cpp weighted/weighted_walks.cpp weighted/window.cpp
  walkers/hole_map.cpp walkers/kernels.cpp walkers/move_sampler.cpp walkers/plan.cpp
  walkers/plane_map.cpp walkers/sliced_walks.cpp walkers/walker_block.cpp)
# The built-in methods, each after those that it gets further than.
knightwalk_table(knightwalk_sim sim_detail Estimator src/estimators
  reference
  walkers
  antithetic
  rosenbluth
  fleming_viot
  importance
  population
  stratified
  splitting
  mesh)
target_include_directories(knightwalk_sim SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
knightwalk_parallel(knightwalk_sim src/walkers/kernels.cpp)
# Without errno to set, a square root is one instruction.
target_compile_options(knightwalk_sim PRIVATE -fno-math-errno)
