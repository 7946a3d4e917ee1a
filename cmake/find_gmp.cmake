# Defines knightwalk::gmp. It is installed too, so that GMP is found where the library is used.
if(NOT TARGET knightwalk::gmp)
  find_library(GMP_LIBRARY gmp REQUIRED)
  find_library(GMPXX_LIBRARY gmpxx REQUIRED)
  add_library(knightwalk::gmp INTERFACE IMPORTED GLOBAL)
  target_link_libraries(knightwalk::gmp INTERFACE ${GMPXX_LIBRARY} ${GMP_LIBRARY})
endif()
