find_package(ZLIB REQUIRED)

add_library(osteon_fbx OBJECT
  ascii.cpp
  binary.cpp
  blend_shapes.cpp
  clips.cpp
  container.cpp
  curve.cpp
  geometry.cpp
  graph.cpp
  hierarchy.cpp
  keys.cpp
  materials.cpp
  meshes.cpp
  read_fbx.cpp
  skins.cpp
  smoothing.cpp
  split.cpp
  takes.cpp
  textures.cpp
  tracks.cpp
  transform.cpp
  triangulate.cpp
)
osteon_configure_target(osteon_fbx)
set_target_properties(osteon_fbx PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(osteon_fbx PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(osteon_fbx PRIVATE osteon::bake osteon_glm fmt::fmt ZLIB::ZLIB)

target_sources(osteon_import PRIVATE $<TARGET_OBJECTS:osteon_fbx>)
target_link_libraries(osteon_import PRIVATE ZLIB::ZLIB)
