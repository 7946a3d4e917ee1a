knightwalk_module(validate
  binomial_test.cpp budget.cpp chunks.cpp detectable.cpp findings.cpp grid.cpp judge.cpp planted.cpp
  replay.cpp solver.cpp start_rule.cpp sweep.cpp validate.cpp)
target_link_libraries(knightwalk_validate
  PUBLIC knightwalk::exact knightwalk::sim
  PRIVATE Boost::headers)
