osteon_add_test(import
  collada_test.cpp
  decompose_test.cpp
  fbx_motion_test.cpp
  import_test.cpp
  mesh_test.cpp
  fbx_mesh_test.cpp
)
find_package(ZLIB REQUIRED)
target_link_libraries(test-import PRIVATE osteon::import fmt::fmt ZLIB::ZLIB)

find_package(draco REQUIRED CONFIG)
find_package(meshoptimizer REQUIRED CONFIG)
osteon_add_test(gltf gltf_file_test.cpp gltf_mesh_test.cpp gltf_scene_test.cpp)
target_link_libraries(test-gltf
  PRIVATE osteon::import draco::draco fmt::fmt meshoptimizer::meshoptimizer)
