#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "offline/raw/graph/resolve.hpp"
#include "offline/raw/limits.hpp"
#include "osteon/raw.hpp"
#include "runtime/format/scene_format.hpp"
#include "runtime/format/spring_format.hpp"

namespace osteon {
namespace {

/// Out of line, so that a check in a loop over vertices costs one comparison.
template <class... Args>
[[noreturn, gnu::noinline]] void refuse(fmt::format_string<Args...> cause, Args... args) {
  throw Error(fmt::format(cause, std::move(args)...));
}

template <class... Args>
void require(bool condition, fmt::format_string<Args...> cause, Args... args) {
  if (!condition) {
    refuse<Args...>(cause, args...);
  }
}

/// Runs `check`, and puts an item's name (or else its index) before the cause of a failure.
template <class Check>
void within(std::string_view kind, std::string_view name, std::size_t index, const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    throw Error(name.empty() ? fmt::format("{} {}: {}", kind, index, error.what())
                             : fmt::format("{} '{}': {}", kind, name, error.what()));
  }
}

template <class Item, class Check>
void check_each(std::string_view kind, const std::vector<Item>& items, const Check& check) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    within(kind, items[index].name, index, [&] { check(items[index]); });
  }
}

bool is_finite(float value) { return std::isfinite(value); }
bool is_finite(const Vec2& v) { return is_finite(v.x) && is_finite(v.y); }
bool is_finite(const Vec3& v) { return is_finite(Vec2{v.x, v.y}) && is_finite(v.z); }
bool is_finite(const Vec4& v) { return is_finite(Vec3{v.x, v.y, v.z}) && is_finite(v.w); }
bool is_finite(const Quat& q) { return is_finite(Vec4{q.x, q.y, q.z, q.w}); }

bool is_finite(const Mat3x4& matrix) {
  return std::ranges::all_of(
      matrix.rows, [](const auto& row) { return is_finite(Vec4{row[0], row[1], row[2], row[3]}); });
}

bool is_zero(const Quat& q) { return q == Quat{0, 0, 0, 0}; }

template <class T>
void check_values(std::string_view what, const std::vector<T>& values, std::size_t count) {
  require(values.size() == count, "it has {} {} where {} are needed", values.size(), what, count);
  for (std::size_t index = 0; index < count; ++index) {
    require(is_finite(values[index]), "number {} of its {} is not finite", index, what);
  }
}

template <class T>
void check_optional(std::string_view what, const std::vector<T>& values, std::size_t count) {
  check_values(what, values, values.empty() ? 0 : count);
}

void check_index(std::string_view what, std::size_t index, std::size_t count) {
  require(index < count, "{} index {} is out of range (there are {})", what, index, count);
}

void check_joints(const std::vector<RawJoint>& joints) {
  require(!joints.empty(), "the character has no joint");
  require(joints.size() <= kMaxJoints, "the character has {} joints; the limit is {}",
          joints.size(), kMaxJoints);
  std::vector<std::size_t> depths;
  check_each("joint", joints, [&](const RawJoint& joint) {
    const bool is_root = joint.parent == kNoJoint;
    require(is_root || joint.parent < depths.size(), "its parent does not come before it");
    depths.push_back(is_root ? 1 : depths[joint.parent] + 1);
    require(depths.back() <= kMaxHierarchyDepth, "the hierarchy is more than {} joints deep",
            kMaxHierarchyDepth);
    const Transform& rest = joint.rest;
    require(is_finite(rest.translation) && is_finite(rest.rotation) && is_finite(rest.scale),
            "its rest transform is not finite");
    require(!is_zero(rest.rotation), "its rest rotation is a zero quaternion");
    require(joint.inherit <= Inherit::kIgnoreParentScale, "its inherit mode is unknown");
  });
}

template <class T>
void check_track(std::string_view kind, const RawTrack<T>& track) {
  try {
    require(track.interpolation <= Interpolation::kCubic, "its interpolation is unknown");
    const std::size_t keys = track.times.size();
    check_values("key times", track.times, keys);
    require(std::ranges::is_sorted(track.times), "its key times go backwards");
    check_values("key values", track.values, keys);
    const std::size_t tangents = track.interpolation == Interpolation::kCubic ? keys : 0;
    check_values("in-tangents", track.in_tangents, tangents);
    check_values("out-tangents", track.out_tangents, tangents);
  } catch (const Error& error) {
    throw Error(fmt::format("{} track: {}", kind, error.what()));
  }
}

void check_playback(const RawClip& clip) {
  const auto check_time = [&clip](float time) {
    require(time >= 0 && time <= clip.duration_seconds,
            "its time of {} s is not between 0 and {} s", time, clip.duration_seconds);
  };
  check_each("event", clip.events, [&](const RawEvent& event) {
    check_time(event.time_seconds);
    check_time(event.end_seconds.value_or(0));
    require(!event.end_seconds || (*event.end_seconds >= event.time_seconds && !event.name.empty()),
            "a window needs a name, and may not end before it begins");
  });
  require(
      std::ranges::count_if(clip.events, [](auto& each) { return each.end_seconds.has_value(); }) <=
          std::ptrdiff_t{format::kMaxWindows},
      "it has more than {} windows", format::kMaxWindows);
  for (std::size_t index = 0; index < clip.foot_markers.size(); ++index) {
    within("foot marker", "", index, [&] {
      check_time(clip.foot_markers[index].time_seconds);
      require(clip.foot_markers[index].foot <= Foot::kRight, "its foot is unknown");
    });
  }
  check_track("root translation", clip.root_motion.translation);
  check_track("root rotation", clip.root_motion.rotation);
  require(std::ranges::none_of(clip.root_motion.rotation.values, is_zero),
          "a root rotation key is a zero quaternion");
}

void check_clip(const RawClip& clip, const RawCharacter& character) {
  require(clip.duration_seconds >= 0 && clip.duration_seconds <= kMaxClipSeconds,
          "its duration of {} s is not between 0 and 24 hours", clip.duration_seconds);
  check_playback(clip);
  std::vector<bool> listed(character.joints.size());
  for (const RawJointTracks& tracks : clip.joints) {
    check_index("joint", tracks.joint, listed.size());
    within("joint", character.joints[tracks.joint].name, tracks.joint, [&] {
      require(!listed[tracks.joint], "it is listed twice");
      listed[tracks.joint] = true;
      check_track("translation", tracks.translation);
      check_track("rotation", tracks.rotation);
      check_track("scale", tracks.scale);
      require(std::ranges::none_of(tracks.rotation.values, is_zero),
              "a rotation key is a zero quaternion");
    });
  }
  listed.assign(character.channels.size(), false);
  for (const RawChannelTrack& track : clip.channels) {
    check_index("channel", track.channel, listed.size());
    within("channel", character.channels[track.channel].name, track.channel, [&] {
      require(!listed[track.channel], "it is listed twice");
      listed[track.channel] = true;
      check_track("value", track.value);
    });
  }
  listed.assign(character.joints.size(), false);
  for (const RawVisibilityTrack& track : clip.visibility) {
    check_index("joint", track.joint, listed.size());
    within("joint", character.joints[track.joint].name, track.joint, [&] {
      require(!listed[track.joint], "its visibility is listed twice");
      listed[track.joint] = true;
      check_track("visibility", track.value);
      require(track.value.interpolation == Interpolation::kStep, "its visibility is not in steps");
    });
  }
}

void check_geometry(const RawMesh& mesh) {
  const std::size_t vertices = mesh.positions.size();
  check_values("positions", mesh.positions, vertices);
  check_optional("normals", mesh.normals, vertices);
  check_optional("tangents", mesh.tangents, vertices);
  require(mesh.tangents.empty() || !mesh.normals.empty(), "it has tangents but no normals");
  for (const Vec4& tangent : mesh.tangents) {
    require(std::abs(tangent.w) == 1, "a tangent's w is {}, not 1 or -1", tangent.w);
  }
  for (const std::vector<Vec2>& uvs : mesh.uv_sets) {
    check_values("texture coordinates", uvs, vertices);
  }
  for (const std::vector<Vec4>& colors : mesh.color_sets) {
    check_values("colours", colors, vertices);
  }
  require(mesh.indices.size() % 3 == 0, "its {} indices do not make whole triangles",
          mesh.indices.size());
  for (const std::uint32_t index : mesh.indices) {
    check_index("vertex", index, vertices);
  }
}

void check_skin(const RawMesh& mesh, std::size_t joint_count) {
  require(!mesh.bones.empty(), "it has no bone");
  for (const RawBone& bone : mesh.bones) {
    check_index("joint", bone.joint, joint_count);
    require(is_finite(bone.offset), "an offset (inverse bind) matrix is not finite");
  }
  const std::size_t width = mesh.influences_per_vertex;
  require(width > 0 || mesh.bones.size() == 1, "it has several bones but no influences");
  require(mesh.influences.size() == width * mesh.positions.size(),
          "it has {} influences where {} are needed", mesh.influences.size(),
          width * mesh.positions.size());
  for (std::size_t first = 0; first < mesh.influences.size(); first += width) {
    double sum = 0;
    for (const Influence& influence : std::span(mesh.influences).subspan(first, width)) {
      check_index("bone", influence.bone, mesh.bones.size());
      require(is_finite(influence.weight), "a weight of vertex {} is not finite", first / width);
      require(influence.weight >= 0, "a weight of vertex {} is negative", first / width);
      sum += influence.weight;
    }
    require(sum > 0, "the weights of vertex {} are all zero", first / width);
  }
}

void check_morph_target(const RawMorphTarget& target, const RawMesh& mesh, std::size_t channels) {
  check_index("channel", target.channel, channels);
  const std::vector<std::uint32_t>& vertices = target.vertices;
  require(std::ranges::adjacent_find(vertices, std::greater_equal()) == vertices.end(),
          "its vertices are not strictly increasing");
  if (!vertices.empty()) {
    check_index("vertex", vertices.back(), mesh.positions.size());
  }
  check_values("position deltas", target.position_deltas, vertices.size());
  check_optional("normal deltas", target.normal_deltas, vertices.size());
  check_optional("tangent deltas", target.tangent_deltas, vertices.size());
}

void check_mesh(const RawMesh& mesh, const RawCharacter& character) {
  check_geometry(mesh);
  check_skin(mesh, character.joints.size());
  require(mesh.method <= SkinMethod::kDualQuaternion, "its skinning method is unknown");
  if (mesh.node != kNoJoint) {
    check_index("node", mesh.node, character.joints.size());
  }
  if (mesh.material != kNoMaterial) {
    check_index("material", mesh.material, character.materials.size());
  }
  check_each("morph target", mesh.morph_targets, [&](const RawMorphTarget& target) {
    check_morph_target(target, mesh, character.channels.size());
  });
}

void check_surface(const Surface& surface, std::size_t image_count) {
  require(is_finite(surface.base_color) && is_finite(surface.emissive) &&
              is_finite(surface.metallic) && is_finite(surface.roughness) &&
              is_finite(surface.normal_scale) && is_finite(surface.occlusion_strength) &&
              is_finite(surface.alpha_cutoff),
          "a colour or factor is not finite");
  require(surface.alpha_mode <= AlphaMode::kBlend, "its alpha mode is unknown");
  for (const Texture& texture :
       {surface.base_color_texture, surface.metallic_roughness_texture, surface.normal_texture,
        surface.occlusion_texture, surface.emissive_texture}) {
    if (texture.image != kNoImage) {
      check_index("image", texture.image, image_count);
    }
    require(is_finite(texture.offset) && is_finite(texture.scale) &&
                is_finite(texture.rotation_radians),
            "a texture's transform is not finite");
    require(texture.wrap_u <= Wrap::kMirror && texture.wrap_v <= Wrap::kMirror &&
                texture.filter <= Filter::kNearest,
            "a texture's wrap or filter mode is unknown");
  }
}

void check_avatar(const RawCharacter& character) {
  for (std::size_t index = 0; index < character.constraints.size(); ++index) {
    within("constraint", "", index, [&] {
      const RawConstraint& own = character.constraints[index];
      require(own.kind <= RawConstraint::Kind::kAim, "its kind is unknown");
      check_index("joint", own.joint, character.joints.size());
      check_index("source", own.source, character.joints.size());
      require(is_finite(own.axis) && own.axis != Vec3{}, "its axis has no direction");
      require(own.weight >= 0 && own.weight <= 1, "its weight is not between 0 and 1");
    });
  }
  check_each("expression", character.expressions, [&](const RawExpression& expression) {
    for (const ExpressionPart& part : expression.parts) {
      check_index("channel", part.channel, character.channels.size());
      require(is_finite(part.weight), "a weight is not finite");
    }
  });
}

void check_spring(const RawSpring& spring, const RawCharacter& character) {
  const auto is_rate = [](float value) { return value >= 0 && value <= 1000; };
  for (const RawSpringBone& bone : spring.bones) {
    check_index("joint", bone.joint, character.joints.size());
    require(is_finite(bone.tip) && is_finite(bone.gravity), "a tip or gravity is not finite");
    require(is_rate(bone.frequency_hz) && is_rate(bone.damping) && is_rate(bone.drag),
            "a frequency, damping or drag is not between 0 and 1000");
    require(is_finite(bone.radius) && bone.radius >= 0, "a radius is negative or not finite");
  }
  require(spring.colliders.size() <= kMaxSpringColliders, "it has {} colliders; the limit is {}",
          spring.colliders.size(), kMaxSpringColliders);
  for (const std::uint32_t collider : spring.colliders) {
    check_index("collider", collider, character.colliders.size());
  }
  if (spring.center != kNoJoint) {
    check_index("center", spring.center, character.joints.size());
  }
}

void check_springs(const RawCharacter& character) {
  std::size_t bones = 0;
  for (std::size_t index = 0; index < character.springs.size(); ++index) {
    within("spring", "", index, [&] { check_spring(character.springs[index], character); });
    bones += character.springs[index].bones.size();
  }
  require(bones <= format::kMaxSpringBones, "the character has {} spring bones; the limit is {}",
          bones, format::kMaxSpringBones);
  for (std::size_t index = 0; index < character.colliders.size(); ++index) {
    within("collider", "", index, [&] {
      const Collider& own = character.colliders[index];
      if (own.joint != kNoJoint) {
        check_index("joint", own.joint, character.joints.size());
      }
      require(own.shape <= ColliderShape::kInsideCapsule, "its shape is unknown");
      require(is_finite(own.radius) && own.radius >= 0, "its radius is negative or not finite");
      require(is_finite(own.offset) && is_finite(own.tail) && is_finite(own.normal),
              "its offset, tail or normal is not finite");
      require(own.shape != ColliderShape::kPlane || own.normal != Vec3{},
              "its normal has no direction");
    });
  }
}

}  // namespace

void validate(const RawCharacter& character) {
  check_joints(character.joints);
  require(character.channels.size() <= kMaxChannels,
          "the character has {} channels; the limit is {}", character.channels.size(),
          kMaxChannels);
  check_each("channel", character.channels, [](const RawChannel& channel) {
    require(is_finite(channel.rest), "its rest value is not finite");
  });
  check_each("clip", character.clips, [&](const RawClip& clip) { check_clip(clip, character); });
  check_each("mesh", character.meshes, [&](const RawMesh& mesh) { check_mesh(mesh, character); });
  check_each("material", character.materials, [&](const RawMaterial& material) {
    check_surface(material.surface, character.images.size());
  });
  check_avatar(character);
  check_springs(character);
  const Space& space = character.space;
  require(space.up <= Axis::kNegativeZ && space.handedness <= Handedness::kLeft &&
              std::isfinite(space.units_per_metre) && space.units_per_metre > 0,
          "the character's axes or unit are out of range");
  if (!character.graph.layers.empty() || !character.graph.parameters.empty()) {
    resolve_graph(character.graph, character);
  }
}

}  // namespace osteon
