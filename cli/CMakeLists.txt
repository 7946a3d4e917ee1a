find_package(CLI11 2.1 REQUIRED)

add_executable(knightwalk_cli
  arguments.cpp commands.cpp main.cpp progress_bar.cpp settings.cpp subject.cpp)
set_target_properties(knightwalk_cli PROPERTIES
  OUTPUT_NAME knightwalk
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(knightwalk_cli PRIVATE knightwalk::knightwalk CLI11::CLI11 fmt::fmt)
knightwalk_settings(knightwalk_cli)
