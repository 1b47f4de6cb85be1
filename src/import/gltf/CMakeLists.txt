find_package(draco REQUIRED CONFIG)
find_package(meshoptimizer REQUIRED CONFIG)

target_sources(osteon_import PRIVATE
  accessor.cpp
  animations.cpp
  container.cpp
  document.cpp
  draco.cpp
  json.cpp
  json_tree.cpp
  materials.cpp
  meshes.cpp
  meshopt.cpp
  morph_targets.cpp
  primitive.cpp
  read_gltf.cpp
  scene.cpp
)
target_link_libraries(osteon_import
  PRIVATE draco::draco meshoptimizer::meshoptimizer
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
