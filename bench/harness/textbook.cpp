#include "harness/textbook.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace osteon::bench::textbook {
namespace {

float to_glm(float value) { return value; }
glm::vec3 to_glm(const Vec3& v) { return {v.x, v.y, v.z}; }
glm::vec4 to_glm(const Vec4& v) { return {v.x, v.y, v.z, v.w}; }
glm::quat to_glm(const Quat& q) { return {q.w, q.x, q.y, q.z}; }

template <class Key, class Value>
void sample_track(const RawTrack<Key>& track, float time, Value& value) {
  constexpr bool kIsRotation = std::is_same_v<Key, Quat>;
  if (track.times.empty()) {
    return;
  }
  const std::size_t next = std::ranges::upper_bound(track.times, time) - track.times.begin();
  const std::size_t key = std::max<std::size_t>(next, 1) - 1;
  value = to_glm(track.values[key]);
  if (next == 0 || next == track.times.size() || track.interpolation == Interpolation::kStep) {
    return;
  }
  const Value end = to_glm(track.values[next]);
  const float gap = track.times[next] - track.times[key];
  const float t = (time - track.times[key]) / gap;
  if (track.interpolation == Interpolation::kCubic) {
    const float s = 1 - t;
    value = value * (s * s * (1 + 2 * t)) + end * (t * t * (1 + 2 * s)) +
            to_glm(track.out_tangents[key]) * (gap * t * s * s) +
            to_glm(track.in_tangents[next]) * (-gap * t * t * s);
    if constexpr (kIsRotation) {
      value = glm::normalize(value);
    }
  } else if constexpr (kIsRotation) {
    value = glm::slerp(value, end, t);
  } else {
    value = glm::mix(value, end, t);
  }
}

template <class T>
void store(const T& value, float* destination) {
  std::memcpy(destination, &value, sizeof(value));
}

template <Attributes Layout, NormalMode Mode>
[[gnu::always_inline]] inline void transform(const Vertex& vertex, const glm::mat4& matrix,
                                             float* out) {
  store(glm::vec3(matrix * glm::vec4(vertex.position, 1)), out);
  const glm::mat3 linear(matrix);
  if constexpr (Layout != Attributes::kP && Mode == NormalMode::kFast) {
    store(linear * vertex.normal, out + 3);
  } else if constexpr (Layout != Attributes::kP) {
    store(glm::normalize(glm::transpose(glm::inverse(linear)) * vertex.normal), out + 3);
  }
  if constexpr (Layout == Attributes::kPNT && Mode == NormalMode::kFast) {
    store(glm::vec4(linear * glm::vec3(vertex.tangent), vertex.tangent.w), out + 6);
  } else if constexpr (Layout == Attributes::kPNT) {
    const float sign = glm::determinant(linear) < 0 ? -vertex.tangent.w : vertex.tangent.w;
    store(glm::vec4(glm::normalize(linear * glm::vec3(vertex.tangent)), sign), out + 6);
  }
}

// Flattened, so that the baseline pays for no call into GLM.
template <Attributes Layout, NormalMode Mode>
[[gnu::flatten]] void skin_as(const Mesh& mesh, std::span<const glm::mat4> palette, float* out) {
  if (mesh.is_rigid && !mesh.vertices.empty()) {
    const glm::mat4 matrix = palette[mesh.vertices[0].bones.x];
    for (const Vertex& v : mesh.vertices) {
      transform<Layout, Mode>(v, matrix, out);
      out += static_cast<std::size_t>(Layout);
    }
    return;
  }
  for (const Vertex& v : mesh.vertices) {
    const glm::mat4 matrix = palette[v.bones.x] * v.weights.x + palette[v.bones.y] * v.weights.y +
                             palette[v.bones.z] * v.weights.z + palette[v.bones.w] * v.weights.w;
    transform<Layout, Mode>(v, matrix, out);
    out += static_cast<std::size_t>(Layout);
  }
}

template <Attributes Layout>
void skin_as(const Mesh& mesh, std::span<const glm::mat4> palette, NormalMode mode, float* out) {
  if (mode == NormalMode::kFast) {
    skin_as<Layout, NormalMode::kFast>(mesh, palette, out);
  } else {
    skin_as<Layout, NormalMode::kExact>(mesh, palette, out);
  }
}

}  // namespace

Mesh::Mesh(const osteon::Mesh& source) : is_rigid(source.max_influences() <= 1) {
  for (std::uint32_t index = 0; index < source.vertex_count(); ++index) {
    const osteon::Vertex vertex = source.vertex(index);
    std::array<Influence, 4> four;
    source.influences(index, four);
    vertices.push_back({to_glm(vertex.position),
                        to_glm(vertex.normal),
                        to_glm(vertex.tangent),
                        {four[0].bone, four[1].bone, four[2].bone, four[3].bone},
                        {four[0].weight, four[1].weight, four[2].weight, four[3].weight}});
    is_rigid = is_rigid && four[0].bone == vertices[0].bones.x;
  }
  for (std::uint32_t target = 0; target < source.morph_target_count(); ++target) {
    targets.push_back({source.morph_target(target).channel, {}});
    for (std::uint32_t index = 0; index < source.vertex_count(); ++index) {
      const osteon::Vertex delta = source.morph_delta(target, index);
      if (delta.position != Vec3{} || delta.normal != Vec3{}) {
        targets.back().deltas.push_back({index, to_glm(delta.position), to_glm(delta.normal)});
      }
    }
  }
}

Pose to_glm(const ConstPoseView& pose) {
  Pose copy{{}, {pose.channels().begin(), pose.channels().end()}};
  for (std::uint32_t joint = 0; joint < pose.joint_count(); ++joint) {
    const Transform local = pose.get(static_cast<JointIndex>(joint));
    copy.joints.push_back({to_glm(local.translation), to_glm(local.rotation), to_glm(local.scale)});
  }
  return copy;
}

std::vector<glm::mat4> to_glm(std::span<const Mat3x4> matrices) {
  std::vector<glm::mat4> copies(matrices.size(), glm::mat4(1));
  for (std::size_t index = 0; index < matrices.size(); ++index) {
    for (int i = 0; i < 12; ++i) {
      copies[index][i % 4][i / 4] = matrices[index].rows[i / 4][i % 4];
    }
  }
  return copies;
}

void sample(const RawClip& clip, const Pose& rest, float time_seconds, Pose& pose) {
  pose = rest;
  for (const RawJointTracks& tracks : clip.joints) {
    Local& local = pose.joints[tracks.joint];
    sample_track(tracks.translation, time_seconds, local.translation);
    sample_track(tracks.rotation, time_seconds, local.rotation);
    sample_track(tracks.scale, time_seconds, local.scale);
  }
  for (const RawChannelTrack& track : clip.channels) {
    sample_track(track.value, time_seconds, pose.channels[track.channel]);
  }
}

[[gnu::flatten]] void blend(const Pose& from, const Pose& to, float weight, Pose& pose) {
  for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
    const Local& a = from.joints[joint];
    const Local& b = to.joints[joint];
    const float signed_weight = glm::dot(a.rotation, b.rotation) < 0 ? -weight : weight;
    pose.joints[joint] = {glm::mix(a.translation, b.translation, weight),
                          glm::normalize(a.rotation * (1 - weight) + b.rotation * signed_weight),
                          glm::mix(a.scale, b.scale, weight)};
  }
  for (std::size_t channel = 0; channel < pose.channels.size(); ++channel) {
    pose.channels[channel] = glm::mix(from.channels[channel], to.channels[channel], weight);
  }
}

[[gnu::flatten]] void local_to_model(std::span<const JointIndex> parents, const Pose& pose,
                                     std::span<glm::mat4> model) {
  for (std::size_t joint = 0; joint < parents.size(); ++joint) {
    const Local& local = pose.joints[joint];
    glm::mat4 matrix = glm::mat4_cast(local.rotation);
    matrix[0] *= local.scale.x;
    matrix[1] *= local.scale.y;
    matrix[2] *= local.scale.z;
    matrix[3] = glm::vec4(local.translation, 1);
    model[joint] = parents[joint] == kNoJoint ? matrix : model[parents[joint]] * matrix;
  }
}

[[gnu::flatten]] void build_palette(std::span<const JointIndex> joints,
                                    std::span<const glm::mat4> offsets,
                                    std::span<const glm::mat4> model,
                                    std::span<glm::mat4> palette) {
  for (std::size_t bone = 0; bone < joints.size(); ++bone) {
    palette[bone] = model[joints[bone]] * offsets[bone];
  }
}

void morph(const Mesh& mesh, std::span<const float> channels, Mesh& morphed) {
  for (const MorphTarget& target : mesh.targets) {
    for (const MorphTarget::Delta& delta : target.deltas) {
      morphed.vertices[delta.vertex].position = mesh.vertices[delta.vertex].position;
      morphed.vertices[delta.vertex].normal = mesh.vertices[delta.vertex].normal;
    }
  }
  for (const MorphTarget& target : mesh.targets) {
    const float weight = channels[target.channel];
    for (const MorphTarget::Delta& delta : target.deltas) {
      morphed.vertices[delta.vertex].position += delta.position * weight;
      morphed.vertices[delta.vertex].normal += delta.normal * weight;
    }
  }
}

void skin(const Mesh& mesh, std::span<const glm::mat4> palette, Attributes attributes,
          NormalMode mode, std::span<float> output) {
  switch (attributes) {
    case Attributes::kP:
      skin_as<Attributes::kP, NormalMode::kFast>(mesh, palette, output.data());
      break;
    case Attributes::kPN:
      skin_as<Attributes::kPN>(mesh, palette, mode, output.data());
      break;
    case Attributes::kPNT:
      skin_as<Attributes::kPNT>(mesh, palette, mode, output.data());
      break;
  }
}

Box bounds(std::span<const float> positions) {
  glm::vec3 low(std::numeric_limits<float>::max());
  glm::vec3 high = -low;
  for (std::size_t i = 0; i < positions.size(); i += 3) {
    const glm::vec3 position(positions[i], positions[i + 1], positions[i + 2]);
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

}  // namespace osteon::bench::textbook
