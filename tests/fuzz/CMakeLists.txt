# Adds the program `fuzz-<name>`, linked to the further arguments.
# Without libFuzzer it cannot link, but the linter still reads it.
function(osteon_add_fuzzer name source)
  if(OSTEON_BUILD_FUZZERS)
    osteon_add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${source})
    osteon_configure_target(fuzz-${name})
  endif()
  target_include_directories(fuzz-${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
endfunction()

osteon_add_fuzzer(asset asset.cpp osteon::animator)
osteon_add_fuzzer(graph graph.cpp osteon::animator osteon::import)
osteon_add_fuzzer(restore restore.cpp osteon::animator osteon_test_support)
foreach(format bvh dae fbx gltf)
  osteon_add_fuzzer(${format} model.cpp osteon::import)
  target_compile_definitions(fuzz-${format} PRIVATE OSTEON_FUZZ_FORMAT=".${format}")
endforeach()

osteon_add_executable(fuzz-baked-seeds baked_seeds.cpp)
target_link_libraries(fuzz-baked-seeds PRIVATE osteon::animator osteon_test_support)
