# Puts the licences of the libraries that a wheel holds, compiled in or copied by auditwheel, among its
# metadata. They are taken from Debian's packages.
set(folder ${SKBUILD_METADATA_DIR}/licenses/libraries)
foreach(package libboost-dev libcli11-dev libfmt-dev libgmp-dev libgomp1 libhwy-dev librandom123-dev
    nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${folder} RENAME ${package})
  else()
    message(WARNING "The licence of ${package} is not found; add it before you pass this wheel on.")
  endif()
endforeach()
# Debian's notices refer to these.
foreach(name Apache-2.0 GPL-2 GPL-3 LGPL-3)
  install(FILES /usr/share/common-licenses/${name} DESTINATION ${folder} OPTIONAL)
endforeach()
file(GLOB_RECURSE notices ${pybind11_INCLUDE_DIR}/../../pybind11-*.dist-info/LICENSE)
foreach(notice IN LISTS notices)
  install(FILES ${notice} DESTINATION ${folder} RENAME pybind11)
endforeach()
