osteon_add_executable(osteon
  commands/convert.cpp
  commands/demo.cpp
  commands/export.cpp
  commands/graph.cpp
  commands/info.cpp
  commands/play.cpp
  commands/pose.cpp
  commands/retarget_map.cpp
  depfile.cpp
  folder.cpp
  gpu_backends.cpp
  main.cpp
  match_coverage.cpp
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
if(OSTEON_BUILD_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(osteon PRIVATE OpenMP::OpenMP_CXX)
endif()
