find_package(CLI11 2.1.2 REQUIRED)
find_package(Threads REQUIRED)

add_library(knightwalk_program STATIC command_line.cpp program.cpp progress_display.cpp)
target_link_libraries(knightwalk_program PUBLIC knightwalk::knightwalk fmt::fmt
  PRIVATE CLI11::CLI11 Threads::Threads)
set_target_properties(knightwalk_program PROPERTIES POSITION_INDEPENDENT_CODE ON)
knightwalk_settings(knightwalk_program)
knightwalk_optimise(knightwalk_program -O1)
knightwalk_sanitize_plainly(knightwalk_program)

function(knightwalk_executable target name source)
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE knightwalk_program)
  knightwalk_settings(${target})
  knightwalk_link_engine_first(${target})
endfunction()

knightwalk_executable(knightwalk_cli knightwalk main.cpp)

# MPI's own libraries leak, which the sanitizers would report.
if(NOT KNIGHTWALK_SANITIZE AND NOT CMAKE_CROSSCOMPILING AND NOT SKBUILD)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  knightwalk_executable(knightwalk_mpi knightwalk-mpi mpi_main.cpp)
  target_link_libraries(knightwalk_mpi PRIVATE MPI::MPI_CXX)
endif()
