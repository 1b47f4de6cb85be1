// The compact encoding of a CLIP section. docs/internals/compact-clips.md describes the same bytes.
//
// A clip is a few scalar curves. A curve's key is an optional spline plus a residual, whose width
// and step change from segment to segment. Each moving component of the pose is a scale times one
// curve, and whatever the clip leaves out is the skeleton's rest value.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/format/format.hpp"

namespace osteon::format {

struct Clip;
struct Skeleton;

/// Lies where the fast encoding has a count, and is too large to be one.
inline constexpr std::uint32_t kCompactMarker = 0xffffffff;

inline constexpr std::size_t kMaxCurves = 255;
inline constexpr std::size_t kMaxMovingRotations = 256;
/// Curves and rotations are decoded this many at a time.
inline constexpr std::size_t kGroupSize = 8;
inline constexpr int kMaxResidualBits = 15;
inline constexpr int kMaxSegmentShift = 8;
/// What the decoder may read past a frame's end.
inline constexpr std::size_t kFramePadding = 16;

/// The value of 1 in a stored quaternion, and in the scale of a rotation's component.
inline constexpr float kQuaternionUnit = 1.0F / 32767;
inline constexpr float kRotationScaleUnit = 1.0F / (1 << 21);

/// In a curve's step base. Its codes count up from zero, and otherwise are centred on it.
inline constexpr std::uint8_t kUnsignedCurve = 0x80;
/// A step is the float with the bits `(kStepBias + step base + a segment's level) << kStepShift`,
/// which makes four levels an octave, from 2^-24 up.
inline constexpr std::uint32_t kStepBias = (127 - 24) * 4;
inline constexpr int kStepShift = 21;
inline constexpr int kStepLevels = 16;

/// A moving translation, scale or channel is `base + scale * curve`.
struct LinearTerm {
  float base;
  float scale;
};

/// It holds a byte for each curve, with the width in the low half and the step's level in the high
/// one, and then its frames.
struct Segment {
  std::uint16_t first_byte_low, first_byte_high;  ///< Counted from the first segment.
  std::uint16_t frame_bytes;

  [[nodiscard]] std::size_t first_byte() const noexcept {
    return std::size_t{first_byte_high} << 16 | first_byte_low;
  }
};

/// The counts from which the place of each array follows. See CompactLayout.
struct CompactKeys {
  /// From the SKEL section to this one, in multiples of kAlignment.
  std::uint32_t skeleton_distance;
  std::uint32_t marker;
  /// Frames a second, but the last is at the duration. If 0, they have times.
  double frame_rate;
  std::uint32_t frame_count;  ///< At least 2.
  std::uint32_t segment_bytes;
  /// A bit for each group of moving rotations whose w has a curve too.
  std::uint32_t wide_groups;
  std::uint16_t moving_rotations, moving_linears;
  std::uint16_t constant_rotations, constant_floats;
  std::uint16_t constant_channels;  ///< The last of the constant floats.
  std::uint8_t curve_count;         ///< 0 if nothing moves.
  std::uint8_t spline_count;        ///< Those curves come first.
  std::uint8_t segment_shift;       ///< A segment has `1 << segment_shift` frames.
  std::uint8_t control_spacing;     ///< In frames.
  std::uint8_t loops;               ///< If 1, the last frame is the first, and is not stored.
  char short_name[29];              ///< Room for the clip's name.

  [[nodiscard]] std::uint32_t stored_frames() const noexcept { return frame_count - loops; }
  [[nodiscard]] std::uint32_t segment_count() const noexcept {
    return ((stored_frames() - 1) >> segment_shift) + 1;
  }
  /// The first of the three controls that shape a frame and the one before it.
  [[nodiscard]] std::uint32_t first_control(std::uint32_t frame) const noexcept {
    return frame > 0 ? (frame - 1) / control_spacing : 0;
  }
};

inline constexpr Status kClipOutsideSection = corrupt("a clip's data lies outside its section");

/// The section is `clip.size_bytes` long, and its duration has been checked.
Status check_compact(const Clip& clip, const Skeleton& skeleton) noexcept;

}  // namespace osteon::format
