find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
include(../cmake/find_gmp.cmake)

add_subdirectory(release)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /release/)
add_executable(knightwalk_tests ${sources})
knightwalk_settings(knightwalk_tests)
# The time is spent in the libraries, so optimising the tests would only slow the build.
target_compile_options(knightwalk_tests PRIVATE -O0)
target_include_directories(knightwalk_tests PRIVATE .)
target_compile_definitions(knightwalk_tests PRIVATE
  KNIGHTWALK_PROGRAM_FOLDER="$<TARGET_FILE_DIR:knightwalk_cli>"
  KNIGHTWALK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(knightwalk_tests PRIVATE
  knightwalk::knightwalk knightwalk::gmp Boost::headers GTest::gmock rapidcheck fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(knightwalk_tests knightwalk_cli)
if(TARGET knightwalk_mpi)
  add_dependencies(knightwalk_tests knightwalk_mpi)
  target_compile_definitions(knightwalk_tests PRIVATE KNIGHTWALK_HAS_MPI)
endif()

set(filter *)
if(KNIGHTWALK_SANITIZE)
  # Each of these takes over six seconds under the sanitizers, and shorter tests run most of its code.
  file(STRINGS slow_under_sanitizers.txt slow)
  string(JOIN : filter ${slow})
  # These give --time a deadline, which code that runs ten times as slowly rightly misses.
  string(JOIN : filter -${filter} Estimate.AgainstTheClockRepeatsFromItsWalks
    Estimate.NeverCutsACountSoShortThatItSeesNothing Refusal.NamesAMethodOnlyIfThatWorks)
endif()
gtest_discover_tests(knightwalk_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${filter})

if(NOT KNIGHTWALK_SANITIZE)
  add_test(NAME ExactMethods.MatchTheFractions COMMAND knightwalk_cli check --tolerance 1e-13)
  add_test(NAME ClassicGrid.Passes COMMAND knightwalk_cli validate)
  add_test(NAME ClassicGrid.PassesByAuto COMMAND knightwalk_cli validate --method auto --resolve 2e-7)
  set_tests_properties(ClassicGrid.Passes PROPERTIES COST 20
    PASS_REGULAR_EXPRESSION "PASS: [^\n]* all 558,025 cases.\nA relative error of 1e-05 ")
endif()
