# A project that has never enabled C++.
cmake_minimum_required(VERSION 3.22)
project(c_game LANGUAGES C)

if(NOT TARGET osteon::c)
  find_package(osteon 1.0 REQUIRED COMPONENTS c)
endif()

add_executable(c_game game.c)
target_link_libraries(c_game PRIVATE osteon::c)
set_target_properties(c_game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(c_game PRIVATE -Wall -Wextra -Wpedantic -Werror)
