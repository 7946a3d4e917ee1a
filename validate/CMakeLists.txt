find_package(nlohmann_json 3.10 REQUIRED)

knightwalk_module(validate
  binomial_p_value.cpp budget.cpp cases.cpp chunks.cpp detectable.cpp findings.cpp grid.cpp judge.cpp
  planted.cpp power.cpp replay.cpp solver.cpp splitting_p_value.cpp start_rule.cpp suites.cpp sweep.cpp
  tolerance.cpp validate.cpp witnesses.cpp
  answers/answers.cpp answers/case_like.cpp answers/columns.cpp answers/contents.cpp answers/json.cpp
  answers/line_reader.cpp answers/table.cpp
  bugs/memos.cpp bugs/misreadings.cpp bugs/tables.cpp
  check/check.cpp check/matching.cpp check/symptoms.cpp
  converge/conclusions.cpp converge/converge.cpp converge/coverage.cpp converge/errors.cpp
  outside/child.cpp outside/exit_status.cpp outside/outside.cpp outside/question.cpp outside/sitting.cpp
  store/codec.cpp store/coordinator.cpp store/ledger.cpp store/orders.cpp store/rounds.cpp
  store/run_json.cpp store/solver_files.cpp store/store.cpp store/store_file.cpp store/stored_solver.cpp store/stretches.cpp)
target_include_directories(knightwalk_validate PRIVATE src)
target_link_libraries(knightwalk_validate
  PUBLIC knightwalk::exact knightwalk::sim
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
