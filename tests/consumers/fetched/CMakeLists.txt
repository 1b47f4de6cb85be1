# Both games, with osteon fetched from OSTEON_URL and none of its options set.
cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES C CXX)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")

include(FetchContent)
FetchContent_Declare(osteon GIT_REPOSITORY ${OSTEON_URL} GIT_TAG main)
FetchContent_MakeAvailable(osteon)

add_subdirectory(../game game)
add_subdirectory(../c_game c_game)
