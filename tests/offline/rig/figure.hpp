// A stick figure that a test can rebuild as an unusual rig.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "osteon/raw.hpp"
#include "osteon/vector_math.hpp"
#include "support/build.hpp"

namespace osteon::test {

/// Its joints are placed in model space, and rest without rotation.
struct Figure {
  [[nodiscard]] JointIndex operator[](std::string_view name) const {
    const auto found = std::ranges::find(raw.joints, name, &RawJoint::name);
    return found == raw.joints.end() ? kNoJoint
                                     : static_cast<JointIndex>(found - raw.joints.begin());
  }

  void add(const std::string& name, std::string_view above, const Vec3& place) {
    const JointIndex parent = (*this)[above];
    raw.joints.push_back({name, parent, {parent == kNoJoint ? place : place - places[parent]}});
    places.push_back(place);
  }

  /// Adds a joint that moves a vertex at either end of its bone.
  void bone(const std::string& name, std::string_view above, const Vec3& start, const Vec3& end) {
    add(name, above, start);
    raw.meshes.resize(1);
    RawMesh& mesh = raw.meshes[0];
    mesh.influences_per_vertex = 1;
    for (const Vec3& point : {start, end}) {
      mesh.positions.push_back(point);
      mesh.influences.push_back({static_cast<std::uint16_t>(mesh.bones.size()), 1});
    }
    mesh.bones.push_back({(*this)[name]});
    auto& rows = mesh.bones.back().offset.rows;
    rows[0][3] = -start.x;
    rows[1][3] = -start.y;
    rows[2][3] = -start.z;
  }

  /// The joint's tracks in the only clip, which lasts a second.
  RawJointTracks& tracks(std::string_view name) {
    raw.clips.resize(1, {"move", 1});
    std::vector<RawJointTracks>& all = raw.clips[0].joints;
    const auto found = std::ranges::find(all, (*this)[name], &RawJointTracks::joint);
    return found != all.end() ? *found : all.emplace_back(RawJointTracks{(*this)[name]});
  }

  void swing(std::string_view name, const Vec3& axis, double degrees) {
    tracks(name).rotation = {.times = {0, 1}, .values = {{}, turn(axis, degrees)}};
  }

  RawCharacter raw{};
  std::vector<Vec3> places{};
};

struct FigureStyle {
  std::string prefix{};
  bool has_hands = true;
  bool has_feet = true;
  float size = 1;
};

/// A skinned T-pose that faces +Z, with its soles at height 0.
inline Figure stick_figure(const FigureStyle& style = {}) {
  Figure body;
  const auto bone = [&](const std::string& name, const std::string& above, const Vec3& start,
                        const Vec3& end) {
    body.bone(style.prefix + name, style.prefix + above, start * style.size, end * style.size);
  };
  body.add(style.prefix + "Root", "", {});
  bone("Hips", "Root", {0, 0.95F, 0}, {0, 1.1F, 0});
  bone("Spine", "Hips", {0, 1.1F, 0}, {0, 1.5F, 0});
  bone("Neck", "Spine", {0, 1.5F, 0}, {0, 1.6F, 0});
  bone("Head", "Neck", {0, 1.6F, 0}, {0, 1.8F, 0});
  for (const float x : {1.0F, -1.0F}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const auto arm = [&](float out) { return Vec3{x * out, 1.4F, 0}; };
    const auto leg = [&](float height) { return Vec3{x * 0.1F, height, 0}; };
    bone(side + "Shoulder", "Spine", arm(0.05F), arm(0.2F));
    bone(side + "Arm", side + "Shoulder", arm(0.2F), arm(0.45F));
    bone(side + "ForeArm", side + "Arm", arm(0.45F), arm(style.has_hands ? 0.7F : 0.8F));
    if (style.has_hands) {
      bone(side + "Hand", side + "ForeArm", arm(0.7F), arm(0.8F));
    }
    bone(side + "UpLeg", "Hips", leg(0.9F), leg(0.5F));
    bone(side + "Leg", side + "UpLeg", leg(0.5F), leg(style.has_feet ? 0.1F : 0));
    if (style.has_feet) {
      bone(side + "Foot", side + "Leg", leg(0.1F), leg(0) + kAxisZ * 0.15F);
    }
  }
  return body;
}

/// A figure without skin that lowers its left arm, bends that elbow, and lifts its left knee.
inline Figure dancer(const FigureStyle& style = {}) {
  Figure body = stick_figure(style);
  body.raw.meshes.clear();
  body.swing(style.prefix + "LeftArm", kAxisZ, -90);
  body.swing(style.prefix + "LeftForeArm", kAxisY, -90);
  body.swing(style.prefix + "LeftUpLeg", kAxisX, -90);
  body.swing(style.prefix + "LeftLeg", kAxisX, 90);
  return body;
}

}  // namespace osteon::test
