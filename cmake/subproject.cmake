# For a build inside another project, by add_subdirectory or FetchContent.

# Build only the libraries that the game links to.
if(NOT OSTEON_INSTALL AND NOT OSTEON_BUILD_TESTS AND NOT OSTEON_BUILD_TOOLS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

if(OSTEON_BUILD_TOOLS)
  set(OSTEON_BUILD_IMPORT ON)
  # The command looks for the viewer beside itself.
  if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  endif()
endif()

# Checking a file relies on seeing its NaNs and infinities, whatever flags the game has set.
if(NOT MSVC)
  add_compile_options(-fno-fast-math)
endif()

set(osteon_GLSL_DIR ${PROJECT_SOURCE_DIR}/include CACHE INTERNAL "Holds osteon/*.glsl")
