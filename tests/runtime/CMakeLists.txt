osteon_add_test(runtime
  allocation_test.cpp
  asset_test.cpp
  character_test.cpp
  clip_test.cpp
  pose_test.cpp
  skinning_test.cpp
)
