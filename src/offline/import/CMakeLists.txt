target_sources(osteon_import PRIVATE
  bvh.cpp
  decompose.cpp
  fbx/animation/clips.cpp
  fbx/animation/curve.cpp
  fbx/animation/keys.cpp
  fbx/animation/takes.cpp
  fbx/animation/tracks.cpp
  fbx/graph.cpp
  fbx/hierarchy.cpp
  fbx/materials.cpp
  fbx/mesh/blend_shapes.cpp
  fbx/mesh/geometry.cpp
  fbx/mesh/meshes.cpp
  fbx/mesh/skins.cpp
  fbx/mesh/smoothing.cpp
  fbx/mesh/split.cpp
  fbx/mesh/triangulate.cpp
  fbx/read_fbx.cpp
  fbx/syntax/ascii.cpp
  fbx/syntax/binary.cpp
  fbx/syntax/container.cpp
  fbx/textures.cpp
  fbx/transform.cpp
  format.cpp
  frames.cpp
  gltf/accessor.cpp
  gltf/animations.cpp
  gltf/container.cpp
  gltf/document.cpp
  gltf/json.cpp
  gltf/json_tree.cpp
  gltf/materials.cpp
  gltf/meshes.cpp
  gltf/morph_targets.cpp
  gltf/primitive.cpp
  gltf/read_gltf.cpp
  gltf/scene.cpp
  gltf/vrm.cpp
  gltf/vrm_springs.cpp
  graph/document.cpp
  graph/read_graph.cpp
  import.cpp
  input.cpp
  iqm.cpp
  mesh/morph_normals.cpp
  mesh/normals.cpp
  mesh/tangents.cpp
  mesh/vertices.cpp
  mesh/weights.cpp
  mesh/winding.cpp
  nodes.cpp
  read_events.cpp
  resources.cpp
  switched_off.cpp
  text.cpp
)
find_package(ZLIB REQUIRED)
target_link_libraries(osteon_import PRIVATE ZLIB::ZLIB $<BUILD_INTERFACE:Eigen3::Eigen>)

if(OSTEON_WITH_DRACO)
  osteon_require_package(OSTEON_WITH_DRACO draco CONFIG)
  target_sources(osteon_import PRIVATE gltf/compression/draco.cpp)
  target_link_libraries(osteon_import PRIVATE draco::draco)
  target_compile_definitions(osteon_import PRIVATE OSTEON_WITH_DRACO)
endif()

if(OSTEON_WITH_MESHOPTIMIZER)
  osteon_require_package(OSTEON_WITH_MESHOPTIMIZER meshoptimizer CONFIG)
  target_sources(osteon_import PRIVATE gltf/compression/meshopt.cpp)
  target_link_libraries(osteon_import PRIVATE meshoptimizer::meshoptimizer)
  target_compile_definitions(osteon_import PRIVATE OSTEON_WITH_MESHOPTIMIZER)
endif()

if(OSTEON_WITH_ASSIMP)
  # With no version, since asking for 5.2 would refuse 6.
  osteon_require_package(OSTEON_WITH_ASSIMP assimp)
  osteon_require_package(OSTEON_WITH_ASSIMP pugixml)
  find_library(OSTEON_MINIZIP_LIBRARY minizip REQUIRED)
  target_sources(osteon_import PRIVATE
    assimp/clips.cpp
    assimp/completeness.cpp
    assimp/directx.cpp
    assimp/files.cpp
    assimp/hierarchy.cpp
    assimp/lost_motion.cpp
    assimp/materials.cpp
    assimp/meshes.cpp
    assimp/read.cpp
    collada/archive.cpp
    collada/checks.cpp
    collada/clips.cpp
    collada/curve.cpp
    collada/document.cpp
    collada/morphs.cpp
    collada/motion.cpp
    collada/skins.cpp
  )
  target_link_libraries(osteon_import PRIVATE assimp::assimp pugixml::pugixml
    $<BUILD_INTERFACE:${OSTEON_MINIZIP_LIBRARY}> $<INSTALL_INTERFACE:minizip>)
  target_compile_definitions(osteon_import PRIVATE OSTEON_WITH_ASSIMP)
endif()
