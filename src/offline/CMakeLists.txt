# osteon::bake has the stages that need no file format, and osteon::import has the others.
osteon_add_library(bake)
target_link_libraries(osteon_bake
  PUBLIC osteon::runtime PRIVATE $<BUILD_INTERFACE:osteon_glm> fmt::fmt)
add_subdirectory(raw)
add_subdirectory(rig)
add_subdirectory(edit)
add_subdirectory(bake)
osteon_group_units_by_folder(osteon_bake)
if(NOT OSTEON_BUILD_IMPORT)
  return()
endif()

osteon_add_library(import)
target_link_libraries(osteon_import
  PUBLIC osteon::bake
  PRIVATE $<BUILD_INTERFACE:osteon_glm> $<BUILD_INTERFACE:osteon_text> fmt::fmt)
add_subdirectory(import)
add_subdirectory(export)
add_subdirectory(pipeline)
osteon_group_units_by_folder(osteon_import)
