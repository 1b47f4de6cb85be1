osteon_add_library(c
  animator.cpp
  asset.cpp
  crowd.cpp
  ik.cpp
  mesh.cpp
  pose.cpp
  skinning.cpp
)
osteon_prefer_one_unit(osteon_c)
target_link_libraries(osteon_c PRIVATE osteon::animator osteon::runtime)
target_compile_options(osteon_c PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-exceptions>)
osteon_allow_c_clients(osteon_c)
