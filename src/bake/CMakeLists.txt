osteon_add_library(bake
  source_pose.cpp
)
target_link_libraries(osteon_bake PUBLIC osteon::runtime PRIVATE osteon_glm fmt::fmt)
