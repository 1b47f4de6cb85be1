osteon_add_executable(osteon-compare-clips main.cpp osteon_codec.cpp source.cpp)
target_link_libraries(osteon-compare-clips PRIVATE osteon_bench_harness)

# ACL and the maths library that it needs are only headers.
find_path(ACL_INCLUDE_DIR acl/compression/pre_process.h PATH_SUFFIXES includes)
find_path(RTM_INCLUDE_DIR rtm/qvvf.h PATH_SUFFIXES includes external/rtm/includes)
if(ACL_INCLUDE_DIR AND RTM_INCLUDE_DIR)
  target_sources(osteon-compare-clips PRIVATE acl_codec.cpp)
  set_source_files_properties(acl_codec.cpp PROPERTIES COMPILE_OPTIONS "${peer_options}")
  target_include_directories(osteon-compare-clips SYSTEM PRIVATE ${ACL_INCLUDE_DIR} ${RTM_INCLUDE_DIR})
  target_compile_definitions(osteon-compare-clips PRIVATE OSTEON_COMPARE_ACL)
else()
  message(STATUS "No ACL and RTM on CMAKE_PREFIX_PATH: osteon-compare-clips has only osteon")
endif()

if(OSTEON_BUILD_TESTS)
  add_test(NAME compare-clips
    COMMAND osteon-compare-clips ${PROJECT_SOURCE_DIR}/data/character.glb --check)
endif()
