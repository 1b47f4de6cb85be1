find_package(benchmark REQUIRED)
if(OSTEON_BUILD_TESTS)
  enable_testing()
endif()

add_library(osteon_bench_harness STATIC harness/harness.cpp harness/textbook.cpp)
osteon_configure_target(osteon_bench_harness)
target_include_directories(osteon_bench_harness PUBLIC .)
target_link_libraries(osteon_bench_harness
  PUBLIC osteon::import osteon_glm fmt::fmt
  PRIVATE benchmark::benchmark)

osteon_add_executable(osteon-bench
  cases/animators.cpp
  cases/face_model.cpp
  cases/faces.cpp
  cases/machine.cpp
  cases/matching.cpp
  cases/retargeting.cpp
  cases/solvers.cpp
  cases/stages.cpp
  main.cpp
)
target_compile_definitions(osteon-bench PRIVATE OSTEON_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
target_include_directories(osteon-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(osteon-bench PRIVATE osteon_bench_harness osteon::animator)
if(OSTEON_BUILD_OPENMP)
  target_sources(osteon-bench PRIVATE cases/baking.cpp cases/crowds.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_OPENMP)
  target_link_libraries(osteon-bench PRIVATE osteon::openmp)
endif()
if(TARGET osteon_gl OR TARGET osteon_vulkan)
  target_sources(osteon-bench PRIVATE cases/gpu.cpp)
  target_link_libraries(osteon-bench PRIVATE osteon_headless)
endif()
if(TARGET osteon_vulkan)
  target_sources(osteon-bench PRIVATE cases/gpu_vulkan.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_VULKAN)
endif()
if(TARGET osteon_gl)
  target_sources(osteon-bench PRIVATE cases/gpu_gl.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_GL)
endif()

if(OSTEON_WITH_ASSIMP)
  find_package(assimp REQUIRED)
  osteon_add_executable(osteon-bench-import import.cpp)
  target_link_libraries(osteon-bench-import PRIVATE osteon_bench_harness assimp::assimp)
endif()

add_subdirectory(compare)

if(OSTEON_BUILD_TESTS)
  # Runs no timing: it fails only if the two sides of a stage disagree.
  add_test(NAME bench-outputs COMMAND osteon-bench --check)
endif()
