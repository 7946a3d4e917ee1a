# The compiler settings that every target of the project shares.
function(knightwalk_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds once, not twice, so it would change results between machines.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  # In a unity build, GCC takes the sources for headers.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # GCC spends a tenth of its time collecting garbage, unless it may hold a whole unit in memory.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)
  # Private headers are included by their path from the root.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # Looking for warnings takes time, so a user's build does not.
  if(KNIGHTWALK_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
      # It suspects every function that takes a temporary and returns a static, as estimator_of does.
      target_compile_options(${target} PRIVATE -Wno-dangling-reference)
    endif()
  endif()
  if(KNIGHTWALK_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,vptr,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

# knightwalk_optimise(TARGET LEVEL): a release build optimises the target only that far. -O3 takes
# half as long again to compile as -O1, and gains little outside the loops of solvers and simulators.
function(knightwalk_optimise target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
endfunction()

# knightwalk_sanitize_plainly(TARGET): for a target that the tests spend little time in. Optimising
# its instrumented code would take longer than it saves them.
function(knightwalk_sanitize_plainly target)
  if(KNIGHTWALK_SANITIZE)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# knightwalk_link_engine_first(PROGRAM): of the copies of an inline function, the linker keeps the
# first. Those of a test or of the plumbing are less optimised, and would slow the engine fourfold.
function(knightwalk_link_engine_first program)
  foreach(module exact sim model stats base subjects validate experiments)
    target_link_options(${program} PRIVATE $<TARGET_OBJECTS:knightwalk_${module}>)
  endforeach()
endfunction()

# knightwalk_module(NAME [OPTIMISE LEVEL] USES MODULE... SOURCES FILE...): the library
# knightwalk_NAME, from files under src/.
function(knightwalk_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" OPTIMISE "USES;SOURCES")
  list(TRANSFORM module_SOURCES PREPEND src/)
  list(TRANSFORM module_USES PREPEND knightwalk_)
  add_library(knightwalk_${name} STATIC ${module_SOURCES})
  set_target_properties(knightwalk_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    EXPORT_NAME ${name}_module)
  target_include_directories(knightwalk_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(knightwalk_${name} PUBLIC ${module_USES}
    PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
  knightwalk_settings(knightwalk_${name})
  knightwalk_optimise(knightwalk_${name} "${module_OPTIMISE}")
endfunction()

# knightwalk_table(TARGET NAMESPACE TYPE FOLDER NAME...): compiles FOLDER/NAME.cpp for each name, which
# defines `TYPE NAME_entry()`, and defines the `table()` of FOLDER/table.hpp to list them in order.
# The line that names a file is thus all that registers it.
function(knightwalk_table target scope type folder)
  foreach(name IN LISTS ARGN)
    target_sources(${target} PRIVATE ${folder}/${name}.cpp)
    string(APPEND declarations "${type} ${name}_entry();\n")
    string(APPEND entries "${name}_entry(), ")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/table.cpp.in table.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/table.cpp)
endfunction()

# knightwalk_parallel(TARGET KERNEL_FILE...): for threads and SIMD. All such targets must agree on
# the instruction sets.
function(knightwalk_parallel target)
  target_link_libraries(${target} PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
  # The kernels keep vectors in arrays, which Arm's sizeless SVE vectors do not allow. SSSE3 is
  # little faster than no vectors, and nearly every processor that has it has SSE4 too.
  set(disabled HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)
  # The sanitizers find nothing in kernels that this processor cannot run.
  if(KNIGHTWALK_SANITIZE AND EXISTS /proc/cpuinfo)
    file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512f LIMIT_COUNT 1)
    if(NOT has_avx512)
      string(APPEND disabled |HWY_AVX3|HWY_AVX3_DL)
    endif()
  endif()
  target_compile_definitions(${target} PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(${disabled})")
  # Highway includes these files again for each instruction set, so they must stand alone.
  foreach(kernels IN LISTS ARGN)
    set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()
