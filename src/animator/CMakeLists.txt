osteon_add_library(animator
  animator.cpp
  create.cpp
  phase.cpp
  poses.cpp
  restore.cpp
  tracks.cpp
  transitions.cpp
)
target_link_libraries(osteon_animator PUBLIC osteon::runtime)
target_compile_options(osteon_animator PRIVATE
  $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions -fno-math-errno>)
