osteon_add_test(runtime
  allocation_test.cpp
  asset_test.cpp
  attachment_test.cpp
  bad_index_test.cpp
  blend_test.cpp
  character_test.cpp
  clip_test.cpp
  crowd_test.cpp
  dual_quaternion_test.cpp
  ik_kernel_test.cpp
  ik_test.cpp
  pack_test.cpp
  playback_test.cpp
  pose_test.cpp
  scene_test.cpp
  skinning_test.cpp
  spring_test.cpp
  vector_math_test.cpp
)
target_link_libraries(test-runtime PRIVATE osteon::animator Eigen3::Eigen)
if(OSTEON_BUILD_OPENMP)
  target_link_libraries(test-runtime PRIVATE osteon::openmp)
  target_compile_definitions(test-runtime PRIVATE OSTEON_TEST_OPENMP)
endif()
