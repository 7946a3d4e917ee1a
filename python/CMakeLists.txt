find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

pybind11_add_module(knightwalk_python NO_EXTRAS src/functions.cpp src/module.cpp)
target_link_libraries(knightwalk_python PRIVATE knightwalk::knightwalk)
knightwalk_settings(knightwalk_python)
# The folder python/ of the build is then a whole package, for the tests.
set_target_properties(knightwalk_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/knightwalk)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} knightwalk/*.py knightwalk/*.pyi
  knightwalk/py.typed)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS knightwalk_python DESTINATION knightwalk)
  install(TARGETS knightwalk_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
  include(licences.cmake)
endif()
