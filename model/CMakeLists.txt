knightwalk_module(model USES base SOURCES
  alphabet.cpp board.cpp board_file.cpp cases.cpp chunks.cpp grid.cpp map_formats.cpp moves.cpp
  parse.cpp problem.cpp start.cpp start_rule.cpp steps.cpp
  chains/builder.cpp chains/chain.cpp chains/chain_file.cpp chains/lines.cpp chains/matrices.cpp
  chains/model_checkers.cpp)
