knightwalk_module(validate
  binomial_test.cpp budget.cpp chunks.cpp detectable.cpp findings.cpp grid.cpp judge.cpp planted.cpp
  power.cpp replay.cpp solver.cpp splitting_test.cpp start_rule.cpp sweep.cpp validate.cpp
  witnesses.cpp bugs/memos.cpp bugs/misreadings.cpp bugs/tables.cpp)
target_link_libraries(knightwalk_validate
  PUBLIC knightwalk::exact knightwalk::sim
  PRIVATE Boost::headers)
