osteon_add_test(bake
  bake/bake_test.cpp
  bake/compact_test.cpp
  bake/compression_test.cpp
  edit/binding_test.cpp
  edit/edit_test.cpp
  bake/error_bound_test.cpp
  raw/file_test.cpp
  bake/graph_test.cpp
  bake/key_limit_test.cpp
  edit/locomotion_test.cpp
  edit/mirror_test.cpp
  bake/odd_scale_test.cpp
  edit/retarget_clips_test.cpp
  bake/root_error_test.cpp
  edit/retarget_rigs_test.cpp
  rig/landmarks_test.cpp
  rig/names_test.cpp
  rig/retarget_map_test.cpp
  bake/unbake_test.cpp
  raw/validate_test.cpp
)
target_link_libraries(test-bake PRIVATE osteon::animator osteon::import)

# On its own, so that ThreadSanitizer's build needs no importer.
osteon_add_test(bake-threads bake/threads_test.cpp)
find_package(Threads REQUIRED)
target_link_libraries(test-bake-threads PRIVATE Threads::Threads)

osteon_add_test(pipeline pipeline/convert_test.cpp)
target_link_libraries(test-pipeline PRIVATE osteon::import)

add_subdirectory(import)
