cmake_minimum_required(VERSION 3.22)
project(knightwalk VERSION 0.1.0 LANGUAGES CXX)

option(KNIGHTWALK_TESTS "Build the tests and examples" OFF)
option(KNIGHTWALK_BENCH "Build the benchmarks" OFF)
option(KNIGHTWALK_WERROR "Treat warnings as errors" OFF)
option(KNIGHTWALK_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/targets.cmake)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt 9 REQUIRED)

add_subdirectory(model)
add_subdirectory(exact)
add_subdirectory(sim)
add_subdirectory(validate)
add_subdirectory(report)
add_subdirectory(library)
add_subdirectory(cli)
