osteon_add_library(bake
  block_order.cpp
  edit.cpp
  file.cpp
  mesh_baker.cpp
  mesh_runs.cpp
  source_pose.cpp
  validate.cpp
  vertex_weights.cpp
)
target_link_libraries(osteon_bake PUBLIC osteon::runtime PRIVATE osteon_glm fmt::fmt)
