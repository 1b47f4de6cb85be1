// A pose is rows of 8 floats. Each block of 8 joints has 10 rows, one for each component, with a
// joint in each lane. Channels follow the last block. Spare lanes hold the identity, or zero.
#pragma once

#include <cstddef>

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

constexpr std::size_t float_count(std::size_t joints, std::size_t channels) {
  const std::size_t groups = (channels + kChannelGroupFloats - 1) / kChannelGroupFloats;
  return first_channel(joints) + groups * kChannelGroupFloats;
}

/// Where row `row` of a joint's block keeps that joint's float.
constexpr std::size_t joint_float(std::size_t joint, std::size_t row) {
  return joint / kRowFloats * kBlockFloats + row * kRowFloats + joint % kRowFloats;
}

}  // namespace osteon::layout
