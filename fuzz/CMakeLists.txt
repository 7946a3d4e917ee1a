# Without libFuzzer it is only compiled, so that it keeps up with the library.
if(KNIGHTWALK_FUZZ)
  add_executable(knightwalk_fuzz parsers.cpp)
  target_link_options(knightwalk_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(knightwalk_fuzz OBJECT parsers.cpp)
endif()
knightwalk_settings(knightwalk_fuzz)
target_link_libraries(knightwalk_fuzz PRIVATE knightwalk::knightwalk)
