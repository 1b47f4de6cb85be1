# The other libraries get this processor's own instructions. Their vectors are the compiler's, and
# GCC warns of each that is a template's argument.
set(peer_options -march=native -ffp-contract=fast -Wno-ignored-attributes)
add_subdirectory(clips)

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

set(jobs crowds.cpp opening.cpp posing.cpp side.cpp skinning.cpp solvers.cpp)
list(TRANSFORM jobs PREPEND with_osteon/ OUTPUT_VARIABLE osteon_sources)
list(TRANSFORM jobs PREPEND with_ozz/ OUTPUT_VARIABLE ozz_sources)
list(APPEND ozz_sources with_ozz/rig.cpp)
osteon_add_executable(osteon-compare
  body.cpp distance.cpp main.cpp scene.cpp vertices.cpp ${osteon_sources} ${ozz_sources})
set_source_files_properties(${ozz_sources} PROPERTIES COMPILE_OPTIONS "${peer_options}")
target_include_directories(osteon-compare SYSTEM PRIVATE ${OZZ_INCLUDE_DIR})
target_link_libraries(osteon-compare PRIVATE osteon_bench_harness osteon::animator ${ozz_libraries})

if(OSTEON_BUILD_TESTS)
  # Fails only if the two libraries disagree.
  set(compare osteon-compare ${PROJECT_SOURCE_DIR}/data/character.glb --clips walk,run)
  add_test(NAME compare-outputs COMMAND ${compare} --check)
  add_test(NAME compare-json COMMAND ${compare} --only blend --simd scalar --json)
endif()
