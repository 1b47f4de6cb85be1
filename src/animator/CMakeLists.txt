osteon_add_library(animator
  animator.cpp
  blend_space.cpp
  create.cpp
  phase.cpp
  poses.cpp
  restore.cpp
  tracks.cpp
  transitions.cpp
)
# As one unit, so that a step can be inlined across the files.
osteon_prefer_one_unit(osteon_animator)
target_link_libraries(osteon_animator PUBLIC osteon::runtime)
target_compile_options(osteon_animator PRIVATE
  $<$<NOT:$<BOOL:${MSVC}>>:-fno-exceptions -fno-math-errno>)
