target_sources(osteon_bake PRIVATE
  chain.cpp
  file.cpp
  hint.cpp
  inheritance.cpp
  names.cpp
  resolve_graph.cpp
  root_track.cpp
  source_pose.cpp
  validate.cpp
)
