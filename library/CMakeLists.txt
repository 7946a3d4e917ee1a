knightwalk_module(library USES report store SOURCES
  knightwalk.cpp)
