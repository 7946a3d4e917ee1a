# The compiler settings that every target of the project shares.
function(knightwalk_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds once, not twice, so it would change results between machines.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow)
  # In a unity build, GCC takes the sources for headers.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(KNIGHTWALK_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(KNIGHTWALK_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

# knightwalk_module(NAME FILE...): the library knightwalk::NAME, from files under src/.
function(knightwalk_module name)
  list(TRANSFORM ARGN PREPEND src/)
  add_library(knightwalk_${name} STATIC ${ARGN})
  add_library(knightwalk::${name} ALIAS knightwalk_${name})
  set_target_properties(knightwalk_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    OPTIMIZE_DEPENDENCIES ON EXPORT_NAME ${name})
  target_include_directories(knightwalk_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(knightwalk_${name} PRIVATE fmt::fmt)
  knightwalk_settings(knightwalk_${name})
endfunction()

# knightwalk_parallel(TARGET KERNEL_FILE...): for threads and SIMD. All such targets must agree on
# the instruction sets.
function(knightwalk_parallel target)
  target_link_libraries(${target} PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
  # The kernels keep vectors in arrays, which Arm's sizeless SVE vectors do not allow.
  target_compile_definitions(${target} PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
  # Highway includes these files again for each instruction set, so they must stand alone.
  foreach(kernels IN LISTS ARGN)
    set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()
