# A studio's own tool, which takes all that is installed.
cmake_minimum_required(VERSION 3.22)
project(pipeline LANGUAGES CXX)

find_package(osteon REQUIRED ${COMPONENTS})

add_executable(pipeline pipeline.cpp)
target_link_libraries(pipeline PRIVATE osteon::import)

if(NOT EXISTS "${osteon_GLSL_DIR}/osteon/skinning.glsl")
  message(FATAL_ERROR "No GLSL in ${osteon_GLSL_DIR}")
endif()
