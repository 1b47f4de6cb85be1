#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <type_traits>

#include "support/build.hpp"

namespace osteon::test {
namespace {

Quat product(const Quat& a, const Quat& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

std::vector<float> key_times(Random& random, float duration) {
  if (random.one_in(8)) {
    return {random.between(0, duration)};
  }
  std::vector<float> times;
  if (random.one_in(2)) {
    const int frames = static_cast<int>(std::ceil(duration * 30));
    const int stride = 1 + static_cast<int>(random.below(4));
    for (int frame = 0; frame <= frames; frame += stride) {
      times.push_back(static_cast<float>(frame) / 30);
    }
    return times;
  }
  const float end = duration + random.between(-0.2F, 0.2F);
  times.push_back(random.between(-0.2F, 0.2F));
  while (times.back() < end) {
    times.push_back(times.back() + random.between(0.04F, 0.4F));
    if (random.one_in(10)) {
      times.push_back(times.back());
    }
  }
  return times;
}

template <class T>
T tangent(Random& random) {
  if constexpr (std::is_same_v<T, float>) {
    return random.between(-2, 2);
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return random.vector(1);
  } else {
    const Vec3 v = random.vector(1);
    return {v.x, v.y, v.z, random.between(-1, 1)};
  }
}

template <class T, class NextValue>
RawTrack<T> random_track(Random& random, float duration, NextValue next_value) {
  RawTrack<T> track;
  track.interpolation =
      random.one_in(2) ? Interpolation::kLinear : static_cast<Interpolation>(random.below(3));
  track.times = key_times(random, duration);
  const bool is_constant = random.one_in(8);
  for (std::size_t key = 0; key < track.times.size(); ++key) {
    track.values.push_back(is_constant && key > 0 ? track.values[0] : next_value());
    if (track.interpolation == Interpolation::kCubic) {
      track.in_tangents.push_back(tangent<T>(random));
      track.out_tangents.push_back(tangent<T>(random));
    }
  }
  return track;
}

RawTrack<Quat> rotation_track(Random& random, float duration) {
  const float turn_degrees = random.one_in(4) ? 175 : 20;
  Quat rotation = random.rotation();
  RawTrack<Quat> track = random_track<Quat>(random, duration, [&] {
    rotation = product(rotation, random.rotation(turn_degrees));
    return rotation;
  });
  // A cubic between q and -q passes through zero, where it has no rotation.
  if (track.interpolation != Interpolation::kCubic) {
    for (Quat& value : track.values) {
      value = random.one_in(4) ? negated(value) : value;
    }
  }
  return track;
}

RawTrack<Vec3> scale_track(Random& random, float duration) {
  const Vec3 base = random.scale();
  return random_track<Vec3>(random, duration, [&] {
    const Vec3 change = random.vector(0.1F);
    return Vec3{base.x + change.x, base.y + change.y, base.z + change.z};
  });
}

Mat3x4 random_offset(Random& random) {
  Mat3x4 offset;
  for (auto& row : offset.rows) {
    for (float& value : row) {
      value += random.between(-0.2F, 0.2F);
    }
  }
  return offset;
}

/// Runs of vertices share their bones, as neighbours on a real mesh do.
void add_influences(Random& random, RawMesh& mesh) {
  std::vector<std::uint32_t> bones;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (vertex == 0 || random.one_in(4)) {
      bones.resize(mesh.influences_per_vertex -
                   (vertex == 0 ? 0 : random.below(mesh.influences_per_vertex)));
      std::ranges::generate(bones, [&] { return random.below(mesh.bones.size()); });
    }
    for (const std::uint32_t bone : bones) {
      mesh.influences.push_back({bone, random.between(0.02F, 1)});
    }
    mesh.influences.resize((vertex + 1) * mesh.influences_per_vertex);
  }
}

RawMorphTarget random_target(Random& random, std::size_t vertices, std::size_t channels) {
  RawMorphTarget target{.channel = static_cast<ChannelIndex>(random.below(channels))};
  const std::uint32_t sparseness = 1 + random.below(6);
  const std::uint32_t attributes = 1 + random.below(3);
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    if (!random.one_in(sparseness)) {
      continue;
    }
    target.vertices.push_back(vertex);
    target.position_deltas.push_back(random.vector(0.1F));
    if (attributes > 1) {
      target.normal_deltas.push_back(random.vector(0.1F));
    }
    if (attributes > 2) {
      target.tangent_deltas.push_back(random.vector(0.1F));
    }
  }
  return target;
}

}  // namespace

std::uint32_t Random::below(std::size_t count) {
  return static_cast<std::uint32_t>(engine_() % count);
}

float Random::between(float low, float high) {
  return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F;
}

Vec3 Random::vector(float extent) {
  return {between(-extent, extent), between(-extent, extent), between(-extent, extent)};
}

Vec3 Random::direction() {
  while (true) {
    const Vec3 v = vector(1);
    const float length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    if (length > 0.1F && length <= 1) {
      return {v.x / length, v.y / length, v.z / length};
    }
  }
}

Quat Random::rotation(float max_degrees) {
  const Vec3 axis = direction();
  return turn(axis, between(0, max_degrees));
}

Vec3 Random::scale() {
  const float uniform = one_in(2) ? 1 : between(0.8F, 1.2F);
  const Vec3 uneven = one_in(3) ? vector(0.2F) : Vec3{};
  float axes[] = {uniform + uneven.x, uniform + uneven.y, uniform + uneven.z};
  if (one_in(6)) {
    axes[below(3)] *= -1;
  }
  return {axes[0], axes[1], axes[2]};
}

Transform Random::transform() { return {vector(0.2F), rotation(), scale()}; }

RawCharacter random_rig(Random& random, const RigShape& shape) {
  RawCharacter rig;
  for (std::uint32_t index = 0; index < shape.joints; ++index) {
    RawJoint joint{.name = "joint " + std::to_string(index), .rest = random.transform()};
    if (index > 0 && !random.one_in(12)) {
      joint.parent = static_cast<JointIndex>(random.one_in(3) ? random.below(index) : index - 1);
    }
    if (shape.all_inherit_modes) {
      joint.inherit = static_cast<Inherit>(random.below(3));
    }
    rig.joints.push_back(joint);
  }
  for (std::uint32_t index = 0; index < shape.channels; ++index) {
    rig.channels.push_back({"channel " + std::to_string(index), random.between(-0.5F, 1.5F)});
  }
  return rig;
}

RawClip random_clip(Random& random, const RawCharacter& rig, float duration_seconds) {
  RawClip clip{.name = "clip " + std::to_string(rig.clips.size()),
               .duration_seconds = duration_seconds};
  // Backwards, because a clip may list its joints in any order.
  for (std::size_t joint = rig.joints.size(); joint-- > 0;) {
    RawJointTracks tracks{.joint = static_cast<JointIndex>(joint)};
    if (random.one_in(2)) {
      tracks.translation =
          random_track<Vec3>(random, duration_seconds, [&] { return random.vector(0.2F); });
    }
    if (!random.one_in(4)) {
      tracks.rotation = rotation_track(random, duration_seconds);
    }
    if (random.one_in(3)) {
      tracks.scale = scale_track(random, duration_seconds);
    }
    if (!random.one_in(6)) {
      clip.joints.push_back(tracks);
    }
  }
  for (std::size_t channel = 0; channel < rig.channels.size(); ++channel) {
    if (!random.one_in(4)) {
      clip.channels.push_back({static_cast<ChannelIndex>(channel),
                               random_track<float>(random, duration_seconds,
                                                   [&] { return random.between(-0.5F, 1.5F); })});
    }
  }
  return clip;
}

RawMesh random_mesh(Random& random, const RawCharacter& rig, const MeshShape& shape) {
  RawMesh mesh{.name = "mesh " + std::to_string(rig.meshes.size()),
               .influences_per_vertex = shape.influences};
  mesh.uv_sets.resize(2);
  mesh.color_sets.resize(1);
  for (std::uint32_t vertex = 0; vertex < shape.vertices; ++vertex) {
    mesh.positions.push_back(random.vector(0.3F));
    mesh.normals.push_back(random.direction());
    const Vec3 along = random.direction();
    mesh.tangents.push_back({along.x, along.y, along.z, random.one_in(2) ? 1.0F : -1.0F});
    for (std::vector<Vec2>& uvs : mesh.uv_sets) {
      uvs.push_back({random.between(0, 1), random.between(0, 1)});
    }
    mesh.color_sets[0].push_back({random.between(0, 1), 0.5F, 0.25F, random.between(0, 1)});
    mesh.indices.insert(mesh.indices.end(),
                        {vertex, random.below(shape.vertices), random.below(shape.vertices)});
  }
  mesh.bones.resize(shape.influences == 0 ? 1 : shape.influences + random.below(rig.joints.size()));
  for (RawBone& bone : mesh.bones) {
    bone = {static_cast<JointIndex>(random.below(rig.joints.size())), random_offset(random)};
  }
  if (shape.influences > 0) {
    add_influences(random, mesh);
  }
  for (std::uint32_t index = 0; index < shape.morph_targets && !rig.channels.empty(); ++index) {
    mesh.morph_targets.push_back(random_target(random, shape.vertices, rig.channels.size()));
    mesh.morph_targets.back().name = "target " + std::to_string(index);
  }
  return mesh;
}

RawCharacter random_character(std::uint32_t seed, const RigShape& rig, const MeshShape& mesh) {
  Random random(seed);
  RawCharacter character = random_rig(random, rig);
  const float duration = random.one_in(2) ? 1 : random.between(0.3F, 1.2F);
  character.clips.push_back(random_clip(random, character, duration));
  character.meshes.push_back(random_mesh(random, character, mesh));
  return character;
}

}  // namespace osteon::test
