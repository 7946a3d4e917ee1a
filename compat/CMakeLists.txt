# The released include paths of headers that have moved, and the targets that users link. Each target
# gives the whole library, since a released module's contents may now lie in several.
add_library(knightwalk_all INTERFACE)
target_include_directories(knightwalk_all INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(knightwalk_all INTERFACE knightwalk_library)
set_target_properties(knightwalk_all PROPERTIES EXPORT_NAME knightwalk)
add_library(knightwalk::knightwalk ALIAS knightwalk_all)

set(public_targets knightwalk_all)
foreach(name IN ITEMS model exact sim validate report library)
  add_library(knightwalk_public_${name} INTERFACE)
  target_link_libraries(knightwalk_public_${name} INTERFACE knightwalk_all)
  set_target_properties(knightwalk_public_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(knightwalk::${name} ALIAS knightwalk_public_${name})
  list(APPEND public_targets knightwalk_public_${name})
endforeach()
set(knightwalk_public_targets ${public_targets} PARENT_SCOPE)
