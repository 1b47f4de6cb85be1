// Measures a retargeted clip against its source, with the reference evaluator alone.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string>

#include "osteon/combine.hpp"
#include "support/reference.hpp"

namespace osteon::test::retargeting {

using reference::Point;
using reference::Posed;

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point between(const Posed& pose, JointIndex from, JointIndex to) {
  const Point a = pose.position(from);
  const Point b = pose.position(to);
  return {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
}

inline double length(const Point& v) { return std::sqrt(dot(v, v)); }

inline double degrees_between(const Point& a, const Point& b) {
  return std::acos(std::clamp(dot(a, b) / length(a) / length(b), -1.0, 1.0)) * 180 /
         std::numbers::pi;
}

/// `v` after the rotation that `joint` makes from one pose to another.
inline Point carried(const Posed& from, const Posed& to, JointIndex joint, const Point& v) {
  Point result{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto column = [&](const Posed& pose) {
      return Point{pose.model[joint][0][axis], pose.model[joint][1][axis],
                   pose.model[joint][2][axis]};
    };
    const double amount = dot(column(from), v) / length(column(from)) / length(column(to));
    for (int row = 0; row < 3; ++row) {
      result[row] += column(to)[row] * amount;
    }
  }
  return result;
}

/// A Y-up character with its body parts.
struct Body {
  Body(const RawCharacter& character, Humanoid humanoid)
      : raw(character), parts(std::move(humanoid)), rest(reference::pose(character)) {
    const Point left = between(rest, parts.right.thigh, parts.left.thigh);
    yaw = std::round(std::atan2(-left[2], left[0]) * 2 / std::numbers::pi) * std::numbers::pi / 2;
    leg = length(between(rest, parts.left.thigh, parts.left.shin)) +
          length(between(rest, parts.left.shin, parts.left.foot));
    height = rest.position(parts.head)[1];
    for (const RawMesh& mesh : raw.meshes) {
      for (const Point& point : reference::skin_positions(mesh, rest)) {
        height = std::max(height, point[1]);
      }
      for (const Influence& influence : mesh.influences) {
        if (influence.weight > 0) {
          deforming.insert(mesh.bones[influence.bone].joint);
        }
      }
    }
  }

  /// From model space to the body's facing, or with `way` -1, back.
  [[nodiscard]] Point faced(const Point& v, double way = 1) const {
    const double sine = std::sin(yaw * way);
    return {v[0] * std::cos(yaw) - v[2] * sine, v[1], v[0] * sine + v[2] * std::cos(yaw)};
  }
  /// Each arm and leg from its base to its end, three joints a limb.
  [[nodiscard]] std::array<JointIndex, 12> limbs() const {
    const HumanoidSide& l = parts.left;
    const HumanoidSide& r = parts.right;
    return {l.upper_arm, l.forearm, l.hand, r.upper_arm, r.forearm, r.hand,
            l.thigh,     l.shin,    l.foot, r.thigh,     r.shin,    r.foot};
  }
  [[nodiscard]] std::array<JointIndex, 7> turning_parts() const {
    return {parts.hips,       parts.spine.back(), parts.head,      parts.left.foot,
            parts.right.foot, parts.left.hand,    parts.right.hand};
  }

  const RawCharacter& raw;
  Humanoid parts;
  Posed rest;
  std::set<JointIndex> deforming{};
  double yaw = 0;
  double leg = 0;
  double height = 0;
};

/// The largest value so far, and where it was.
struct Worst {
  double value = 0;
  std::string where{};

  void add(double other, const RawClip& clip, const Body& body, JointIndex joint) {
    if (!(other <= value)) {
      *this = {other, clip.name + ", " + body.raw.joints[joint].name};
    }
  }
};

/// Lengths are shares of the target's height.
struct Errors {
  Worst limb_degrees{};
  Worst turn_degrees{};       ///< Of the turn since the clip's start.
  Worst rest_turn_degrees{};  ///< Of the turn from rest, for trunk and feet.
  Worst stretch{};
  Worst straying{};  ///< Of a deforming joint from the nearest joint of the trunk or a limb.
  Worst slide{};     ///< Of a planted foot, beyond the scaled source's.
  int plants = 0;
};

inline double turn_difference(const Body& a, const Posed& a_from, const Posed& a_to, const Body& b,
                              const Posed& b_from, const Posed& b_to, std::size_t part) {
  double trace = 0;
  for (const Point& axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
    trace += dot(a.faced(carried(a_from, a_to, a.turning_parts()[part], a.faced(axis, -1))),
                 b.faced(carried(b_from, b_to, b.turning_parts()[part], b.faced(axis, -1))));
  }
  return std::acos(std::clamp((trace - 1) / 2, -1.0, 1.0)) * 180 / std::numbers::pi;
}

inline void measure_straying(const Body& body, const RawClip& clip, const Posed& pose,
                             Errors& errors) {
  std::vector<JointIndex> parts = body.parts.spine;
  std::ranges::copy(body.limbs(), std::back_inserter(parts));
  std::ranges::copy(body.turning_parts(), std::back_inserter(parts));
  for (const JointIndex toes : {body.parts.left.toes, body.parts.right.toes}) {
    if (toes != kNoJoint) {
      parts.push_back(toes);
    }
  }
  for (const JointIndex joint : body.deforming) {
    const auto at_rest = [&](JointIndex part) { return length(between(body.rest, joint, part)); };
    const JointIndex nearest = std::ranges::min(parts, {}, at_rest);
    errors.straying.add((length(between(pose, joint, nearest)) - at_rest(nearest)) / body.height,
                        clip, body, joint);
  }
}

inline void measure_poses(const Body& source, const RawClip& own, const Body& target,
                          const RawClip& clip, Errors& errors) {
  const Posed own_start = reference::pose(source.raw, own, 0);
  const Posed start = reference::pose(target.raw, clip, 0);
  const int count = 4 + static_cast<int>(clip.duration_seconds * 2);
  for (int i = 0; i < count; ++i) {
    const double time = clip.duration_seconds * (i + 0.37) / count;
    const Posed a = reference::pose(source.raw, own, time);
    const Posed b = reference::pose(target.raw, clip, time);
    for (const std::size_t bone : {0, 1, 3, 4, 6, 7, 9, 10}) {
      const auto along = [&](const Body& body, const Posed& pose) {
        return body.faced(between(pose, body.limbs()[bone], body.limbs()[bone + 1]));
      };
      const JointIndex joint = target.limbs()[bone];
      errors.limb_degrees.add(degrees_between(along(source, a), along(target, b)), clip, target,
                              joint);
      errors.stretch.add(
          std::abs(length(along(target, b)) - length(along(target, target.rest))) / target.height,
          clip, target, joint);
    }
    for (std::size_t part = 0; part < 7; ++part) {
      const JointIndex joint = target.turning_parts()[part];
      errors.turn_degrees.add(turn_difference(source, own_start, a, target, start, b, part), clip,
                              target, joint);
      if (part < 5) {
        errors.rest_turn_degrees.add(
            turn_difference(source, source.rest, a, target, target.rest, b, part), clip, target,
            joint);
      }
    }
    measure_straying(target, clip, b, errors);
  }
}

/// A foot is planted for as long as the source's ankle is near its lowest and all but still.
inline void measure_slides(const Body& source, const RawClip& own, const Body& target,
                           const RawClip& clip, Errors& errors) {
  constexpr double kRateHz = 15;
  const auto trails = [&](const Body& body, const RawClip& played) {
    std::array<std::vector<Point>, 2> result;
    for (int frame = 0; frame <= clip.duration_seconds * kRateHz; ++frame) {
      const Posed pose = reference::pose(body.raw, played, frame / kRateHz);
      result[0].push_back(pose.position(body.parts.left.foot));
      result[1].push_back(pose.position(body.parts.right.foot));
    }
    return result;
  };
  const auto own_trails = trails(source, own);
  const auto other_trails = trails(target, clip);
  const auto level = [](const Point& a, const Point& b) {
    return std::hypot(a[0] - b[0], a[2] - b[2]);
  };
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<Point>& a = own_trails[side];
    const std::vector<Point>& b = other_trails[side];
    const double lowest = std::ranges::min(a, {}, [](const Point& p) { return p[1]; })[1];
    std::size_t landed = 0;
    for (std::size_t i = 1; i < a.size(); ++i) {
      if (a[i][1] > lowest + 0.05 * source.leg ||
          reference::distance(a[i], a[i - 1]) * kRateHz > 0.15 * source.leg) {
        landed = i;
        continue;
      }
      errors.plants += i == landed + 1 ? 1 : 0;
      const double scaled = level(a[i], a[landed]) * target.leg / source.leg;
      errors.slide.add((level(b[i], b[landed]) - scaled) / target.height, clip, target,
                       target.turning_parts()[3 + side]);
    }
  }
}

/// Retargets every clip of `source` with and without foot correction, and measures both.
inline Errors measure(const RawCharacter& source, const RawCharacter& target,
                      const std::optional<RigMap>& map = {}) {
  const RigMap parts = map ? *map : find_rig_map(source, target);
  const Body from(source, source_humanoid(parts));
  const Body to(target, target_humanoid(parts));
  RawCharacter plain = target;
  RawCharacter corrected = target;
  add_clips(source, plain, {}, {.map = map, .correct_feet = false});
  add_clips(source, corrected, {}, {.map = map});
  Errors errors;
  for (std::size_t i = 0; i < source.clips.size(); ++i) {
    const std::size_t added = target.clips.size() + i;
    measure_poses(from, source.clips[i], to, plain.clips.at(added), errors);
    measure_slides(from, source.clips[i], to, corrected.clips.at(added), errors);
  }
  return errors;
}

}  // namespace osteon::test::retargeting
