# Holds this version to what e799ccd released. Add to these files, and never change what they expect.

# Each released header is compiled alone, through its released target, and must offer every name
# that it offered then, by itself or through the headers that it included.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS headers.txt)
file(STRINGS headers.txt lines REGEX "^[^#]")
foreach(line IN LISTS lines)
  string(REPLACE " " ";" words "${line}")
  list(POP_FRONT words header)
  foreach(word IN LISTS words)
    if(word MATCHES "hpp$")
      list(APPEND names_in_${header} ${names_in_${word}})
    else()
      list(APPEND names_in_${header} ${word})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES names_in_${header})
  list(JOIN names_in_${header} ";\nusing knightwalk::" uses)
  file(CONFIGURE OUTPUT alone/${header}.cpp
    CONTENT "#include <knightwalk/${header}>\nusing knightwalk::${uses};\n")
  string(REGEX MATCH "^[a-z]+" module ${header})
  list(APPEND sources_of_${module} ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
foreach(module IN ITEMS model exact sim validate report knightwalk)
  add_library(released_${module} OBJECT ${sources_of_${module}})
  target_link_libraries(released_${module} PRIVATE knightwalk::${module})
  target_compile_options(released_${module} PRIVATE -O0 -Wall -Wextra -Werror)
  set_target_properties(released_${module} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF
    # Nothing runs these objects, so the sanitizers could find nothing in them.
    EXCLUDE_FROM_ALL ${KNIGHTWALK_SANITIZE})
endforeach()

add_executable(released_program program.cpp)
knightwalk_settings(released_program)
target_compile_options(released_program PRIVATE -O0)
target_link_libraries(released_program PRIVATE knightwalk::knightwalk)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Release.PrintsWhatItPrintedThen
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
    $<TARGET_FILE:knightwalk_cli> $<TARGET_FILE:released_program>)
# CTest starts costly tests first, so that this one does not run alone at the end.
set_tests_properties(Release.PrintsWhatItPrintedThen PROPERTIES COST 10)
