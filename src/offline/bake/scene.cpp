#include "offline/bake/scene.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "offline/bake/clip/playback_writer.hpp"
#include "offline/bake/graph/legs.hpp"
#include "offline/bake/springs.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/landmarks.hpp"
#include "offline/rig/names.hpp"
#include "runtime/format/scene_format.hpp"

namespace osteon {
namespace {

/// Exporters key every node, and round as they do.
template <class T>
bool leaves_rest(const RawTrack<T>& track, const T& rest) {
  return std::ranges::any_of(track.values, [&](const T& value) {
    return glm::length(to_glm(value) - to_glm(rest)) > 1e-5 * (glm::length(to_glm(rest)) + 0.1);
  });
}

void mark_feet(const RawCharacter& character, std::vector<std::uint8_t>& flags) {
  const bool may_step =
      !character.graph.layers.empty() ||
      std::ranges::any_of(character.clips, [](auto& clip) { return !clip.foot_markers.empty(); });
  if (may_step) {
    for (const JointIndex ankle : find_ankles(character)) {
      if (ankle != kNoJoint) {
        flags[ankle] |= format::kFoot;
      }
    }
  }
}

std::vector<std::uint8_t> joint_flags(const RawCharacter& character) {
  std::vector<bool> is_moved(character.joints.size());
  for (const RawClip& clip : character.clips) {
    for (const RawJointTracks& tracks : clip.joints) {
      const RawJoint& joint = character.joints[tracks.joint];
      if (joint.is_mesh_node && (leaves_rest(tracks.translation, joint.rest.translation) ||
                                 leaves_rest(tracks.rotation, joint.rest.rotation) ||
                                 leaves_rest(tracks.scale, joint.rest.scale))) {
        is_moved[tracks.joint] = true;
      }
    }
  }
  std::vector<bool> has_bone(character.joints.size());
  std::vector<std::uint8_t> flags(character.joints.size());
  for (std::size_t index = flags.size(); index-- > 0;) {
    const RawJoint& joint = character.joints[index];
    const bool is_mesh_node = joint.is_mesh_node && !has_bone[index];
    flags[index] =
        static_cast<std::uint8_t>((joint.hidden ? format::kHidden : 0) |
                                  (joint.ignores_hidden_parent ? format::kIgnoresHiddenParent : 0) |
                                  (is_mesh_node ? format::kMeshNode : 0) |
                                  (is_mesh_node && is_moved[index] ? format::kMoved : 0));
    if (joint.parent != kNoJoint) {
      has_bone[joint.parent] = has_bone[joint.parent] || !is_mesh_node;
      is_moved[joint.parent] = is_moved[joint.parent] || is_moved[index];
    }
  }
  for (const RawClip& clip : character.clips) {
    for (const RawVisibilityTrack& track : clip.visibility) {
      flags[track.joint] |= format::kToggled;
    }
  }
  mark_feet(character, flags);
  return flags;
}

/// Levels are numbered without gaps, so that each shows something after one was dropped.
std::vector<format::MeshPlace> mesh_places(std::span<const RawMesh> meshes) {
  std::map<std::uint16_t, std::set<std::uint16_t>> groups;
  for (const RawMesh& mesh : meshes) {
    groups[mesh.detail.group].insert(mesh.detail.level);
  }
  std::vector<format::MeshPlace> places(meshes.size());
  std::ranges::transform(meshes, places.begin(), [&](const RawMesh& mesh) {
    const std::set<std::uint16_t>& levels = groups[mesh.detail.group];
    const auto level = std::distance(levels.begin(), levels.find(mesh.detail.level));
    return format::MeshPlace{mesh.node,
                             {mesh.detail.group, static_cast<std::uint16_t>(level)},
                             static_cast<std::uint8_t>(level + 1 == std::ssize(levels)),
                             static_cast<std::uint8_t>(mesh.hidden)};
  });
  return places;
}

Bytes bake_nodes(const RawCharacter& character, std::span<const RawMesh> meshes,
                 double units_per_metre) {
  const std::vector<std::uint8_t> flags = joint_flags(character);
  std::vector<JointIndex> mesh_nodes;
  for (std::size_t joint = 0; joint < flags.size(); ++joint) {
    if ((flags[joint] & format::kMeshNode) != 0) {
      mesh_nodes.push_back(static_cast<JointIndex>(joint));
    }
  }
  Blob<format::Scene> blob;
  blob.header.units_per_metre = units_per_metre;
  blob.header.up = character.space.up;
  blob.header.handedness = character.space.handedness;
  blob.put(blob.header.joint_flags, flags);
  blob.put(blob.header.mesh_nodes, mesh_nodes);
  blob.put(blob.header.meshes, mesh_places(meshes));
  blob.put_names(blob.header.channel_owners, character.channels, &RawChannel::owner);
  blob.put(blob.header.keyed_channels, keyed_channels(character));
  return std::move(blob).finish();
}

/// Empty if no clip keys it.
Bytes bake_visibility(std::span<const RawClip> clips) {
  std::vector<format::VisibilityTrack> tracks;
  std::vector<float> toggles;
  for (std::uint32_t clip = 0; clip < clips.size(); ++clip) {
    for (const auto& [joint, keys] : clips[clip].visibility) {
      if (keys.times.empty()) {
        continue;
      }
      const auto first = static_cast<std::uint32_t>(toggles.size());
      const bool starts_visible = evaluate(keys, 0) != 0;
      bool is_visible = starts_visible;
      for (const float time : keys.times) {
        if (time > 0 && time <= clips[clip].duration_seconds &&
            (evaluate(keys, time) != 0) != is_visible) {
          toggles.push_back(time);
          is_visible = !is_visible;
        }
      }
      tracks.push_back({clip, joint, static_cast<std::uint16_t>(starts_visible), first,
                        static_cast<std::uint32_t>(toggles.size() - first)});
    }
  }
  Blob<format::Visibility> blob;
  blob.put(blob.header.tracks, tracks);
  blob.put(blob.header.toggles, toggles);
  return tracks.empty() ? Bytes() : std::move(blob).finish();
}

/// Empty if no clip has any.
Bytes bake_windows(std::span<const RawClip> clips) {
  std::vector<format::Window> windows;
  for (std::uint32_t clip = 0; clip < clips.size(); ++clip) {
    std::map<const RawEvent*, std::uint32_t> begins;
    for (std::uint32_t index = 0; const auto& [time, event] : stored_events(clips[clip])) {
      if (const auto [begin, is_first] = begins.emplace(event, index); !is_first) {
        windows.push_back({clip, begin->second, index});
      }
      ++index;
    }
  }
  Blob<format::Windows> blob;
  blob.put(blob.header.windows, windows);
  return windows.empty() ? Bytes() : std::move(blob).finish();
}

/// Empty for a character with no role, expression or constraint.
Bytes bake_avatar(const RawCharacter& character) {
  std::vector<format::StoredExpression> expressions;
  std::vector<ExpressionPart> parts;
  for (const RawExpression& own : character.expressions) {
    expressions.push_back({static_cast<std::uint32_t>(parts.size()),
                           static_cast<std::uint32_t>(own.parts.size()), own.is_binary ? 1U : 0U});
    parts.insert(parts.end(), own.parts.begin(), own.parts.end());
  }
  std::vector<format::Constraint> constraints(character.constraints.size());
  std::ranges::transform(character.constraints, constraints.begin(), [](const RawConstraint& own) {
    return format::Constraint{own.joint, own.source, static_cast<std::uint32_t>(own.kind), own.axis,
                              own.weight};
  });
  Blob<format::Avatar> blob;
  blob.put_names(blob.header.roles, character.joints, &RawJoint::role);
  blob.put_names(blob.header.expression_names, character.expressions);
  blob.put(blob.header.expressions, expressions);
  blob.put(blob.header.parts, parts);
  blob.put(blob.header.constraints, constraints);
  const bool is_empty =
      blob.header.roles.text.count == 0 && expressions.empty() && constraints.empty();
  return is_empty ? Bytes() : std::move(blob).finish();
}

}  // namespace

void bake_scene(const RawCharacter& character, std::span<const RawMesh> meshes,
                double units_per_metre, std::vector<BakedSection>& sections) {
  const auto add = [&](format::SectionType type, Bytes bytes) {
    if (!bytes.empty()) {
      sections.push_back({.type = type, .bytes = std::move(bytes), .required = false});
    }
  };
  add(format::SectionType::kScene, bake_nodes(character, meshes, units_per_metre));
  add(format::SectionType::kVisibility, bake_visibility(character.clips));
  add(format::SectionType::kWindows, bake_windows(character.clips));
  add(format::SectionType::kContacts, bake_contacts(character));
  add(format::SectionType::kAvatar, bake_avatar(character));
  add(format::SectionType::kSprings, bake_springs(character));
}

}  // namespace osteon
