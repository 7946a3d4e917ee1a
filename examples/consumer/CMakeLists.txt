# A project that uses knightwalk: an installed one, or else the repository at KNIGHTWALK_URL.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(KNIGHTWALK_URL)
  include(FetchContent)
  FetchContent_Declare(knightwalk GIT_REPOSITORY ${KNIGHTWALK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(knightwalk)
else()
  find_package(knightwalk REQUIRED)
endif()

add_executable(tour ../tour.cpp)
target_link_libraries(tour PRIVATE knightwalk::knightwalk)
