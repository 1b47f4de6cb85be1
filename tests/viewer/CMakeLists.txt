# These need an OpenGL driver. A missing one fails them.
if(NOT TARGET osteon_viewer)
  return()
endif()

osteon_add_test(viewer
  document_test.cpp
  frame_pacer_test.cpp
  gestures_test.cpp
  picture_test.cpp
  reloader_test.cpp
  scene_test.cpp
)
target_link_libraries(test-viewer PRIVATE osteon_window)

# The real window, which needs Xvfb and xdotool.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_library(event-injector MODULE event_injector.cpp)
osteon_configure_target(event-injector)
target_link_libraries(event-injector PRIVATE PkgConfig::window_sdl ${CMAKE_DL_LIBS})
add_test(NAME window COMMAND Python3::Interpreter -B -m unittest test_window
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST window PROPERTY ENVIRONMENT
  OSTEON_COMMAND=$<TARGET_FILE:osteon>
  OSTEON_EVENT_INJECTOR=$<TARGET_FILE:event-injector>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
