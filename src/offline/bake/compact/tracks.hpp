// Takes a clip apart into constants, and components that are a scale times a shared curve.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/compact/frames.hpp"

namespace osteon::compact {

using StoredQuat = std::array<std::int16_t, 4>;

/// What a curve should be in each stored frame. It spans about the range of an 8-bit control.
struct ScalarCurve {
  std::vector<float> targets;
  /// Positive for a channel. It is quantised alone, at this step, and counts up from its lowest
  /// value, so that a weight of zero stays zero.
  double channel_step = 0;
};

/// `reference * (x, y, z, 1 + w)`, normalised, where each part is a scale times a curve. Straight
/// lines in x, y and z are great circles, so a hinge needs one curve.
struct MovingRotation {
  JointIndex joint = 0;
  StoredQuat reference{};
  StoredQuat scales{};
  std::array<std::size_t, 4> curves{};

  [[nodiscard]] glm::dquat unnormalized(std::span<const float> curve_values) const;
};

struct MovingLinear {
  JointIndex joint = kNoJoint;  ///< kNoJoint for a channel.
  std::size_t place = 0;        ///< Among a pose's floats.
  float base = 0, scale = 0;
  std::size_t curve = 0;
};

struct Tracks {
  /// Gives `pose`, a copy of `still`, the joints that curves at these values make.
  void decode(std::span<const float> curve_values, SourcePose& pose) const;

  std::vector<ScalarCurve> curves;
  // These four are in the order of their places in a pose.
  std::vector<MovingRotation> rotations;
  std::vector<MovingLinear> linears;
  std::vector<std::pair<JointIndex, StoredQuat>> constant_rotations;
  std::vector<std::pair<std::size_t, float>> constant_floats;
  /// The joints, as the constants leave them.
  SourcePose still;
};

glm::dquat to_rotation(const StoredQuat& stored);

/// The row of a joint's block that holds `place`.
std::size_t row_of(std::size_t place);

/// No one simplification moves a probe by more than `tolerance`. Channels get steps that move one
/// by `channel_error` together.
Tracks find_tracks(const RawCharacter& character, std::span<const Curve> curves,
                   const Frames& frames, double tolerance, double channel_error);

}  // namespace osteon::compact
