# `osteon view`. Without its libraries, osteon-viewer still renders pictures.
pkg_check_modules(window_sdl QUIET IMPORTED_TARGET GLOBAL sdl2>=2.0.18)
pkg_check_modules(window_imgui QUIET IMPORTED_TARGET GLOBAL imgui>=1.84)
if(NOT window_sdl_FOUND OR NOT window_imgui_FOUND)
  message(STATUS "osteon: no window, which needs SDL2 and Dear ImGui")
  return()
endif()
find_package(Threads REQUIRED)

add_library(osteon_window STATIC
  panels/animation_panel.cpp
  dispatcher.cpp
  panels/display_panel.cpp
  document.cpp
  gestures.cpp
  panels/gui.cpp
  panels/panels.cpp
  panels/theme.cpp
  panels/timeline_panel.cpp
  view_command.cpp
  viewer.cpp
  window.cpp
)
osteon_configure_target(osteon_window)
target_link_libraries(osteon_window
  PUBLIC osteon_viewer Threads::Threads
  PRIVATE PkgConfig::window_sdl PkgConfig::window_imgui ${CMAKE_DL_LIBS})
target_compile_definitions(osteon_window INTERFACE OSTEON_HAS_WINDOW)
# Nothing here is hot, and less optimising compiles sooner.
target_compile_options(osteon_window PRIVATE
  $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O1>)
target_link_libraries(osteon-viewer PRIVATE osteon_window)
