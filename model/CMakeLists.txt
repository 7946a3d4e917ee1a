knightwalk_module(model USES base SOURCES
  alphabet.cpp board.cpp board_file.cpp cases.cpp chunks.cpp grid.cpp map_formats.cpp moves.cpp
  parse.cpp problem.cpp start.cpp start_rule.cpp steps.cpp)
