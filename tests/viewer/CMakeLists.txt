# These need an OpenGL driver. A missing one fails them.
if(NOT TARGET osteon_viewer)
  return()
endif()

osteon_add_test(viewer
  picture_test.cpp
)
target_link_libraries(test-viewer PRIVATE osteon_viewer)
