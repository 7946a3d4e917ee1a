knightwalk_module(subjects USES exact sim SOURCES
  engines.cpp planted.cpp run_replies.cpp simulator.cpp solver.cpp
  answers/answers.cpp answers/case_like.cpp answers/columns.cpp answers/contents.cpp
  answers/json.cpp answers/line_reader.cpp answers/record_file.cpp answers/run_table.cpp
  answers/table.cpp
  bugs/memos.cpp bugs/misreadings.cpp bugs/simulators.cpp bugs/tables.cpp
  outside/case_template.cpp outside/child_process.cpp outside/crash_bisector.cpp
  outside/exit_status.cpp outside/outside_simulator.cpp outside/outside_solver.cpp
  outside/program.cpp outside/solver_process.cpp)
target_link_libraries(knightwalk_subjects PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
