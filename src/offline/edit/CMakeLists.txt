target_sources(osteon_bake PRIVATE
  basis.cpp
  combine/binding.cpp
  combine/clip_names.cpp
  combine/clips.cpp
  combine/meshes.cpp
  influences.cpp
  locomotion/extract.cpp
  locomotion/foot_plants.cpp
  mirror/mirror.cpp
  retarget/carriers.cpp
  retarget/feet.cpp
  retarget/key_times.cpp
  retarget/plan.cpp
  retarget/poser.cpp
  retarget/retargeter.cpp
  trim.cpp
)
