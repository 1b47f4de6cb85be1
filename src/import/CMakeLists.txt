osteon_add_library(import
  decompose.cpp
  resources.cpp
)
target_link_libraries(osteon_import PUBLIC osteon::bake PRIVATE osteon_glm Eigen3::Eigen fmt::fmt)

add_subdirectory(gltf)
