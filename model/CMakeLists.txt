knightwalk_module(model OPTIMISE -O2 USES base SOURCES
  board.cpp board_file.cpp board_model.cpp chunks.cpp generator.cpp grid.cpp
  map_formats.cpp mixture_text.cpp model.cpp moves.cpp parse.cpp problem.cpp question.cpp reward.cpp reward_file.cpp start.cpp
  chains/builder.cpp chains/chain.cpp chains/chain_file.cpp chains/chain_model.cpp
  chains/matrix_market.cpp chains/model_checkers.cpp chains/named_rows.cpp chains/reading.cpp
  chains/states.cpp chains/table.cpp
  lattices/board_matrix.cpp lattices/hazard_file.cpp lattices/conductance_file.cpp lattices/hazards.cpp lattices/raster.cpp
  lattices/text_matrix.cpp
  prism/algebra.cpp prism/compile.cpp prism/expression.cpp prism/prism_model.cpp prism/scope.cpp
  prism/starts.cpp prism/sweep.cpp prism/syntax.cpp)
target_include_directories(knightwalk_model SYSTEM PRIVATE ${GMP_INCLUDE_DIR} ${GMPXX_INCLUDE_DIR})
target_link_libraries(knightwalk_model PRIVATE knightwalk::gmp)
