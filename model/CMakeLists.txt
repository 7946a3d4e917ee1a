knightwalk_module(model OPTIMISE -O2 USES base SOURCES
  board.cpp board_file.cpp board_model.cpp chunks.cpp generator.cpp grid.cpp lines.cpp
  map_formats.cpp mixture_text.cpp model.cpp moves.cpp parse.cpp problem.cpp question.cpp start.cpp
  chains/builder.cpp chains/chain.cpp chains/chain_file.cpp chains/chain_model.cpp
  chains/matrix_market.cpp chains/model_checkers.cpp chains/reading.cpp chains/table.cpp
  lattices/hazard_file.cpp lattices/hazards.cpp lattices/npy.cpp lattices/raster.cpp
  lattices/text_matrix.cpp)
