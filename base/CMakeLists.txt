# Debian keeps these two in different folders.
find_path(GMP_INCLUDE_DIR gmp.h REQUIRED)
find_path(GMPXX_INCLUDE_DIR gmpxx.h REQUIRED)
include(../cmake/find_gmp.cmake)

knightwalk_module(base OPTIMISE -O2 SOURCES
  cgroup.cpp character_reader.cpp fields.cpp files.cpp layout.cpp lines.cpp lists.cpp machine.cpp npy.cpp
  pace.cpp parse_number.cpp printed.cpp probability.cpp resources.cpp setting.cpp table.cpp text.cpp
  threads.cpp version.cpp)
knightwalk_parallel(knightwalk_base)
set_source_files_properties(src/version.cpp PROPERTIES
  COMPILE_DEFINITIONS KNIGHTWALK_VERSION="${PROJECT_VERSION}")
target_include_directories(knightwalk_base SYSTEM PRIVATE ${GMP_INCLUDE_DIR} ${GMPXX_INCLUDE_DIR})
target_link_libraries(knightwalk_base PRIVATE knightwalk::gmp)
