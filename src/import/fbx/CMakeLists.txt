find_package(ZLIB REQUIRED)

osteon_add_library(fbx OBJECT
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
target_link_libraries(osteon_fbx PRIVATE osteon::bake osteon_glm fmt::fmt ZLIB::ZLIB)

target_sources(osteon_import PRIVATE $<TARGET_OBJECTS:osteon_fbx>)
target_link_libraries(osteon_import PRIVATE ZLIB::ZLIB)
