# The runtime's and the animator's tests, for a platform that has no libraries but the standard ones.
# They need the baker, whose libraries are all headers, and GoogleTest, which is built from source.
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)

function(osteon_add_header_library target header)
  string(MAKE_C_IDENTIFIER OSTEON_${target}_INCLUDE_DIR cached)
  string(TOUPPER ${cached} cached)
  osteon_find_host_headers(${cached} ${header} folder ${ARGN})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${folder})
endfunction()

osteon_add_header_library(Eigen3::Eigen Eigen/Core eigen3)
osteon_add_header_library(fmt::fmt fmt/format.h)
osteon_add_header_library(osteon_glm glm/glm.hpp)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
target_compile_definitions(osteon_glm INTERFACE glm=osteon_glm)

set(OSTEON_GOOGLETEST_DIR /usr/src/googletest CACHE PATH "GoogleTest's source")
set(gtest ${OSTEON_GOOGLETEST_DIR}/googletest)
set(gmock ${OSTEON_GOOGLETEST_DIR}/googlemock)
add_library(osteon_googletest STATIC
  ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc ${gmock}/src/gmock_main.cc)
target_include_directories(osteon_googletest SYSTEM
  PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})
target_compile_features(osteon_googletest PUBLIC cxx_std_20)
target_compile_options(osteon_googletest PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
add_library(GTest::gmock ALIAS osteon_googletest)
add_library(GTest::gmock_main ALIAS osteon_googletest)

add_subdirectory(src/offline)
# The baker is not under test here, so it is compiled quickly and without the parts that no test calls.
get_target_property(bake_sources osteon_bake SOURCES)
list(FILTER bake_sources EXCLUDE REGEX "/offline/[a-z]+/(combine|mirror|retarget)/")
set_target_properties(osteon_bake PROPERTIES SOURCES "${bake_sources}")
target_compile_options(osteon_bake PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

enable_testing()
add_subdirectory(tests)
