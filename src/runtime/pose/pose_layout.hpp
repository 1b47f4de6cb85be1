// A pose is rows of 8 floats. Each block of 8 joints has 10 rows, one for each component, with a
// joint in each lane. Channels follow the last block. Spare lanes hold the identity, or zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace osteon::layout {

inline constexpr std::size_t kRowFloats = 8;

// The first row of each part of a block.
inline constexpr std::size_t kRotation = 0;
inline constexpr std::size_t kTranslation = 4;
inline constexpr std::size_t kScale = 7;
inline constexpr std::size_t kBlockRows = 10;
inline constexpr std::size_t kBlockFloats = kBlockRows * kRowFloats;

/// Channels are padded to three rows, so that clips treat them as they do translations.
inline constexpr std::size_t kChannelGroupFloats = 3 * kRowFloats;

/// What decides a pose's size.
struct Shape {
  std::size_t joints = 0;
  std::size_t channels = 0;
};

constexpr std::size_t block_count(std::size_t joints) {
  return (joints + kRowFloats - 1) / kRowFloats;
}

constexpr std::size_t first_channel(std::size_t joints) {
  return block_count(joints) * kBlockFloats;
}

/// The floats of all joints and channels.
constexpr std::size_t value_count(std::size_t joints, std::size_t channels) {
  const std::size_t groups = (channels + kChannelGroupFloats - 1) / kChannelGroupFloats;
  return first_channel(joints) + groups * kChannelGroupFloats;
}

/// The values, and a last row for the stamp.
constexpr std::size_t float_count(std::size_t joints, std::size_t channels) {
  return value_count(joints, channels) + kRowFloats;
}

/// The stamp is the `constants_id` of the clip whose constant joints the pose is known to hold, so
/// that sampling it again need not copy them. Whatever else changes a joint sets it to 0.
inline std::uint64_t stamp(Shape shape, const float* pose) {
  std::uint64_t id = 0;
  std::memcpy(&id, pose + value_count(shape.joints, shape.channels), sizeof(id));
  return id;
}

inline void set_stamp(Shape shape, std::uint64_t id, float* pose) {
  std::memcpy(pose + value_count(shape.joints, shape.channels), &id, sizeof(id));
}

/// Where row `row` of a joint's block keeps that joint's float.
constexpr std::size_t joint_float(std::size_t joint, std::size_t row) {
  return joint / kRowFloats * kBlockFloats + row * kRowFloats + joint % kRowFloats;
}

}  // namespace osteon::layout
