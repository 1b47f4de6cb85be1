osteon_add_library(import
  bvh.cpp
  decompose.cpp
  format.cpp
  graph/document.cpp
  graph/read_graph.cpp
  import.cpp
  mesh/normals.cpp
  mesh/tangents.cpp
  mesh/vertices.cpp
  mesh/weights.cpp
  mesh/winding.cpp
  read_events.cpp
  resources.cpp
)
target_link_libraries(osteon_import
  PUBLIC osteon::bake
  PRIVATE $<BUILD_INTERFACE:osteon_glm> $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt)

add_subdirectory(assimp)
add_subdirectory(fbx)
add_subdirectory(gltf)
