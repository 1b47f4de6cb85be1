# The frozen files are read wherever the animator's tests run.
target_sources(test-animator PRIVATE format_test.cpp listing.cpp)
if(EMSCRIPTEN)
  target_link_options(test-animator PRIVATE -sNODERAWFS)
endif()
