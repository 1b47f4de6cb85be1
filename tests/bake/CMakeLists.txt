osteon_add_test(bake
  bake_test.cpp
  compression_test.cpp
  edit_test.cpp
  error_bound_test.cpp
  file_test.cpp
  graph_test.cpp
  locomotion_test.cpp
  mirror_test.cpp
  retarget_clips_test.cpp
  retarget_map_test.cpp
  validate_test.cpp
)
target_link_libraries(test-bake PRIVATE osteon::import)
