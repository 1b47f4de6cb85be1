# A game that ships the runtime alone, and converts its character as it builds.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

if(NOT TARGET osteon::runtime)
  find_package(osteon 1.0 REQUIRED COMPONENTS runtime)
endif()

osteon_convert(OUTPUT assets/hero.osteon MODEL "../art/hero model.glb" OPTIONS --settings ../art/hero.ini)

add_executable(game game.cpp assets/hero.osteon)
target_link_libraries(game PRIVATE osteon::runtime)
target_compile_options(game PRIVATE -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Werror)
target_link_options(game PRIVATE LINKER:--gc-sections)
