osteon_add_test(animator
  blend_space_test.cpp
  combat_test.cpp
  content_test.cpp
  game_test.cpp
  layer_test.cpp
  machine_test.cpp
  match_search_test.cpp
  match_test.cpp
  play_test.cpp
  scratch_test.cpp
  warp_test.cpp
)
target_link_libraries(test-animator PRIVATE osteon::animator)
if(OSTEON_BUILD_IMPORT)
  target_sources(test-animator PRIVATE foot_sync_test.cpp hero_test.cpp legs_test.cpp)
  target_compile_definitions(test-animator PRIVATE OSTEON_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
  target_link_libraries(test-animator PRIVATE osteon::import)
endif()
