target_sources(osteon_bake PRIVATE
  chain.cpp
  file.cpp
  hint.cpp
  inheritance.cpp
  names.cpp
  graph/context.cpp
  graph/resolve.cpp
  graph/resolve_blend.cpp
  graph/resolve_settings.cpp
  root_track.cpp
  source_pose.cpp
  validate.cpp
)
