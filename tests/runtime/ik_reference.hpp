// Two-bone and look-at IK by the book: in double precision, with angles, one turn at a time, and
// evaluating the whole character again after each. The pose is the rig's rest pose.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "osteon/ik.hpp"
#include "support/reference.hpp"

namespace osteon::reference {

class Ik {
 public:
  /// `rest` is the pose whose bend a limb with no hinge axis follows.
  Ik(RawCharacter rig, std::span<const Transform> rest)
      : rig_(std::move(rig)), rest_(rest), posed_(pose(rig_)) {}

  [[nodiscard]] const Posed& posed() const { return posed_; }

  void two_bone(const TwoBoneIk& ik) {
    const auto [hip, knee, ankle, hinge_axis] = ik.limb;
    const M to_pivot = pivot(hip).inverse();
    const auto from_hip = [&](const V& point) -> V {
      return to_pivot * (point - at(ik.limb.upper));
    };
    const V upper = from_hip(at(knee));
    const V end = from_hip(at(ankle));
    const V target = from_hip(wide(ik.target));
    const M own = to_pivot * axes(hip);
    const auto carried = [&](const V& axis) -> V {
      return (own * axis).normalized() * std::copysign(1, own.determinant());
    };
    const V posed_hinge = upper.normalized().cross((end - upper).normalized());
    const double rest_share = 1.25 * std::max(0.0, 0.3 * 0.3 - posed_hinge.squaredNorm());
    const V axis = hinge_axis != Vec3{}
                       ? carried(wide(hinge_axis))
                       : V(posed_hinge + rest_share * carried(rest_hinge(ik.limb)));
    const V hinge = level(axis, upper).normalized();
    const M end_before = axes(ankle);
    const Q before[] = {rotation(hip), rotation(knee)};

    for (int round = 0; round < 30; ++round) {
      const V lower = from_hip(at(ankle)) - upper;
      const double a = upper.norm();
      const double b = lower.norm();
      const double zone = (a + b) * ik.softness;
      const double excess = target.norm() - (a + b - zone);
      const double c = excess > 0 ? a + b - zone * zone / (excess + zone) : target.norm();
      const double bend = std::acos(std::clamp((c * c - a * a - b * b) / (2 * a * b), -1.0, 1.0));
      set(knee, before[1]);
      const M to_knee = pivot(knee).inverse() * pivot(hip);
      turn(knee, Q::FromTwoVectors(to_knee * (end - upper),
                                   to_knee * (Eigen::AngleAxisd(bend, hinge) * upper)));
    }
    const V bent = from_hip(at(ankle));
    const Q back = about(hinge, bent, end);
    Q swing = Q::FromTwoVectors(back * bent, target) * back;
    if (ik.pole) {
      swing = about(target, swing * hinge, from_hip(wide(*ik.pole)).cross(target)) * swing;
    }
    set(hip, nlerp(before[0], swing * before[0], ik.weight));
    set(knee, nlerp(before[1], rotation(knee), ik.weight));

    M wanted = ik.keep_end_rotation ? end_before : axes(ankle);
    if (ik.end_rotation) {
      const Q whole = wide(*ik.end_rotation) * Q(frame(wanted.col(0), wanted.col(1))).inverse();
      wanted = nlerp(Q::Identity(), whole, ik.weight) * wanted;
    }
    const M from = pivot(ankle).inverse() * axes(ankle);
    const M to = pivot(ankle).inverse() * wanted;
    turn(ankle, Q(frame(to.col(1), to.col(2)) * frame(from.col(1), from.col(2)).transpose()));
  }

  /// `forward` and `up` are given.
  void look_at(const LookAtIk& ik) {
    const JointIndex head = ik.links.back().joint;
    const double weight = ik.weight * unless_opposite((axes(head) * wide(ik.forward)).normalized(),
                                                      (wide(ik.target) - at(head)).normalized());
    std::vector<Q> before;
    for (const auto& [joint, share, max_radians] : ik.links) {
      before.push_back(rotation(joint));
      const M to_pivot = pivot(joint).inverse();
      const V sight = (to_pivot * axes(head) * wide(ik.forward)).normalized();
      const V aside = level(to_pivot * (at(head) + axes(head) * wide(ik.eye) - at(joint)), sight);
      const V target = to_pivot * (wide(ik.target) - at(joint));
      const V up = to_pivot * wide(ik.up);
      const double along = std::sqrt(std::max(0.0, target.squaredNorm() - aside.squaredNorm()));
      const V from = (aside + sight * along).normalized();
      const Q yaw = nlerp(Q::Identity(), about(up, from, target),
                          unless_opposite(level(from, up), level(target.normalized(), up)));
      Eigen::AngleAxisd own(
          nlerp(Q::Identity(), Q::FromTwoVectors(yaw * from, target) * yaw, share));
      own.angle() = std::min<double>(own.angle(), max_radians);
      turn(joint, Q(own));
    }
    for (std::size_t index = 0; index < before.size(); ++index) {
      const JointIndex joint = ik.links[index].joint;
      set(joint, nlerp(before[index], rotation(joint), weight));
    }
  }

 private:
  using V = Eigen::Vector3d;
  using M = Eigen::Matrix3d;
  using Q = Eigen::Quaterniond;

  static V wide(const Vec3& v) { return {v.x, v.y, v.z}; }
  static Q wide(const Quat& q) { return {q.w, q.x, q.y, q.z}; }
  static V level(const V& v, const V& axis) { return v - axis * v.dot(axis) / axis.squaredNorm(); }
  static M frame(const V& first, const V& second) {
    M m;
    m << first.normalized(), level(second, first).normalized(), first.cross(second).normalized();
    return m;
  }
  static Q about(const V& axis, const V& from, const V& to) {
    const V unit = axis.normalized();
    return Q(
        Eigen::AngleAxisd(std::atan2(from.cross(to).dot(unit), level(from, unit).dot(to)), unit));
  }
  static Q nlerp(const Q& a, const Q& b, double t) {
    return Q(a.coeffs() * (1 - t) + b.coeffs() * std::copysign(t, a.dot(b))).normalized();
  }
  static double unless_opposite(const V& a, const V& b) {
    return std::min(1.0, (a.norm() * b.norm() + a.dot(b)) / (1 - std::cos(std::numbers::pi / 4)));
  }

  [[nodiscard]] V at(JointIndex joint) const { return V(posed_.position(joint).data()); }
  [[nodiscard]] M axes(JointIndex joint) const {
    return M::NullaryExpr([&](Eigen::Index row, Eigen::Index column) {
      return posed_.model[joint][static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
    });
  }
  [[nodiscard]] Q rotation(JointIndex joint) const {
    return wide(rig_.joints[joint].rest.rotation);
  }
  [[nodiscard]] M pivot(JointIndex joint) const {
    const JointIndex parent = rig_.joints[joint].parent;
    if (parent == kNoJoint) {
      return M::Identity();
    }
    return rig_.joints[joint].inherit == Inherit::kNormal ? axes(parent)
                                                          : M(pivot(parent) * rotation(parent));
  }
  [[nodiscard]] V rest_hinge(const Limb& limb) const {
    const auto from_upper = [&](JointIndex joint) {
      V point = V::Zero();
      for (; joint != limb.upper; joint = rig_.joints[joint].parent) {
        const auto& [translation, turn, scale] = rest_[joint];
        point = wide(translation) + wide(turn) * point.cwiseProduct(wide(scale));
      }
      return point;
    };
    return from_upper(limb.middle).cross(from_upper(limb.end));
  }

  void set(JointIndex joint, const Q& rotation) {
    const Eigen::Quaternionf q = rotation.normalized().cast<float>();
    rig_.joints[joint].rest.rotation = {q.x(), q.y(), q.z(), q.w()};
    posed_ = pose(rig_);
  }
  void turn(JointIndex joint, const Q& extra) { set(joint, extra * rotation(joint)); }

  RawCharacter rig_;
  std::span<const Transform> rest_;
  Posed posed_;
};

}  // namespace osteon::reference
