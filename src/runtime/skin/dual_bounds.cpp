// Bounds a mesh that is skinned with dual quaternions.
//
// Take a vertex with weights w and pivot a. Let bone b's matrix take it to y[b], and let r be the
// sum of w[b] * real[b], with the pivot's signs. The vertex lands at
//
//   y[a] + sum over b of w[b] * ((y[b] - y[a]) * real[b] * conjugate(r)).xyz / dot(r, r),
//
// which is within (sum of w[b] d[b]) / |r| of y[a], where d[b] = |y[b] - y[a]|. Also,
// |r| >= dot(r, real[a]) = w[a] + sum of w[b] c[b], where c[b] = |dot(real[b], real[a])|. The
// vertex has at most k other bones and none outweighs the pivot, so the distance is at most the
// largest d[b] / (1 / k + c[b]). It lies in the box of each of its bones, which bounds d[b].
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/dual_quaternion.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/mesh_format.hpp"
#include "runtime/skin/bounds.hpp"
#include "runtime/skin/skin_job.hpp"

namespace osteon {
namespace {

Quat rotation_of(const DualQuaternionBone& bone) {
  return {bone.real.x, bone.real.y, bone.real.z, bone.real.w};
}

Mat3x4 matrix_of(const DualQuaternionBone& bone) {
  const Vec3 axis = Vec3{bone.real.x, bone.real.y, bone.real.z} * 2;
  const auto vector = [&](const Vec4& q) {
    const Vec3 v{q.x, q.y, q.z};
    return v * (2 * bone.real.w) - axis * q.w + cross(axis, v);
  };
  return from_columns(vector(bone.axes[0]), vector(bone.axes[1]), vector(bone.axes[2]),
                      vector(bone.dual));
}

Mat3x4 difference(Mat3x4 a, const Mat3x4& b) {
  for (std::size_t i = 0; i < 12; ++i) {
    a.rows[i / 4][i % 4] -= b.rows[i / 4][i % 4];
  }
  return a;
}

bool overlap(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

Box intersection(const Box& a, const Box& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y), std::max(a.min.z, b.min.z)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y), std::min(a.max.z, b.max.z)}};
}

IntervalBox morphed(const Box& box, const IntervalBox& deltas) {
  IntervalBox intervals = to_intervals(box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    intervals[axis].add(1, deltas[axis]);
  }
  return intervals;
}

float farthest(const IntervalBox& intervals) {
  const auto reach = [](const Interval& range) { return std::max(-range.low, range.high); };
  return length({reach(intervals[0]), reach(intervals[1]), reach(intervals[2])});
}

float magnitude(const IntervalBox& intervals) {
  return intervals[0].magnitude + intervals[1].magnitude + intervals[2].magnitude;
}

/// Which bones are in some run together. Bones 64 apart share a bit, which only adds pairs.
class BonePairs {
 public:
  explicit BonePairs(const format::Mesh& mesh) {
    for (const format::Run& run : mesh.runs) {
      const auto bones =
          mesh.bones.span().subspan(run.first_bone, static_cast<std::size_t>(run.bone_count()));
      std::uint64_t set = 0;
      for (const std::uint32_t bone : bones) {
        set |= std::uint64_t{1} << bone % kBits;
      }
      for (const std::uint32_t bone : bones) {
        sets_[bone % kBits] |= set;
      }
    }
  }

  [[nodiscard]] bool may_share_a_vertex(const format::BoneBox& a, const format::BoneBox& b) const {
    return (sets_[a.bone % kBits] >> b.bone % kBits & 1) != 0 && overlap(a.box, b.box);
  }

 private:
  static constexpr std::uint32_t kBits = 64;
  std::uint64_t sets_[kBits] = {};
};

/// How far a vertex can land from where its pivot's matrix takes it.
struct Bulge {
  float distance = 0;
  float extra_magnitude = 0;  ///< By how much another bone's numbers can exceed the pivot's.
};

Bulge bulge_around(const format::BoneBox& pivot, const Mat3x4& matrix, const IntervalBox& deltas,
                   const format::Mesh& mesh, const BonePairs& pairs,
                   std::span<const DualQuaternionBone> bones) {
  Bulge bulge;
  if (mesh.max_influences < 2) {
    return bulge;
  }
  const float pivot_share = 1 / static_cast<float>(mesh.max_influences - 1);
  for (const format::BoneBox& other : mesh.bone_boxes) {
    if (&other != &pivot && pairs.may_share_a_vertex(pivot, other)) {
      const DualQuaternionBone& bone = bones[other.bone];
      const IntervalBox apart = transform_box(difference(matrix_of(bone), matrix),
                                              morphed(intersection(pivot.box, other.box), deltas));
      const float cosine = std::abs(dot(rotation_of(bone), rotation_of(bones[pivot.bone])));
      bulge.distance = std::max(bulge.distance, farthest(apart) / (pivot_share + cosine));
      bulge.extra_magnitude = std::max(bulge.extra_magnitude, magnitude(apart));
    }
  }
  return bulge;
}

}  // namespace

Result<Box> skinned_bounds(const Mesh& mesh, std::span<const DualQuaternionBone> bones,
                           std::span<const float> channels) noexcept {
  const format::Mesh& data = Access::data(mesh);
  if (const Status status = check_skin_inputs(data, bones.size(), channels); !status.ok()) {
    return status;
  }
  const BonePairs pairs(data);
  Box bounds = kNoBounds;
  const format::Margin* margins = data.margins.data();
  for (const format::BoneBox& pivot : data.bone_boxes) {
    IntervalBox deltas{};
    const std::size_t targets = add_margins(data, {margins, pivot.margin_count}, channels, deltas);
    margins += pivot.margin_count;
    const Mat3x4 matrix = matrix_of(bones[pivot.bone]);
    const IntervalBox posed = transform_box(matrix, morphed(pivot.box, deltas));
    const Bulge bulge = bulge_around(pivot, matrix, deltas, data, pairs, bones);
    // Dividing by |r| magnifies the sums' rounding at most as many times as there are bones.
    const std::size_t slots = data.max_influences;
    const float error = rounding_error(32 + 2 * targets + slots * (8 + slots));
    const float room = bulge.distance + (magnitude(posed) + bulge.extra_magnitude) * error;
    enclose(posed, {room, room, room}, bounds);
  }
  return bounds;
}

}  // namespace osteon
