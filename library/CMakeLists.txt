knightwalk_module(library OPTIMISE -O1 USES report store SOURCES
  knightwalk.cpp long_runs.cpp method_options.cpp problem_options.cpp request.cpp reward_options.cpp saved_json.cpp saved_result.cpp
  family_options.cpp study.cpp subject_options.cpp writing.cpp)
# The commands, in the order of the help.
knightwalk_table(knightwalk_library library_detail Command src/commands
  exact
  simulate
  validate
  check
  audit
  converge
  power
  lifetime
  compare
  merge
  report)

target_link_libraries(knightwalk_library PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Most of the time of a large comparison is spent in the parser that this file compiles.
set_source_files_properties(src/saved_json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Users link this module, which brings all the others with it.
set_target_properties(knightwalk_library PROPERTIES EXPORT_NAME knightwalk)
add_library(knightwalk::knightwalk ALIAS knightwalk_library)
knightwalk_sanitize_plainly(knightwalk_library)
