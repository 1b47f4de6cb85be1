find_package(benchmark REQUIRED)

osteon_add_executable(osteon-bench
  main.cpp
  stages.cpp
  summary.cpp
  textbook.cpp
)
target_compile_definitions(osteon-bench PRIVATE OSTEON_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(osteon-bench PRIVATE osteon::import osteon_glm benchmark::benchmark fmt::fmt)

find_package(assimp 5.2 REQUIRED)
osteon_add_executable(osteon-bench-import import.cpp)
target_link_libraries(osteon-bench-import PRIVATE osteon::import assimp::assimp fmt::fmt)

if(OSTEON_BUILD_TESTS)
  # Runs no timing: it fails only if the two sides of a stage disagree.
  enable_testing()
  add_test(NAME bench-outputs COMMAND osteon-bench --check)
endif()
