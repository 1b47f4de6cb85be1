// The library's own way into its public views.
#pragma once

#include <cstdint>

#include "osteon/pose.hpp"

namespace osteon {

struct Access {
  /// The section behind a Skeleton, Clip or Mesh.
  template <class View>
  static const auto& data(const View& view) noexcept {
    return *view.data_;
  }

  /// The floats of a pose, as pose_layout.hpp arranges them.
  static const float* values(const ConstPoseView& pose) noexcept { return pose.values_; }
  static float* values(const PoseView& pose) noexcept { return pose.values_; }

  /// Counts are compared too, so that memory safety does not rest on a hash.
  static bool matches(const ConstPoseView& pose, std::uint64_t skeleton_id,
                      std::uint32_t joint_count, std::uint32_t channel_count) noexcept {
    return pose.skeleton_id_ == skeleton_id && pose.joint_count_ == joint_count &&
           pose.channel_count_ == channel_count;
  }
};

}  // namespace osteon
