# The viewer's libraries. Where one that they need is missing, the rest of osteon builds without them.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(viewer_libraries QUIET IMPORTED_TARGET GLOBAL epoxy stb)
endif()
find_package(GIF QUIET)
if(NOT viewer_libraries_FOUND OR NOT GIF_FOUND)
  message(STATUS "osteon: no viewer, which needs pkg-config, libepoxy, stb and giflib")
  return()
endif()

add_library(osteon_viewer STATIC)
osteon_configure_target(osteon_viewer)
target_include_directories(osteon_viewer PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(osteon_viewer
  PUBLIC osteon::animator osteon::gl osteon::import osteon_glm osteon_headless fmt::fmt
         PkgConfig::viewer_libraries
  PRIVATE GIF::GIF)

file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
  cmake_path(GET shader STEM name)
  file(READ ${shader} text)
  string(APPEND shader_table "\n{\"${name}\", R\"glsl(${text})glsl\"},")
endforeach()
configure_file(render/shader_text.cpp.in shader_text.cpp @ONLY)

target_sources(osteon_viewer PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/shader_text.cpp
  render/materials.cpp
  render/meshes.cpp
  render/objects.cpp
  render/picture.cpp
  render/programs.cpp
  render/read_back.cpp
  render/renderer.cpp
  render/skinned_batch.cpp
  render/targets.cpp
)

target_sources(osteon_viewer PRIVATE
  pictures/gif.cpp
  pictures/palette.cpp
  pictures/render_command.cpp
  pictures/sheet.cpp
  pictures/studio.cpp
  scene/camera.cpp
  scene/cast.cpp
  scene/director.cpp
  scene/model.cpp
  scene/overlays.cpp
  scene/scene.cpp
  scene/springs.cpp
  scene/survey.cpp
)
target_link_libraries(osteon_viewer PUBLIC osteon_command)
if(TARGET osteon_openmp)
  target_link_libraries(osteon_viewer PRIVATE osteon::openmp)
  target_compile_definitions(osteon_viewer PRIVATE OSTEON_HAS_OPENMP)
endif()

osteon_group_units_by_folder(osteon_viewer)

# `osteon render` and `osteon view` hand over to this. The window defines OSTEON_HAS_WINDOW for it.
osteon_add_executable(osteon-viewer main.cpp)
target_link_libraries(osteon-viewer PRIVATE osteon_viewer)
add_subdirectory(window)
