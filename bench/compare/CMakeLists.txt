# ozz-animation installs no CMake package, and ends a library's name with its build type.
find_path(OZZ_INCLUDE_DIR ozz/animation/runtime/sampling_job.h)
if(NOT OZZ_INCLUDE_DIR)
  message(STATUS "No ozz-animation on CMAKE_PREFIX_PATH: osteon-compare is left out")
  return()
endif()
set(ozz_libraries)
foreach(part animation_offline animation geometry base)
  find_library(OZZ_${part}_LIBRARY
    NAMES ozz_${part}_r ozz_${part} ozz_${part}_rd ozz_${part}_rs ozz_${part}_d
    HINTS ${OZZ_INCLUDE_DIR}/../lib)
  if(NOT OZZ_${part}_LIBRARY)
    message(STATUS "No ozz_${part} library: osteon-compare is left out")
    return()
  endif()
  list(APPEND ozz_libraries ${OZZ_${part}_LIBRARY})
endforeach()

osteon_add_executable(osteon-compare
  distance.cpp
  main.cpp
  osteon_side.cpp
  scene.cpp
  ozz_side.cpp
)
set_source_files_properties(ozz_side.cpp PROPERTIES
  COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
target_include_directories(osteon-compare SYSTEM PRIVATE ${OZZ_INCLUDE_DIR})
target_link_libraries(osteon-compare PRIVATE osteon_bench_harness ${ozz_libraries})

if(OSTEON_BUILD_TESTS)
  # Fails only if the two libraries disagree.
  add_test(NAME compare-outputs
    COMMAND osteon-compare ${PROJECT_SOURCE_DIR}/data/character.glb --clips walk,run --json)
endif()
