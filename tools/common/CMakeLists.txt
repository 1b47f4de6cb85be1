find_package(CLI11 2.1 REQUIRED)

# What osteon shares with osteon-viewer: parsing, messages, loading, and the sample character.
add_library(osteon_command STATIC
  child_process.cpp
  clip_choice.cpp
  command.cpp
  console.cpp
  cues.cpp
  isolated_import.cpp
  model.cpp
  outputs.cpp
  program.cpp
  settings.cpp
  text.cpp
  threads.cpp
)
osteon_configure_target(osteon_command)
target_link_libraries(osteon_command PUBLIC osteon::animator osteon::import osteon_text fmt::fmt PRIVATE CLI11::CLI11)
target_include_directories(osteon_command PUBLIC ${PROJECT_SOURCE_DIR}/tools)
if(TARGET osteon_openmp)
  target_link_libraries(osteon_command PRIVATE osteon::openmp)
  set_source_files_properties(threads.cpp PROPERTIES COMPILE_DEFINITIONS OSTEON_HAS_OPENMP)
endif()

# Optimising the argument parser takes long and gains nothing.
set_source_files_properties(program.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

set(character ${PROJECT_SOURCE_DIR}/data/character.glb)
set(graph ${PROJECT_SOURCE_DIR}/data/character.graph.json)
add_custom_command(OUTPUT embedded_character.cpp
  COMMAND ${CMAKE_COMMAND} -DCHARACTER=${character} -DGRAPH=${graph} -DOUTPUT=embedded_character.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_character.cmake
  DEPENDS ${character} ${graph} embed_character.cmake
  VERBATIM)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_character.cpp)
target_sources(osteon_command PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)
