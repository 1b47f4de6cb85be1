osteon_add_test(animator
  blend_space_test.cpp
  game_test.cpp
  layer_test.cpp
  machine_test.cpp
  play_test.cpp
)
target_link_libraries(test-animator PRIVATE osteon::animator)
if(OSTEON_BUILD_IMPORT)
  target_sources(test-animator PRIVATE foot_sync_test.cpp)
  target_link_libraries(test-animator PRIVATE osteon::import)
endif()
