target_sources(osteon_bake PRIVATE
  bind_pose.cpp
  humanoid/anatomy.cpp
  humanoid/body_tree.cpp
  humanoid/find_humanoid.cpp
  humanoid/limb_ends.cpp
  humanoid/limbs_by_name.cpp
  humanoid/limbs_by_shape.cpp
  humanoid/rig_map.cpp
  humanoid/rig_map_text.cpp
  joint_name.cpp
  landmarks.cpp
  names.cpp
  posable_rig.cpp
  size.cpp
  symmetry.cpp
  unfold.cpp
)
