find_package(CLI11 2.1 REQUIRED)
find_package(OpenMP COMPONENTS CXX)

# What osteon shares with osteon-viewer: parsing, messages, loading, and the sample character.
add_library(osteon_command STATIC
  assembly.cpp
  child_process.cpp
  clip_choice.cpp
  command.cpp
  console.cpp
  depfile.cpp
  isolated_import.cpp
  model.cpp
  program.cpp
  settings.cpp
  text.cpp
)
osteon_configure_target(osteon_command)
target_link_libraries(osteon_command PUBLIC osteon::import fmt::fmt PRIVATE CLI11::CLI11)
target_include_directories(osteon_command PUBLIC ${PROJECT_SOURCE_DIR}/tools)

osteon_add_executable(osteon
  convert.cpp
  demo.cpp
  export.cpp
  folder.cpp
  glb_animations.cpp
  glb_file.cpp
  glb_materials.cpp
  glb_meshes.cpp
  glb_rig.cpp
  glb_writer.cpp
  gpu_backends.cpp
  graph.cpp
  info.cpp
  json_writer.cpp
  main.cpp
  obj_writer.cpp
  play.cpp
  pose.cpp
  posed_model.cpp
  retarget_map.cpp
  table.cpp
  timeline.cpp
  trace.cpp
)
add_executable(osteon::command ALIAS osteon)
set_target_properties(osteon PROPERTIES EXPORT_NAME command)
target_link_libraries(osteon PRIVATE osteon::animator osteon_command)
if(TARGET osteon_headless)
  target_link_libraries(osteon PRIVATE osteon_headless)
endif()

# Without OpenMP, a folder's models convert one at a time.
if(OpenMP_CXX_FOUND)
  target_link_libraries(osteon PRIVATE OpenMP::OpenMP_CXX)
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
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)
