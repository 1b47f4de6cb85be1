// A bone's end lies on a sphere about its head, and a collider leaves it a cap of that sphere. So a
// collision turns the bone onto the rim of the cap, and never changes its length.
#include "runtime/ik/collision.hpp"

#include <cmath>
#include <optional>

namespace osteon::ik {
namespace {

/// Leaving one collider may enter another.
constexpr int kMostCollisionPasses = 8;

/// The directions within an angle of `axis`. Above a cosine of 1, there are none.
struct Cap {
  Vec3 axis;
  float cosine;
};

bool keeps_in(ColliderShape shape) noexcept {
  return shape == ColliderShape::kInsideSphere || shape == ColliderShape::kInsideCapsule;
}

/// How far along a capsule it comes nearest to `point`, from 0 to 1.
float nearest_share(const ColliderPlace& place, const Vec3& point) noexcept {
  const float along = dot(point - place.origin, place.extent);
  const float whole = dot(place.extent, place.extent);
  return whole > 0 ? saturate(along / whole) : 0;
}

/// Where a bone from the origin to `end` may point, unless it is clear already.
std::optional<Cap> free_cap(const Sweep& sweep, const ColliderPlace& place, const Vec3& end,
                            float bone_length, float joint_radius) noexcept {
  const auto beyond_plane = [&](const Vec3& point, const Vec3& normal, float margin) {
    return Cap{normal, (dot(point, normal) + margin) / bone_length};
  };
  if (sweep.shape == ColliderShape::kPlane) {
    const Vec3 normal = normalize(place.extent);
    return dot(end - place.origin, normal) < joint_radius
               ? std::optional(beyond_plane(place.origin, normal, joint_radius))
               : std::nullopt;
  }
  const float share = nearest_share(place, end);
  const Vec3 centre = place.origin + place.extent * share;
  const Vec3 away = end - centre;
  const bool inside = keeps_in(sweep.shape);
  const float radius =
      inside ? std::max(sweep.radius - joint_radius, 0.0F) : sweep.radius + joint_radius;
  if ((dot(away, away) < radius * radius) == inside) {
    return std::nullopt;
  }
  // A sphere about the nearest point would rock a bone that is too short to get out.
  if (!inside && share > 0 && share < 1) {
    const Vec3 axis = normalize(place.extent);
    return beyond_plane(centre, normalize_or(reject(away, axis), perpendicular(axis)), radius);
  }
  const float gap = length(centre);
  if (!(gap > 1e-4F * bone_length)) {
    return std::nullopt;  // Every direction is as bad.
  }
  const float side = inside ? 1 : -1;
  return Cap{centre * (side / gap),
             side * (bone_length * bone_length + (gap - radius) * (gap + radius)) /
                 (2 * bone_length * gap)};
}

}  // namespace

bool is_usable(const Collider& collider) noexcept {
  return collider.shape <= ColliderShape::kInsideCapsule && within(collider.radius, 0, 1e15F) &&
         is_usable(collider.offset) && is_usable(collider.tail) && is_usable(collider.normal) &&
         (collider.shape != ColliderShape::kPlane || collider.normal != Vec3{});
}

ColliderPlace turn_place(const Mat3x4& matrix, const ColliderPlace& place,
                         ColliderShape shape) noexcept {
  const Vec3 origin = transform_vector(matrix, place.origin);
  if (shape != ColliderShape::kPlane) {
    return {origin, transform_vector(matrix, place.extent)};
  }
  const Vec3 x = column(matrix, 0);
  const Vec3 y = column(matrix, 1);
  const Vec3 z = column(matrix, 2);
  const Vec3 normal =
      cross(y, z) * place.extent.x + cross(z, x) * place.extent.y + cross(x, y) * place.extent.z;
  return {origin, normalize(determinant(matrix) < 0 ? -normal : normal)};
}

ColliderPlace place_in_model(const PosedSkeleton& posed, const Collider& collider) noexcept {
  ColliderPlace place{collider.offset, {}};
  if (collider.shape == ColliderShape::kPlane) {
    place.extent = collider.normal;
  } else if (collider.shape == ColliderShape::kCapsule ||
             collider.shape == ColliderShape::kInsideCapsule) {
    place.extent = collider.tail - collider.offset;
  }
  if (collider.joint != kNoJoint) {
    place = turn_place(posed.model[collider.joint], place, collider.shape);
    place.origin = place.origin + position(posed, collider.joint);
  }
  return place;
}

Obstacles::Obstacles(const Surroundings& around, float reach) noexcept : around_(around) {
  for (std::size_t index = 0; index < around.sweeps.size(); ++index) {
    const auto& [from, to, radius, shape] = around.sweeps[index];
    const Vec3 nearest = to.origin + to.extent * nearest_share(to, around.root_to);
    const float travel = distance(to.origin - around.root_to, from.origin - around.root_from) +
                         distance(to.extent, from.extent);
    if (shape == ColliderShape::kPlane || keeps_in(shape) ||
        distance(nearest, around.root_to) < reach + travel + radius + around.joint_radius) {
      near_[count_++] = static_cast<std::uint8_t>(index);
    }
  }
}

Vec3 Obstacles::deflect(const Vec3& head, const Vec3& bone, const Vec3& before,
                        float progress) const noexcept {
  const Vec3 start = lerp(around_.root_from, around_.root_to, progress) + head;
  const float bone_length = length(bone);
  const auto for_each_hit = [&](const Vec3& end, const auto& visit) {
    for (const std::uint8_t index : std::span(near_).first(count_)) {
      const Sweep& sweep = around_.sweeps[index];
      const ColliderPlace place{lerp(sweep.from.origin, sweep.to.origin, progress) - start,
                                lerp(sweep.from.extent, sweep.to.extent, progress)};
      const std::optional<Cap> cap = free_cap(sweep, place, end, bone_length, around_.joint_radius);
      if (cap && cap->cosine > -1 && dot(cap->axis, cap->axis) > 0.5F) {
        visit(*cap);
      }
    }
  };
  Vec3 end = bone;
  bool has_moved = bone_length > 0;
  for (int pass = 0; has_moved && pass < kMostCollisionPasses; ++pass) {
    has_moved = false;
    for_each_hit(end, [&](const Cap& cap) {
      const float cosine = std::min(cap.cosine, 1.0F);
      const Vec3 turned =
          onto_cone(end, cap.axis, cosine, std::sqrt(1 - cosine * cosine)) * bone_length;
      has_moved = has_moved || distance(turned, end) > 1e-4F * bone_length;
      end = turned;
    });
  }
  if (!has_moved) {
    return end;
  }
  // The colliders pass it to and fro. It stays put unless this is better, or it would chatter.
  const auto overlap = [&](const Vec3& at) {
    float sum = 0;
    for_each_hit(at, [&](const Cap& cap) { sum += cap.cosine * bone_length - dot(cap.axis, at); });
    return sum;
  };
  const Vec3 unmoved = normalize_or(before, normalize(end)) * bone_length;
  return overlap(end) < overlap(unmoved) ? end : unmoved;
}

}  // namespace osteon::ik
