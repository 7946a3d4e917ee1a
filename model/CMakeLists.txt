knightwalk_module(model
  board.cpp board_file.cpp cgroup.cpp limits.cpp machine.cpp moves.cpp parse.cpp parse_number.cpp
  probability.cpp probability_text.cpp problem.cpp start.cpp steps.cpp text_decoder.cpp
  unpinned.cpp wording.cpp)
target_link_libraries(knightwalk_model PRIVATE $<BUILD_INTERFACE:Boost::headers>)
knightwalk_parallel(knightwalk_model)
