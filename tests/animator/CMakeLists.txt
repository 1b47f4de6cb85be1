osteon_add_test(animator
  blend_space_test.cpp
  foot_sync_test.cpp
  game_test.cpp
  layer_test.cpp
  machine_test.cpp
  play_test.cpp
)
target_link_libraries(test-animator PRIVATE osteon::animator osteon::import)
