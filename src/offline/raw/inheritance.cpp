#include "offline/raw/inheritance.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace osteon {
namespace {

/// What holds for every scale that a joint takes, up to exporters' rounding.
struct ScaleTraits {
  static constexpr float kRounding = 1e-5F;
  bool is_uniform = true;
  bool is_one = true;

  /// `neutral` is 1 for a scale and 0 for its tangent.
  void include(const Vec3& v, float neutral) {
    const auto [low, high] = std::minmax({v.x, v.y, v.z});
    is_uniform = is_uniform && high - low <= kRounding * std::max(std::abs(high), 1 - neutral);
    is_one = is_one && high - neutral <= kRounding && neutral - low <= kRounding;
  }

  void include(const RawTrack<Vec3>& track) {
    for (std::size_t key = 0; key < track.values.size(); ++key) {
      include(track.values[key], 1);
      if (track.interpolation == Interpolation::kCubic && key > 0) {
        const float reach = (track.times[key] - track.times[key - 1]) / 3;
        for (const Vec3& slope : {track.out_tangents[key - 1], track.in_tangents[key]}) {
          include({slope.x * reach, slope.y * reach, slope.z * reach}, 0);
        }
      }
    }
  }
};

}  // namespace

void simplify_inheritance(std::span<const RawClip> clips, std::span<RawJoint> joints) {
  std::vector<ScaleTraits> scales(joints.size());
  for (const RawClip& clip : clips) {
    for (const RawJointTracks& tracks : clip.joints) {
      scales[tracks.joint].include(tracks.scale);
    }
  }
  // A uniform scale commutes with rotations, so it may as well be part of the frame.
  std::vector<bool> inherits_uniformly(joints.size(), true);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    RawJoint& joint = joints[i];
    scales[i].include(joint.rest.scale, 1);
    if (joint.parent == kNoJoint || joint.inherit == Inherit::kNormal) {
      joint.inherit = Inherit::kNormal;
      continue;
    }
    const bool is_per_axis = joint.inherit == Inherit::kPerAxis;
    const ScaleTraits& parent = scales[joint.parent];
    if (inherits_uniformly[joint.parent] && (is_per_axis ? parent.is_uniform : parent.is_one)) {
      joint.inherit = Inherit::kNormal;
    } else {
      inherits_uniformly[i] = !is_per_axis && inherits_uniformly[joint.parent];
    }
  }
}

}  // namespace osteon
