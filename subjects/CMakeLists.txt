knightwalk_module(subjects OPTIMISE -O1 USES exact sim SOURCES
  chain_solver.cpp engines.cpp replies.cpp simulator.cpp solver.cpp tokens.cpp
  answers/answers.cpp answers/case_like.cpp answers/columns.cpp
  answers/json.cpp answers/partial_case.cpp answers/record_file.cpp
  answers/run_table.cpp answers/statements.cpp answers/table.cpp answers/test_folder.cpp
  answers/vector.cpp
  outside/case_template.cpp outside/child_process.cpp outside/crash_bisector.cpp
  outside/outside_chain_solver.cpp
  outside/outside_simulator.cpp outside/outside_solver.cpp outside/program.cpp
  planted/faulty_tables.cpp planted/miscounts.cpp planted/rates.cpp planted/simulators.cpp planted/solvers.cpp
  solutions/confinement.cpp solutions/languages.cpp solutions/solution.cpp solutions/workspace.cpp)
target_link_libraries(knightwalk_subjects PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

file(GLOB drivers LIST_DIRECTORIES false CONFIGURE_DEPENDS src/solutions/drivers/?river.*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${drivers})
foreach(driver IN LISTS drivers)
  file(READ ${driver} text)
  cmake_path(GET driver FILENAME name)
  string(APPEND driver_texts "{\"${name}\", R\"driver(${text})driver\"},\n")
endforeach()
configure_file(src/solutions/drivers.hpp.in generated/subjects/src/solutions/drivers.hpp @ONLY)
target_include_directories(knightwalk_subjects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
