#include "offline/import/nodes.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "offline/import/text.hpp"

namespace osteon {
namespace {

/// "body" and 1 for "Body_LOD1", and level 0 for a name with no such ending.
std::pair<std::string, std::uint16_t> split_level(const std::string& name) {
  const std::string lower = ascii_lower(name);
  const std::size_t mark = lower.rfind("_lod");
  std::uint16_t level = 0;
  const char* const end = lower.data() + lower.size();
  if (mark == std::string::npos) {
    return {lower, 0};
  }
  const auto [stop, error] = std::from_chars(lower.data() + mark + 4, end, level);
  return error == std::errc() && stop == end ? std::pair(lower.substr(0, mark), level)
                                             : std::pair(lower, std::uint16_t{0});
}

}  // namespace

void inherit_detail(std::span<const MeshDetail> levels, RawCharacter& character) {
  for (RawMesh& mesh : character.meshes) {
    for (JointIndex node = mesh.node; node != kNoJoint && mesh.detail.group == kNoDetailGroup;
         node = character.joints[node].parent) {
      mesh.detail = levels[node];
    }
  }
}

void group_detail_by_name(RawCharacter& character) {
  std::map<std::string, std::map<std::uint16_t, std::vector<RawMesh*>>> objects;
  int group = 0;
  for (RawMesh& mesh : character.meshes) {
    if (mesh.detail.group == kNoDetailGroup) {
      const auto [stem, level] = split_level(mesh.name);
      objects[stem][level].push_back(&mesh);
    } else {
      group = std::max(group, mesh.detail.group + 1);
    }
  }
  for (const auto& [stem, levels] : objects) {
    if (levels.size() < 2 || group == kNoDetailGroup) {
      continue;
    }
    for (std::uint16_t level = 0; const auto& [number, meshes] : levels) {
      for (RawMesh* mesh : meshes) {
        mesh->detail = {static_cast<std::uint16_t>(group), level};
      }
      ++level;
    }
    ++group;
  }
}

void mark_mesh_nodes(RawCharacter& character) {
  std::vector<bool> shows(character.joints.size());
  std::vector<bool> is_bone(character.joints.size());
  for (const RawMesh& mesh : character.meshes) {
    if (mesh.node != kNoJoint) {
      shows[mesh.node] = true;
    }
    for (const RawBone& bone : mesh.bones) {
      is_bone[bone.joint] =
          is_bone[bone.joint] || (!mesh.influences.empty() && bone.joint != mesh.node);
    }
  }
  for (std::size_t index = shows.size(); index-- > 0;) {
    RawJoint& joint = character.joints[index];
    joint.is_mesh_node = shows[index] && !is_bone[index];
    if (joint.parent != kNoJoint) {
      (joint.is_mesh_node ? shows : is_bone)[joint.parent] = true;
    }
  }
}

void name_channel_owners(RawCharacter& character) {
  for (const RawMesh& mesh : character.meshes) {
    for (const RawMorphTarget& target : mesh.morph_targets) {
      if (std::string& owner = character.channels[target.channel].owner; owner.empty()) {
        owner = mesh.name;
      }
    }
  }
}

void drop_idle_visibility(RawCharacter& character) {
  for (RawClip& clip : character.clips) {
    std::erase_if(clip.visibility, [&](const RawVisibilityTrack& track) {
      const bool hidden = character.joints[track.joint].hidden;
      return std::ranges::all_of(track.value.values,
                                 [&](float value) { return (value == 0) == hidden; });
    });
  }
}

}  // namespace osteon
