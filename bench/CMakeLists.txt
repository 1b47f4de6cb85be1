find_package(benchmark REQUIRED)
if(OSTEON_BUILD_TESTS)
  enable_testing()
endif()

add_library(osteon_textbook STATIC harness/textbook.cpp)
osteon_configure_target(osteon_textbook)
target_include_directories(osteon_textbook PUBLIC .)
target_link_libraries(osteon_textbook PUBLIC osteon::import osteon_glm)

osteon_add_executable(osteon-bench
  cases/animators.cpp
  cases/gpu.cpp
  cases/machine.cpp
  main.cpp
  cases/retargeting.cpp
  cases/solvers.cpp
  cases/stages.cpp
  harness/summary.cpp
)
target_compile_definitions(osteon-bench PRIVATE OSTEON_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(osteon-bench PRIVATE osteon_textbook osteon::animator benchmark::benchmark fmt::fmt)
if(OSTEON_BUILD_OPENMP)
  target_sources(osteon-bench PRIVATE cases/crowds.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_CROWDS)
  target_link_libraries(osteon-bench PRIVATE osteon::openmp)
endif()
if(TARGET osteon_vulkan)
  target_sources(osteon-bench PRIVATE cases/gpu_vulkan.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_VULKAN)
  target_link_libraries(osteon-bench PRIVATE osteon_headless)
endif()
if(TARGET osteon_gl)
  target_sources(osteon-bench PRIVATE cases/gpu_gl.cpp)
  target_compile_definitions(osteon-bench PRIVATE OSTEON_BENCH_GL)
  target_link_libraries(osteon-bench PRIVATE osteon_headless)
endif()

find_package(assimp 5.2 REQUIRED)
osteon_add_executable(osteon-bench-import import.cpp)
target_include_directories(osteon-bench-import PRIVATE .)
target_link_libraries(osteon-bench-import PRIVATE osteon::import assimp::assimp fmt::fmt)

add_subdirectory(compare)

if(OSTEON_BUILD_TESTS)
  # Runs no timing: it fails only if the two sides of a stage disagree.
  add_test(NAME bench-outputs COMMAND osteon-bench --check)
endif()
