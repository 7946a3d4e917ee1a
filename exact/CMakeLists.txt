knightwalk_module(exact USES model stats SOURCES
  fraction.cpp layouts.cpp lifetime.cpp long_float.cpp medians.cpp mixtures.cpp
  numbers.cpp operator.cpp recurrences.cpp rows.cpp solve.cpp
  chain/equations.cpp chain/exact_rows.cpp chain/multigrid.cpp chain/network.cpp chain/powers.cpp
  chain/refinement.cpp chain/sliced_table.cpp chain/solver.cpp
  distribution/distribution.cpp distribution/ever.cpp distribution/forward.cpp
  distribution/forward_stencil.cpp
  exploration/exploration.cpp exploration/prism_states.cpp
  lattice/listing.cpp lattice/stencil_table.cpp
  rectangle/decay.cpp rectangle/folded_table.cpp rectangle/geometry.cpp rectangle/markov.cpp
  rectangle/memo.cpp rectangle/move_graph.cpp
  time/flow.cpp time/questions.cpp
  totals/by_steps.cpp totals/for_ever.cpp)
target_include_directories(knightwalk_exact SYSTEM PRIVATE ${GMP_INCLUDE_DIR} ${GMPXX_INCLUDE_DIR})
target_link_libraries(knightwalk_exact PRIVATE knightwalk::gmp)
knightwalk_parallel(knightwalk_exact src/rows.cpp)
