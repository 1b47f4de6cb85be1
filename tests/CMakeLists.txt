if(NOT TARGET GTest::gmock)
  find_package(GTest REQUIRED)
endif()

add_library(osteon_test_support STATIC
  support/baked.cpp
  support/random.cpp
  support/reference.cpp
  support/heap.cpp  # Last: in a unity build, no header may declare its functions again.
)
osteon_configure_target(osteon_test_support)
target_include_directories(osteon_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(osteon_test_support PUBLIC OSTEON_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(osteon_test_support PUBLIC osteon::bake GTest::gmock PRIVATE Eigen3::Eigen)

# Adds the program and test `test-<name>`. Its files are compiled together, because parsing
# GoogleTest costs more than most tests do; helper names must differ between them.
function(osteon_add_test name)
  osteon_add_executable(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE osteon_test_support GTest::gmock_main)
  osteon_prefer_one_unit(test-${name})
  target_compile_options(test-${name} PRIVATE
    $<$<CXX_COMPILER_ID:GNU,Clang>:$<IF:$<CONFIG:Debug>,-O0,-O1>>)
  # g++ 13 and later take a loop over a list of calls' results for a dangling reference.
  target_compile_options(test-${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

add_subdirectory(runtime)
add_subdirectory(animator)
add_subdirectory(determinism)
add_subdirectory(compatibility)
if(EMSCRIPTEN)
  add_subdirectory(web)
endif()
if(NOT OSTEON_BUILD_IMPORT)
  return()
endif()
add_subdirectory(c)
add_subdirectory(offline)
add_subdirectory(gpu)
add_subdirectory(cli)
add_subdirectory(viewer)
add_subdirectory(examples)
add_subdirectory(conversions)
add_subdirectory(layers)
add_subdirectory(consumers)
add_subdirectory(fuzz)
