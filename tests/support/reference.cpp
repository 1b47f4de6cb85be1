#include "support/reference.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <map>
#include <type_traits>

#include "support/reference_samples.hpp"

namespace osteon::reference {
namespace {

using Affine = Eigen::Matrix<double, 3, 4>;

Eigen::Vector4d wide(float value) { return {value, 0, 0, 0}; }
Eigen::Vector4d wide(const Vec3& v) { return {v.x, v.y, v.z, 0}; }
Eigen::Vector4d wide(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
Eigen::Vector3d vector(const Vec3& v) { return {v.x, v.y, v.z}; }
Point point(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

template <class Rows>
Eigen::Affine3d affine(const Rows& rows) {
  Eigen::Affine3d result = Eigen::Affine3d::Identity();
  for (int i = 0; i < 12; ++i) {
    result(i / 4, i % 4) = rows[i / 4][i % 4];
  }
  return result;
}

template <class T>
Eigen::Vector4d value_at(const RawTrack<T>& track, double time, const T& rest) {
  if (track.times.empty()) {
    return wide(rest);
  }
  const auto reached = static_cast<std::size_t>(
      std::upper_bound(track.times.begin(), track.times.end(), time) - track.times.begin());
  const std::size_t key = std::max<std::size_t>(reached, 1) - 1;
  Eigen::Vector4d a = wide(track.values[key]);
  if (reached == 0 || reached == track.times.size() ||
      track.interpolation == Interpolation::kStep) {
    return a;
  }
  const Eigen::Vector4d b = wide(track.values[key + 1]);
  const double gap = static_cast<double>(track.times[key + 1]) - track.times[key];
  const double t = (time - track.times[key]) / gap;
  if (track.interpolation == Interpolation::kCubic) {
    return (2 * t * t * t - 3 * t * t + 1) * a + (3 * t * t - 2 * t * t * t) * b +
           (t * t * t - 2 * t * t + t) * gap * wide(track.out_tangents[key]) +
           (t * t * t - t * t) * gap * wide(track.in_tangents[key + 1]);
  }
  if (std::is_same_v<T, Quat>) {
    return Eigen::Quaterniond(a).normalized().slerp(t, Eigen::Quaterniond(b).normalized()).coeffs();
  }
  return (1 - t) * a + t * b;
}

template <class T>
void sample_track(RawTrack<T>& track, long intervals, double rate_hz) {
  RawTrack<T> samples;
  for (long key = 0; key <= intervals && !track.times.empty(); ++key) {
    samples.times.push_back(static_cast<float>(static_cast<double>(key) / rate_hz));
    const Eigen::Vector4f v = value_at(track, samples.times.back(), T{}).template cast<float>();
    if constexpr (std::is_same_v<T, Quat>) {
      samples.values.push_back({v.x(), v.y(), v.z(), v.w()});
    } else {
      samples.values.push_back({v.x(), v.y(), v.z()});
    }
  }
  track = samples;
}

std::vector<Eigen::Affine3d> bone_matrices(const RawMesh& mesh, const Posed& posed) {
  std::vector<Eigen::Affine3d> palette;
  palette.reserve(mesh.bones.size());
  for (const RawBone& bone : mesh.bones) {
    palette.push_back(affine(posed.model[bone.joint]) * affine(bone.offset.rows));
  }
  return palette;
}

/// The rotation of the polar decomposition of `matrix` or, if it mirrors, of its negative.
Eigen::Quaterniond polar_rotation(Eigen::Matrix3d matrix) {
  matrix /= std::cbrt(matrix.determinant());
  for (int step = 0; step < 12; ++step) {
    const Eigen::Matrix3d inverse = matrix.inverse();
    matrix = (matrix + inverse.transpose()) / 2;
  }
  return Eigen::Quaterniond(matrix);
}

/// Classic dual-quaternion skinning of one point, in which each bone is the rigid motion that has
/// the bone's rotation and ends where its matrix takes the point.
Eigen::Vector3d screwed(const std::vector<Eigen::Affine3d>& palette,
                        const std::map<std::uint32_t, double>& weights, const Eigen::Vector3d& p) {
  const auto heaviest = std::ranges::max_element(weights, {}, [](auto w) { return w.second; });
  const Eigen::Quaterniond pivot = polar_rotation(palette[heaviest->first].linear());
  Eigen::Quaterniond real(0, 0, 0, 0);
  Eigen::Quaterniond dual(0, 0, 0, 0);
  for (const auto& [bone, weight] : weights) {
    const Eigen::Quaterniond q = polar_rotation(palette[bone].linear());
    const Eigen::Vector3d t = palette[bone] * p - q * p;
    const double share = q.dot(pivot) < 0 ? -weight : weight;
    real.coeffs() += share * q.coeffs();
    dual.coeffs() += share / 2 * (Eigen::Quaterniond(0, t.x(), t.y(), t.z()) * q).coeffs();
  }
  return real.normalized() * p + 2 * (dual * real.inverse()).vec();
}

Eigen::Affine3d screwed_matrix(const RawMesh& mesh, const std::vector<Eigen::Affine3d>& palette,
                               std::size_t vertex) {
  std::map<std::uint32_t, double> weights;
  for (std::size_t i = 0; i < mesh.influences_per_vertex; ++i) {
    const Influence& influence = mesh.influences[vertex * mesh.influences_per_vertex + i];
    weights[influence.bone] += influence.weight;
  }
  Eigen::Affine3d result = Eigen::Affine3d::Identity();
  result.translation() = screwed(palette, weights, Eigen::Vector3d::Zero());
  for (int axis = 0; axis < 3; ++axis) {
    result.linear().col(axis) =
        screwed(palette, weights, Eigen::Vector3d::Unit(axis)) - result.translation();
  }
  return result;
}

Eigen::Affine3d blended_matrix(const RawMesh& mesh, const std::vector<Eigen::Affine3d>& palette,
                               std::size_t vertex, Method method) {
  if (mesh.influences_per_vertex == 0) {
    return palette[0];
  }
  if (method == Method::kDualQuaternion) {
    return screwed_matrix(mesh, palette, vertex);
  }
  Affine sum = Affine::Zero();
  double total = 0;
  for (std::size_t i = 0; i < mesh.influences_per_vertex; ++i) {
    const Influence& influence = mesh.influences[vertex * mesh.influences_per_vertex + i];
    sum += palette[influence.bone].affine() * static_cast<double>(influence.weight);
    total += influence.weight;
  }
  Eigen::Affine3d result = Eigen::Affine3d::Identity();
  result.affine() = sum / total;
  return result;
}

template <class T>
std::vector<Eigen::Vector3d> morphed(const RawMesh& mesh, const Posed& posed,
                                     const std::vector<T>& base,
                                     std::vector<Vec3> RawMorphTarget::* deltas) {
  std::vector<Eigen::Vector3d> values;
  values.reserve(base.size());
  for (const T& value : base) {
    values.emplace_back(value.x, value.y, value.z);
  }
  for (const RawMorphTarget& target : mesh.morph_targets) {
    for (std::size_t i = 0; i < (target.*deltas).size() && !base.empty(); ++i) {
      values[target.vertices[i]] += posed.channels[target.channel] * vector((target.*deltas)[i]);
    }
  }
  return values;
}

}  // namespace

RawClip sampled(RawClip clip, double rate_hz) {
  const long intervals = std::lround(clip.duration_seconds * rate_hz);
  for (RawJointTracks& tracks : clip.joints) {
    sample_track(tracks.translation, intervals, rate_hz);
    sample_track(tracks.rotation, intervals, rate_hz);
    sample_track(tracks.scale, intervals, rate_hz);
  }
  return clip;
}

Posed pose(const RawCharacter& character, const RawClip& clip, double time) {
  const std::size_t count = character.joints.size();
  const RawJointTracks unkeyed;
  std::vector<const RawJointTracks*> tracks(count, &unkeyed);
  for (const RawJointTracks& keyed : clip.joints) {
    tracks[keyed.joint] = &keyed;
  }

  Posed posed;
  std::vector<Eigen::Affine3d> frames(count);
  std::vector<Eigen::Vector3d> scales(count);
  std::vector<Eigen::Vector3d> inherited(count, Eigen::Vector3d::Ones());
  for (std::size_t j = 0; j < count; ++j) {
    const RawJoint& joint = character.joints[j];
    const Eigen::Vector3d translation =
        value_at(tracks[j]->translation, time, joint.rest.translation).head<3>();
    const Eigen::Quaterniond rotation(
        value_at(tracks[j]->rotation, time, joint.rest.rotation).normalized());
    Eigen::Affine3d above = Eigen::Affine3d::Identity();
    if (joint.parent != kNoJoint) {
      above = frames[joint.parent] * Eigen::Scaling(scales[joint.parent]);
    }
    const Eigen::Vector3d position = above * translation;
    if (joint.parent != kNoJoint && joint.inherit != Inherit::kNormal) {
      above = frames[joint.parent];
      inherited[j] = (joint.inherit == Inherit::kPerAxis ? scales : inherited)[joint.parent];
    }
    frames[j] = above * rotation;
    frames[j].translation() = position;
    scales[j] =
        inherited[j].cwiseProduct(value_at(tracks[j]->scale, time, joint.rest.scale).head<3>());
    const Eigen::Affine3d model = frames[j] * Eigen::Scaling(scales[j]);
    Matrix& out = posed.model.emplace_back();
    for (int i = 0; i < 12; ++i) {
      out[i / 4][i % 4] = model(i / 4, i % 4);
    }
  }

  for (const RawChannel& channel : character.channels) {
    posed.channels.push_back(channel.rest);
  }
  for (const RawChannelTrack& track : clip.channels) {
    posed.channels[track.channel] =
        value_at(track.value, time, character.channels[track.channel].rest).x();
  }
  return posed;
}

Skinned skin(const RawMesh& mesh, const Posed& posed, Method method) {
  const std::vector<Eigen::Affine3d> palette = bone_matrices(mesh, posed);
  double largest_bone = 0;
  for (const Eigen::Affine3d& bone : palette) {
    largest_bone = std::max(largest_bone, bone.linear().norm());
  }
  const auto normals = morphed(mesh, posed, mesh.normals, &RawMorphTarget::normal_deltas);
  const auto tangents = morphed(mesh, posed, mesh.tangents, &RawMorphTarget::tangent_deltas);

  Skinned skinned;
  skinned.positions = skin_positions(mesh, posed, method);
  for (std::size_t v = 0; v < normals.size(); ++v) {
    const Eigen::Matrix3d linear = blended_matrix(mesh, palette, v, method).linear();
    const Eigen::Matrix3d inverse = linear.inverse();
    skinned.conditions.push_back(largest_bone * inverse.norm());
    skinned.fast_normals.push_back(point(linear * normals[v]));
    skinned.normals.push_back(point((inverse.transpose() * normals[v]).normalized()));
    if (!tangents.empty()) {
      skinned.fast_tangents.push_back(point(linear * tangents[v]));
      skinned.tangents.push_back(point((linear * tangents[v]).normalized()));
      skinned.tangent_signs.push_back(mesh.tangents[v].w * (linear.determinant() < 0 ? -1.0 : 1.0));
    }
  }
  return skinned;
}

std::vector<Point> skin_positions(const RawMesh& mesh, const Posed& posed, Method method) {
  const std::vector<Eigen::Affine3d> palette = bone_matrices(mesh, posed);
  const auto positions = morphed(mesh, posed, mesh.positions, &RawMorphTarget::position_deltas);
  std::vector<Point> skinned(positions.size());
  for (std::size_t v = 0; v < positions.size(); ++v) {
    skinned[v] = point(blended_matrix(mesh, palette, v, method) * positions[v]);
  }
  return skinned;
}

double distance(const Point& a, const Point& b) {
  const Point gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return std::sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
}

double distance(const Point& a, const Vec3& b) { return distance(a, Point{b.x, b.y, b.z}); }

}  // namespace osteon::reference
