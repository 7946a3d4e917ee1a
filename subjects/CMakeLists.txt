knightwalk_module(subjects USES exact sim SOURCES
  planted.cpp solver.cpp
  answers/answers.cpp answers/case_like.cpp answers/columns.cpp answers/contents.cpp
  answers/json.cpp answers/line_reader.cpp answers/table.cpp
  bugs/memos.cpp bugs/misreadings.cpp bugs/tables.cpp
  outside/case_template.cpp outside/child_process.cpp outside/exit_status.cpp outside/outside.cpp
  outside/solver_process.cpp)
target_link_libraries(knightwalk_subjects PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
