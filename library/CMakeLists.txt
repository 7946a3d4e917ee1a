knightwalk_module(library USES report store SOURCES
  commands.cpp figure_sources.cpp knightwalk.cpp)
