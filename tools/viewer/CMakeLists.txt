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

target_sources(osteon_viewer PRIVATE
  render/picture.cpp
)

osteon_group_units_by_folder(osteon_viewer)
