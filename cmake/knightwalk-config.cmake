include(CMakeFindDependencyMacro)
find_dependency(fmt 9)
find_dependency(hwy 1.0.3)
find_dependency(OpenMP COMPONENTS CXX)

include(${CMAKE_CURRENT_LIST_DIR}/knightwalk-targets.cmake)
