# The frozen files are read wherever the animator's tests run.
target_sources(test-animator PRIVATE format_test.cpp listing.cpp)
if(EMSCRIPTEN)
  target_link_options(test-animator PRIVATE -sNODERAWFS)
endif()

set(libraries runtime animator openmp gpu gl vulkan bake import)
list(TRANSFORM libraries PREPEND osteon_)
foreach(library IN LISTS libraries)
  if(NOT TARGET ${library})
    return()
  endif()
endforeach()

# Unoptimised, so that every call reaches the linker.
add_library(osteon_api_uses OBJECT api_1_0.cpp)
osteon_configure_target(osteon_api_uses)
target_link_libraries(osteon_api_uses PUBLIC ${libraries} PRIVATE glm::glm Eigen3::Eigen)
target_compile_options(osteon_api_uses PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

osteon_add_executable(test-api api_main.cpp)
target_link_libraries(test-api PRIVATE osteon_api_uses)
target_compile_definitions(test-api PRIVATE OSTEON_CMAKE_VERSION="${PROJECT_VERSION}")
add_test(NAME api COMMAND test-api)

if(CMAKE_NM)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
  add_test(NAME api-is-whole COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_api.py
    ${CMAKE_NM} "$<TARGET_OBJECTS:osteon_api_uses>" "${libraries}")
endif()
