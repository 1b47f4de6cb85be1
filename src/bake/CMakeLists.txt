osteon_add_library(bake
  edit.cpp
  file.cpp
  source_pose.cpp
  validate.cpp
)
target_link_libraries(osteon_bake PUBLIC osteon::runtime PRIVATE osteon_glm fmt::fmt)
