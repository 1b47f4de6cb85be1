target_sources(osteon_import PRIVATE
  glb_animations.cpp
  glb_file.cpp
  glb_materials.cpp
  glb_meshes.cpp
  glb_playback.cpp
  glb_rig.cpp
  glb_writer.cpp
  obj_writer.cpp
)
